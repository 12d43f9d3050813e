"""The campaign and its clock."""

from inkledger.rules import founding, journal, scenes, seasons, sessions
from inkledger_cli.language.topics import CAMPAIGN, CLOCK
from inkledger_cli.language.writing import Write

_STUDIO = CAMPAIGN.group("The Studio frame.", "add")
_SEASON = CLOCK.group("Seasons and their Finales.", "start")
_SESSION = CLOCK.group("Sessions, each one a short.", "start")

_CUTS = ("cut", "cut to", "next scene", "new scene", "start scene")

# fmt: off
WRITES = [
    Write(CAMPAIGN, "join", seasons.Join, "season title",
        "Pick up a campaign that is under way. Then enter its Bonds and balances as they stand, "
        "with `bond set` and `set`.", '3 "The Strike" --played 2',
        played="Sessions that this season has had."),
    Write(CAMPAIGN, "house-rule", founding.ChooseHouseRule, "rule choice",
        "Choose how a rule is read from now on. `explain` lists the choices.",
        "strain-halving keep-larger-half"),
    Write(CAMPAIGN, "set", founding.SetTrack, "track* to:value",
        "Set a value by hand. The audit lists it.", 'gag 5 --note "counted the bowl"'),
    Write(CAMPAIGN, "note", journal.Note, "text", "Write something down.",
        '"The tuba is a clue" --star').also("n"),
    Write(_STUDIO, "studio add", journal.AddStudioEvent, "text",
        "Record an event in the Studio frame, which never resets.",
        '"The commissary closes" --kind layoffs', kind="What sort of event, in your own word."),
    Write(CAMPAIGN, "ruling", journal.MakeRuling, "text",
        "Record a ruling. It changes no roll and no number.",
        '"The pie finds the mayor" --funny --beside 2',
        funny="It applies the Rule of Funny.", beside="The entry that it rules on."),
    Write(_SEASON, "season start", seasons.StartSeason, "title",
        "Open a season, ending any Hiatus.", '"Second Billing"'),
    Write(_SEASON, "season finale", seasons.HoldFinale, "",
        "Close the season, and go into Hiatus.", '--change "The lot gets a roof" --resolve Pip',
        change="The one permanent change.",
        resolve="A toon whose Want resolves, or ensemble. Repeatable.",
        lock="A Bond that locks in, as the one permanent change.",
        freeze="The locked Bond can no longer shift.",
    ).also("season end").spoken(said={"resolves": "resolve"}),
    Write(_SESSION, "session start", sessions.StartSession, "title",
        "Open a session and deal the pools.", '"Hot Soup" --absent Mo --date 2026-09-04',
        absent="A toon who is not here. Repeatable.", date="When it is played. Default: today.",
    ).also("session new").spoken(bare="date", said={"without": "absent"}),
    Write(_SESSION, "session end", sessions.EndSession, "",
        "Close the session: the reset, Shtick XP and a backup.", "--shtick Pip",
        shtick="A toon who played their Shtick, for 2 XP and not 1. Repeatable.",
        keep="Leave this out of the reset, just this once. Repeatable.").spoken(bare="shtick"),
    Write(CLOCK, "arrive", sessions.Arrive, "toon",
        "Deal in a toon who came late.", "Mo"),
    Write(CLOCK, "scene", scenes.Cut, "title",
        "Cut to the next scene.", '"The boiler room"', off_set="The scene is Off-Set.",
    ).also(*_CUTS).spoken(idle="on-set"),
    Write(CLOCK, "mode", scenes.SwitchMode, "mode",
        "Switch between On-Set and Off-Set without a cut.", "off-set"),
    Write(CLOCK, "round", scenes.OpenRound, "",
        "Open the next round. The first in a scene begins structured play.", "",
    ).also("next round", "new round"),
    Write(CLOCK, "phase", scenes.BeginPhase, "phase*",
        "Mark the phase: Setup, Complication, Escalation, Peak Chaos or Snap Resolution.",
        "escalation"),
]

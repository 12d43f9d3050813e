"""A session is one short: who came, the opening pools, and the reset and XP at its end."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec.structs import replace

from inkledger.core.dates import read_date
from inkledger.core.decider import Cautioned, Command, Context, Event, Limit, Names, Outcome
from inkledger.core.fields import Name, RollCall, Text, Toon, Toons
from inkledger.core.lifetimes import State
from inkledger.core.names import caseless
from inkledger.core.readings import targets
from inkledger.core.records import listed, put
from inkledger.errors import Refused
from inkledger.rules.resets import SceneReset, SessionReset, SessionStartReset, reset
from inkledger.rules.scenes import require_session
from inkledger.rules.seasons import MOST_SESSIONS, open_season
from inkledger.rules.tokens import TokensDealt
from inkledger.rules.xp import ShtickXpEarned


class SessionStarted(Event, frozen=True):
    date: Text
    present: RollCall
    absent: RollCall = ()
    title: Text | None = None
    is_play = False

    def evolve(self, s: State) -> None:
        s.stage, s.date, s.scene, s.scene_played = "playing", self.date, 1, False
        s.session += 1
        s.session_title = self.title
        s.attending = s.dealt_in = dict.fromkeys(self.present, s.entry)

    def tell(self, names: Names) -> str:
        short = f"The short “{self.title}”" if self.title else "A new short"
        away = f", without {listed([names[toon] for toon in self.absent])}" if self.absent else ""
        return f"{short} begins{away}"


class ToonArrived(Event, frozen=True):
    toon: Toon
    says = "{toon} arrives late"
    is_play = False

    def evolve(self, s: State) -> None:
        s.attending = put(s.attending, self.toon, s.entry)
        s.dealt_in = put(s.dealt_in, self.toon, s.entry)


class SessionEnded(Event, frozen=True):
    says = "The short wraps"
    is_play = False

    def evolve(self, s: State) -> None:
        s.stage = "between"
        s.scene -= not s.scene_played


def _player(s: State, toon: str) -> str:
    name = s.player.get(toon)
    return caseless(name) if name else toon


def _bonus(s: State, toons: tuple[str, ...]) -> int:
    return sum(max(0, s.sheets[toon].bonus("gag")) for toon in toons)


class StartSession(Command, frozen=True):
    title: Text | None = None
    absent: tuple[Toon, ...] = ()
    date: Name | None = None
    needs_session = False
    opens = is_boundary = takes_retired = True
    in_the_open = ("absent", "date")

    def prepare(self, s: State, context: Context) -> Self:
        kept = context.amending.date if isinstance(context.amending, StartSession) else None
        return replace(self, date=read_date(self.date or kept or "today", context.today))

    def decide(self, s: State) -> Outcome:
        if s.stage == "playing":
            raise Refused("Sessions", "one is open already", "Close it with `session end`.")
        if s.stage == "hiatus":
            raise Refused("Seasons", "the campaign is in Hiatus", "End it with `season start`.")
        if s.stage == "casting":
            yield from open_season(s, None)
        if s.session >= MOST_SESSIONS:
            cause = f"a season has {MOST_SESSIONS} sessions at most"
            yield Limit("Seasons", cause, "Close this one with `season finale`.")
        toons = s.toons()
        present = tuple(toon for toon in toons if toon not in self.absent)
        absent = tuple(toon for toon in toons if toon in self.absent)
        yield reset(s, SessionStartReset)
        yield SessionStarted(self.date or "", present, absent, self.title)
        yield TokensDealt(len({_player(s, toon) for toon in present}), _bonus(s, present), 1)

    def cautions(self, s: State) -> Iterable[str]:
        if s.date and self.date and self.date < s.date:
            yield f"It is dated {self.date}, before the last session's {s.date}."


class Arrive(Command, frozen=True):
    toon: Toon
    needs_session = False

    def decide(self, s: State) -> Outcome:
        require_session(s)
        if self.toon in s.dealt_in:
            cause = f"{s.name(self.toon)} is here already"
            raise Refused("Attendance", cause, entry=s.dealt_in[self.toon])
        new_player = _player(s, self.toon) not in {_player(s, toon) for toon in s.dealt_in}
        yield ToonArrived(self.toon)
        yield TokensDealt(int(new_player), _bonus(s, (self.toon,)), 0)


class EndSession(Command, frozen=True):
    shtick: tuple[Toons, ...] = ()
    keep: tuple[Literal["strain", "scenery", "taken-out"], ...] = ()
    needs_session = False
    is_boundary = takes_retired = True
    in_the_open = ("keep",)

    def decide(self, s: State) -> Outcome:
        require_session(s)
        for toon in (played := targets(s, *self.shtick)):
            if toon not in s.attending:
                hint = "If they came late, record that first with `arrive`."
                yield Limit("Shtick XP", f"{s.name(toon)} was absent", hint)
        yield SessionEnded()
        yield reset(s, SceneReset)
        yield reset(s, SessionReset, tuple(track.replace("-", "_") for track in self.keep))
        baseline = tuple(toon for toon in s.attending if toon not in played)
        yield ShtickXpEarned(tuple(played), baseline)
        if self.keep:
            yield Cautioned(f"The GM keeps {listed(self.keep)} out of this reset.")

    def cautions(self, s: State) -> Iterable[str]:
        played = targets(s, *self.shtick)
        passed_over = [s.name(toon) for toon in s.rolled_in_shtick if toon not in played]
        if passed_over:
            yield (
                f"{listed(passed_over)} rolled in Shtick, and got the baseline. "
                "If that was a Shtick moment, `amend` this entry with --shtick."
            )

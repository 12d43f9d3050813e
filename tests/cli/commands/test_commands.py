"""What holds for every command, and what becomes of bad input."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from inkledger.core import limits
from inkledger.core.fields import describe
from inkledger.entries import GAME_COMMANDS
from inkledger_cli.language.registry import PATHS, WRITES
from inkledger_cli.language.spelling import PATHS as WRITING
from inkledger_cli.language.tree import command_at
from tests.examples import BEFORE_ANY_SEASON, PRELUDES, STAGE
from tests.support import PROGRAM, Gm


@pytest.mark.parametrize("path", WRITES)
def test_the_example_in_each_help_can_be_played_read_back_and_undone(blank, path):
    if path not in BEFORE_ANY_SEASON:
        Path("stage.txt").write_text(f"{STAGE}\n{PRELUDES.get(path, '')}")
        blank("run stage.txt")
    before, example = blank.tracks(), WRITES[path].example
    assert blank(f"{example} --dry-run --json").json["dry_run"]
    number = blank.entry(example)
    after = blank.tracks()
    typed = blank(f"log {number}").out.partition("Command\n")[2].splitlines()[0]
    blank("status", "show studio", "undo")
    assert blank.tracks() == before
    blank(typed)
    assert blank.tracks() == after


def test_every_command_has_an_example_json_and_a_place_in_the_help(blank):
    for path in PATHS:
        text = blank(f"{path} --help").out
        assert path in command_at(path).example
        assert "--json" in text
        assert "Example:" in text
        if path in WRITING:
            assert all(f"--{o}" in text for o in ("note", "star", "secret", "dry-run", "override"))
    assert "The ten that matter" in blank("--help").out


def test_every_rule_and_field_can_be_typed():
    assert set(GAME_COMMANDS) <= set(WRITING.values())
    for command in {write.command for write in WRITES.values()}:
        offered = {f for w in WRITES.values() if w.command is command for f in (*w.args, *w.helps)}
        assert set(describe(command)) - offered <= {"dice", "faces", "key", "also", "along"}
    for path, write in WRITES.items():
        required = {name for name, field in describe(write.command).items() if field.required}
        assert not required - {*write.args, *write.helps}, f"`{path}` omits a required field"


def test_a_receipt_is_a_number_a_sentence_and_what_moved(gm):
    assert gm('gag spend pip --note "swaps the blueprints"').out == (
        "6  Pip spends a Gag Token: swaps the blueprints.   Gag 3 → 2, Chaos 1 → 2\n"
    )


def test_a_refusal_names_the_rule_the_entry_and_the_next_step(gm):
    gm("hit Pip 9", "heal Pip")
    assert gm.refused("heal Pip") == (
        "Refused: Mid-scene recovery: Pip has healed this scene (entry 7).\n"
        'Hint: The next `scene` restores everyone. To overrule it, add --override "REASON".\n'
    )


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("gag spend Pup", 1, "Did you mean Pip?"),
        ("gag spnd Pip", 2, "Did you mean `gag spend Pip`?"),
        ("gag spend --note", 2, "needs a value"),
        ("udno", 2, "Did you mean `undo`?"),
        ("hit Pip hard", 2, '"hard" is not a whole number'),
        ("hit Pip -3", 1, "damage runs from 0"),
        ("hit Pip", 2, "For example: inkledger hit Pip 7"),
        ("toon add Zed --might 2", 2, "--willpower"),
        ("toon add A:B --might 2 --willpower 2", 1, "colon"),
        ("toon add ensemble --might 2 --willpower 2", 1, "taken"),
        ("note a --note b --note c", 2, "given twice"),
        ("roll Pip Charm --result bananas", 1, "is no symbol"),
        ("roll Pip Charm sweetly --result blank", 2, "meant for the check"),
        ("scene Roof --star it falls", 2, "more of the title"),
        ("redo 4 5", 2, "no place for"),
        ("insert 1 hit Pip 1", 1, "Pip has not joined at that point"),
        ("session start", 1, "session end"),
        ("run missing.txt", 2, "missing.txt cannot be read"),
        ("undo 99", 1, "they run from 1 to 5"),
        ("undo 1", 1, "always stands"),
        ("redo", 1, "nothing to redo"),
        ("amend 5 status", 2, "writes no entry"),
        ("amend 5 undo", 2, "correction"),
        ("status --at s1e9", 1, "no session 9"),
        ("status --at 1999-01-01", 1, "no session was played"),
        ("show season 4", 1, "no Season 4"),
        ("why pip stran", 1, "Did you mean strain?"),
        ("init Again", 1, "never overwritten"),
        (f"note {'x' * (limits.TEXT + 1)}", 1, "10,000 characters"),
        (f"npc add {'x' * (limits.NAME + 1)}", 1, "100 characters"),
        ("gag grant 1000001", 1, "1,000,000"),
        (f"gag grant {'9' * 5000}", 2, "not a whole number"),
        (f"odds {'g' * 41} --dice genesys", 1, "1 to 40 dice"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_its_cause_and_a_hint(gm, line, status, says):
    told = gm.refused(line, status)
    assert says in told
    assert "Hint: " in told


def test_a_title_a_query_and_a_pool_may_be_several_bare_words(gm, tmp_path):
    assert "Star of the secret lot" in Gm(tmp_path / "new")("init Star of the secret lot").out
    assert gm("query select 1 + 2 as csv").out.split()[:2] == ["csv", "3"]
    assert gm("odds 2 ability, 1 trial --dice genesys").out == gm("odds ggp --dice genesys").out


def test_a_subject_alone_is_bad_usage_and_lists_its_verbs(gm):
    assert "grant" in gm.refused("gag", 2)


def test_a_new_name_needs_no_quotes(gm):
    gm("npc add Mayor Grimsby --rival", "rename Mo Big Mo", "set big mo strain 2")
    assert (gm["Mayor Grimsby:strain"], gm["Big Mo:strain"]) == (0, 2)


def test_a_receipt_points_out_what_the_gm_may_have_missed(gm):
    gm("session end", "session start --absent Mo", 'npc add "Doctor Zarkov" --secret')
    assert "Marked absent: Mo" in gm("hit Mo 3").out
    assert "If you meant Charm" in gm("roll Pip chram --result blank").out
    assert "If you meant" not in gm("roll Pip Cooking --result blank").out
    assert "Hidden from the players" in gm("note it was zarkov").out
    assert "Hidden from the players" not in gm("note Doctor Pepper is served").out
    assert "Only its words" in gm("scene Cellar --secret").out


def test_the_cast_has_a_limit(gm, monkeypatch):
    monkeypatch.setattr(limits, "CAST", 3)
    assert "Limits" in gm.refused("npc add Extra")


def test_names_match_in_any_unicode_form(gm):
    gm('npc add "Zoë O\'Fizz"', ["strain", "gain", "ZOE\u0308 o’f", "+2"])
    assert gm["Zoë O'Fizz:strain"] == 2


def test_text_cannot_drive_the_terminal_or_forge_a_line(gm):
    text = "\x1b[2J\x9b31m\u202e\x07\n9  Pip is rich"
    gm(
        ["scene", text],
        ["note", text, "--note", text],
        ["want", "set", "Mo", text, "--override", text],
    )
    for line in (
        "log",
        "log 7",
        "status",
        "show session",
        "show studio",
        "get",
        "audit",
        "log --json",
        "undo",
    ):
        shown = gm(line).out
        assert all(part.isprintable() for part in shown.split("\n")), line
        assert "\n9  Pip is rich" not in shown
    assert gm.refused(["gag", "spend", text]).replace("\n", "").isprintable()
    assert "\x1b[2J" in gm("log --json").json[-1]["sentence"]


def test_a_script_lands_whole_or_names_its_bad_line(gm):
    Path("bad.txt").write_text("gag spend Pip\n\n# fine so far\nundo\nhit Nobody 3\n")
    assert "bad.txt, line 5: Names" in gm.refused("run bad.txt")
    Path("broken.txt").write_text('gag spend Pip\nnote "never closed\n')
    assert "line 2" in gm.refused("run broken.txt", 2)
    Path("good.txt").write_text(
        "\ufeffgag spend Pip —note “a b”\r\nhit Mo 3\r\n", "utf-8", newline=""
    )
    assert "Dry run" in gm("run good.txt --dry-run").out
    assert [receipt["entry"] for receipt in gm("run good.txt --json").json] == [6, 7]


def test_the_campaign_is_found_by_option_environment_or_folder(monkeypatch):
    def inkledger(*words):
        return subprocess.run([*PROGRAM, *words], capture_output=True, encoding="utf-8")

    assert inkledger("status").returncode == 3
    assert inkledger("init", "Tin Whistle/Pictures").returncode == 0
    assert "Tin Whistle" in inkledger("status").stdout
    inkledger("-c", "other.inkledger", "init", "Other")
    assert "several campaigns" in inkledger("status").stderr
    monkeypatch.setenv("INKLEDGER_CAMPAIGN", "other.inkledger")
    assert json.loads(inkledger("get", "--json").stdout)["title"] == "Other"
    assert "Tin Whistle" in inkledger("-c", "tin-whistle-pictures.inkledger", "status").stdout


def test_a_dry_run_of_init_makes_nothing(tmp_path):
    assert "Dry run" in Gm(tmp_path / "new.inkledger")("init New --dry-run").out
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_is_no_error(gm):
    Path("many.txt").write_text(f"note {'pie ' * 200}\n" * 300)
    gm("run many.txt")
    command = [*PROGRAM, "-c", gm.location, "log"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    "line", ["gag spend Pip", "undo", "status", "roll Pip Charm --result blank"]
)
def test_an_everyday_command_imports_no_heavy_library(gm, line):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "-c", gm.location, *line.split()]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    heavy = ("sqlalchemy", "jinja2", "icepool", "prompt_toolkit", "starlette", "dateutil")
    assert "inkledger.campaign" in imported
    assert not [name for name in heavy if name in imported]


def test_the_wizard_writes_only_at_the_end(gm):
    answers = [
        *(
            "Newt",
            "Dee",
            "Naps anywhere",
            "A hammock",
            "Lunk",
            "3",
            "2",
            "Savvy=2",
            "Might Savvy",
            "",
        ),
        *(
            "raise Might 30",
            "skill Charm 3 --xp 15",
            "skill Pratfall 3 15",
            "talent Hardy 5",
            "undo",
            "",
        ),
        *("Snore", "--limit scene", "", "2", "1", "", "", "", "", "-1"),
    ]
    assert gm.spawn("toon", "wizard", input="\n".join(answers[:12]) + "\n").status == 130
    assert gm.head.number == 5
    slip = [*answers[:5], "back", *answers[6:10], *[""] * 5, "3", *[""] * 4, *answers[10:]]
    reply = gm.spawn("toon", "wizard", input="\n".join(slip) + "\n")
    assert "only a profession skill" in reply.err
    tracks = gm.tracks()
    assert (tracks["Newt:xp"], tracks["Newt:bond:Pip"], tracks["Dottie:bond:Newt"]) == (35, 1, -1)


def test_a_skill_may_hold_a_colon(gm):
    gm("skill set Pip Knowledge: Lore 2")
    assert "passes Knowledge: Lore" in gm("r pip lore 2 success").out
    assert gm(["get", "Pip:skill:Knowledge: Lore"]).out == "2\n"


def test_set_takes_no_plus_for_more_unless_the_track_has_a_sign(gm):
    gm("xp grant Pip 30", "bond set Pip Mo 0", "set pip bond mo +2")
    assert "Type 35 to add 5, or 5" in gm.refused("set pip xp +5")
    assert (gm["Pip:xp"], gm["Pip:bond:Mo"]) == (30, 2)


@pytest.mark.parametrize("line", ["help", "-help", "—HELP", "help undo", "version", "-version"])
def test_help_and_version_may_be_asked_for_in_any_spelling(gm, line):
    assert ("version 0" if "version" in line else "Usage:") in gm(line.split()).out


def test_a_counter_that_only_a_toon_has_is_pointed_to(gm):
    gm("counter add Pies --for Pip")
    assert '--for "Pip"' in gm.refused("counter move Pies 2")

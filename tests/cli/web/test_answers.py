"""What the screen answers to a form, and the words in which it does."""

import re
import shutil
from html import unescape

import pytest

from inkledger import Campaign
from inkledger.rules.journal import Note
from inkledger_cli.language.reading import read
from inkledger_cli.language.registry import WRITES
from inkledger_cli.web.forms.actions import ACTIONS
from inkledger_cli.web.forms.advice import advise
from inkledger_cli.web.forms.submissions import read_submission
from inkledger_cli.web.gm.typed_lines import reading
from tests.cli.web.visitor import words
from tests.examples import PRELUDES, STAGE
from tests.support import Gm


def html(reply):
    return reply.json()["html"]


def words_in_box(page):
    return unescape(re.search("(?s)<textarea[^>]*>(.*)</textarea>", page)[1])


def test_a_tap_that_is_sent_twice_lands_once(gm, screen):
    first, second = (screen.do("gag spend", toon="Pip", tap="one").json() for _ in range(2))
    assert second == first | {"repeated": True} and gm["gag"] == 2
    screen.do("gag spend", toon="Pip", tap="two")
    assert gm["gag"] == 1


def test_a_tap_that_was_first_sent_before_a_restart_is_not_taken_on_trust(gm, screen):
    old = screen.do("gag spend", toon="Pip", tap="one", age=86_400_000).json()
    assert (old["outcome"], "may have landed" in old["html"], gm["gag"]) == ("refused", True, 3)
    screen.do("gag spend", toon="Pip", tap="two", age=5)
    assert gm["gag"] == 2


def test_confirm_saves_nothing_but_the_values_that_were_previewed(gm, screen):
    gm("strain gain Mo 1")
    form, before = {"amend": 6, "who": "Mo"}, gm.head
    proof = screen.proof("strain gain", **form, amount=2)
    assert screen.do("strain gain", **form, amount=3, proof=proof).json()["outcome"] == "preview"
    assert gm.head == before
    screen.do("strain gain", **form, amount=2, proof=proof)
    assert gm["Mo:strain"] == 2


def test_the_dice_in_a_preview_are_the_dice_that_are_saved(gm, screen):
    roll = {"insert": gm.entry("dice use genesys"), "who": "Pip", "skill": "Charm"}
    roll |= {"pool": "9 ability", "difficulty": "6"}
    rolled = re.search(r"Pip \w+ Charm \(.*?\)", words(html(screen.do("roll", **roll))))[0]
    screen.confirm("roll", **roll)
    assert rolled in gm("log").out


def test_a_form_for_the_past_has_the_cast_and_the_dice_of_its_day(gm, screen):
    gm("retire Mo", "rename Pip Pippa", "dice use genesys")
    then, now = (words(screen.get(f"form?do=roll{aim}").text) for aim in ("&insert=5", ""))
    assert "Pippa Mo" in then and "Dice pool" not in then
    assert "Pippa Dottie" in now and "Dice pool" in now


def test_whatever_would_publish_a_secret_lists_all_of_it_first(gm, screen):
    gm("npc add Mole --secret", "strain gain Mole 1", 'note "Mole digs"')
    before = gm.head
    for reply in (
        screen.do("reveal", entry=6),
        screen.do("publish", entry=6),
        screen.do("words", amend=6, **{"was.secret": 1}),
    ):
        shown = words(html(reply))
        assert "players will see" in shown and "takes 1 Strain" in shown and "Mole digs" in shown
    assert gm.head == before


def test_what_is_hidden_is_marked_with_its_cause(gm, screen):
    gm("npc add Mole --secret", "strain gain Mole 1", "condition add Pip Cursed --secret")
    gm("bit add Mo Glower --secret", "bond shift Pip Mo +1 --secret")
    page = words(screen.get("").text)
    for mark in (
        "secret: entry 6",
        "Cursed · secret: entry 8",
        "Glower secret: entry 9",
    ):
        assert mark in page
    assert "+1 secret" in words(screen.get("bonds?who=Mo").text)
    for path in ("", "history", "entry?number=7"):
        assert re.search("Mole takes 1 Strain. secret .*Mole", words(screen.get(path).text)), path


def test_a_hidden_entry_offers_only_the_ways_out_that_work(gm, screen):
    gm("npc add Mole --secret", "strain gain Mole 1", 'note "A mole digs"')
    involved, named = (words(screen.get(f"entry?number={n}").text) for n in (7, 8))
    assert "Reveal entry 6" in involved and "never a secret" not in involved
    assert "never a secret" in named
    screen.confirm("publish", entry=8)
    assert "A mole digs" in gm("recap session").out


def test_only_a_limit_is_offered_an_overrule(gm, screen):
    shift = {"who": "Pip", "other": "Mo", "by": 1}
    gm("bond shift Pip Mo +1", "chaos spend")
    assert "Overrule" in html(screen.do("bond shift", **shift))
    assert "Overrule" not in html(screen.do("chaos spend"))
    screen.do("bond shift", **shift, override="a big moment")
    assert gm["Pip:bond:Mo"] == 2


def test_a_blocked_undo_offers_a_cascade_only_if_that_would_work(gm, screen):
    gm("xp grant Pip 5", "xp spend Pip 5 lessons")
    assert "Undo it too" in html(screen.do("undo", entry=6))
    screen.confirm("undo", entry=6, cascade=1)
    assert "lessons" not in gm("log").out
    gm("session end")
    blocked = html(screen.do("undo", entry=5))
    assert "cascade" not in blocked and "Edit as text" in blocked


def test_a_number_in_an_old_entry_is_explained_as_it_was_then(gm, screen):
    gm("xp grant Mo 5", "rename Mo Octavius", "xp grant Octavius 1")
    address = re.search('data-open="(why[^"]*)"', screen.get("entry?number=6").text)[1]
    assert "Mo XP: 5" in screen.get(address.replace("&amp;", "&")).text


@pytest.mark.parametrize(
    ("hint", "shown"),
    [
        ("Open one with `session start`.", "Open one with Start session."),
        ("Add --token, or the --result.", "Add Pay a Gag Token, or the Symbols rolled."),
        ("Did you mean strain? `get` lists them all.", "Did you mean strain?"),
        ("Publish it: `amend 7 --no-secret`.", "Publish it: Show the players entry 7."),
        ('No toon is called "`Pip` --loud".', 'No toon is called "Pip --loud".'),
        ("`log --all` shows what is undone.", "History shows what is undone."),
    ],
)
def test_a_hint_is_put_in_the_pages_words(hint, shown):
    assert words(advise(hint, ACTIONS["hammerspace"], links=True)) == shown


def test_a_receipt_says_what_a_boundary_reset_and_what_a_flag_became(gm, screen):
    assert "now Wiped Out" in words(html(screen.do("hit", who="Mo", damage=30)))
    assert re.search("Scene reset: Mo Elasticity 0 → 12", words(html(screen.do("scene"))))


def test_a_correction_has_a_line_unless_what_it_did_is_in_view(gm, screen):
    gm("gag spend Pip", "note one", "note two", "note three", "undo 8", "undo 6")
    log = words(screen.get("").text)
    assert "Undoes entry 6. → Pip spends" in log and "Undoes entry 8" not in log


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("hit mo 7", "Hit Who Mo Damage 7"),
        ("roll pip charm 2s 1f", "Roll Who Pip Skill Charm Symbols rolled 1 Success"),
        ("round the corner comes a truck", "Or record it as: Next round"),
        ("/gag spend pip --note oops", "Spend a Gag Token Toon Pip Words to keep with it oops"),
        ("npc add Mole --secret", "Add an NPC Name Mole Secret"),
        ("session end", "End session…"),
        ("round", "Next round…"),
        ("the tuba sulks", ""),
    ],
)
def test_the_note_box_shows_how_it_reads_a_line(gm, screen, line, shown):
    said = words(screen.get("reading", params={"do": "note", "text": line}).text)
    assert said.startswith(shown) and bool(said) == bool(shown)


@pytest.mark.parametrize(
    "note",
    [
        "Gus is the mole, secret",
        "the cook did it secret",
        "note the valet did it secret",
        "secret: the nun did it",
        "the vet did it (secret)",
        "the maid did it --secret",
        "/note the maid did it --sekret --secret",
    ],
)
def test_the_note_box_publishes_nothing_that_may_be_meant_as_a_secret(gm, screen, note):
    jot = re.search('(?s)<form id="jot".*?</form>', screen.get("").text)[0]
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', jot))
    head = gm.head
    assert "Tick Secret" in html(screen.post("do", data=hidden | {"text": note}))
    assert gm.head == head
    screen.post("do", data=hidden | {"text": note, "secret": "on"})
    screen.post("do", data=hidden | {"text": "Pip keeps a secret"})
    assert [line["secret"] for line in gm("log -n 2 --json").json] == [True, False]


def test_every_commands_example_can_be_typed_as_a_line(blank):
    blank(STAGE, PRELUDES["toon finish"], "dice use genesys")
    with Campaign.open(blank.location) as campaign:
        history = campaign.history()
        for write in WRITES.values():
            shown = reading(history, {"text": write.example})
            if sent := re.search(r'data-(?:do="|open="form\?)([^"]*)', shown):
                command = read_submission(unescape(sent[1]).encode()).command
                assert command == read(write.example, history.state).command
            else:  # the rules may refuse it on this stage, but never the page
                assert "No form here" not in shown, write.example


def test_a_stale_edit_keeps_the_gms_changes_and_everyone_elses(gm, screen):
    gm("hit Mo 8", "note one", "note two", "note three")
    text = words_in_box(screen.get("form?do=edit").text)
    text = text.replace("hit Mo 8", "hit Mo 3").replace("two", "deux") + "chaos generate\n"
    gm("amend 7 --star", "undo 8", "undo 9", "insert 6 note between")
    text = screen.do("edit", text=text).json()["text"]
    screen.confirm("edit", text=text)
    lines = gm("log --json").json[5:]
    assert [line["sentence"].split()[0] for line in lines[1:4]] == ["between.", "one.", "deux."]
    assert (len(lines), lines[2]["star"], gm["Mo:elasticity"], gm["chaos"]) == (5, True, 10, 2)


def test_every_recap_that_a_page_offers_can_be_opened(gm, screen):
    gm("npc add Mole --secret", "thread open Tunnel --secret", "thread open Crumbs")
    gm("session end", "season finale --override early", "season start")
    for page in ("shelf", "studio"):
        for address in re.findall('data-open="(recaps[^"]*)', screen.get(page).text):
            assert screen.get(unescape(address)).status_code == 200, address
    assert "Pilot" in screen.get("recaps?scope=session").text


def test_a_session_as_known_then_runs_to_its_end_though_that_was_retyped(gm, screen):
    gm("session end", "session start Sequel", "note later")
    text = words_in_box(screen.get("form?do=edit&scope=s1e1").text)
    screen.confirm("edit", text=text.replace("6  session end", "session end --shtick Mo"))
    shown = words(screen.get("then?place=s1e1&known=1").text)
    assert "Between sessions" in shown and "Ben · XP 2" in shown


def test_a_players_note_can_be_reworded_left_out_or_hidden(gm, screen):
    with Campaign.open(gm.location) as campaign:
        for text in ("Teh soup", "An aside", "A spoiler"):
            campaign.execute(Note(text), by="Ana", public=True)
    screen.do("words", amend=6, note="The soup", **{"was.note": "Teh soup"})
    screen.do("words", amend=7, omit=1)
    screen.do("words", amend=8, secret=1)
    recap = gm("recap session").out
    assert "**Ana:** The soup" in recap and "aside" not in recap and "spoiler" not in recap


def test_a_preview_says_what_changes_from_what_to_what_and_where(gm, screen):
    gm("hit Mo 8", "chaos spend", "scene", "strain gain Pip 2", "session end", "session start")
    assert "(from s1e1.1 to s1e1.2, now after entry 9)" in html(screen.do("move", entry=6, after=9))
    dated = screen.do("session start", amend=5, title="Pilot", date="2026-09-11")
    assert "(date: 2026-09-04 → 2026-09-11)" in html(dated)
    text = words_in_box(screen.get("form?do=edit&scope=s1e1").text)
    edited = screen.do("edit", text=text.replace("Mo 8", "Mo 3").replace("Pip 2", "Pip 4"))
    assert "At the time Mo Elasticity 5 → 10; Pip Strain 2 → 4" in words(html(edited))


def test_only_what_is_secret_now_is_tagged_so(gm, screen):
    gm(
        "chase start Pip Mo --lead 3",
        "chase round quarry",
        "npc add Mole --secret",
        "strain gain Mole 1",
    )
    assert re.search("Last chase: escaped (?!secret)", words(screen.get("").text))
    gm("reveal 8", "chase start Pip Mo", "chase abort")
    assert "Last chase: escaped" not in words(screen.get("").text)
    for number in (8, 9):
        assert not re.search(
            "Reveal|secret|idden", words(screen.get(f"entry?number={number}").text)
        )


def test_only_a_copy_in_the_campaigns_folder_is_merged(gm, screen, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    other = Gm(shutil.copy(gm.location, tmp_path / "elsewhere"))
    other("note elsewhere")
    assert "not a copy" in html(screen.do("merge", other=other.location))


def test_no_form_or_refusal_names_a_flag_or_a_field(gm, screen):
    gm("vehicle add Sled --hull 8", "hammerspace Pip ladder")
    texts = [screen.get("form", params={"do": path}).text for path in ACTIONS]
    texts += [
        html(screen.do("roll", who="Pip", skill="Charm")),
        html(screen.do("hammerspace", toon="Pip", prop="key")),
        html(screen.do("vehicle board", vehicle="Sled")),
        html(screen.do("toon edit", who="Pip")),
        html(screen.do("bond shift", who="Pip", other="Mo", by=9999999)),
        html(screen.do("undo", entry=2)),
    ]
    for text in texts:
        shown = words(re.sub("(?s)<textarea.*</textarea>", "", text))
        assert not re.search(r"--|`|\w_\w|id:|whoever entry", shown), shown

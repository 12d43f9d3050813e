"""The GM has the last word: a synopsis, a sentence of their own, or none at all."""

import re
from pathlib import Path

import pytest

from inkledger import Campaign
from inkledger_projections.recap import synopsis_of, telling
from inkledger_projections.viewpoint import viewpoint_at

SCOPES = ("session 1", "season", "studio", "previously", "toon Pip")
FINALE = "season finale --override short"
WORDED = [
    "gag spend Pip --star --note marmalade",
    "note marmalade",
    "studio add marmalade",
    "want progress Pip marmalade",
    "bond shift Pip Mo +1 --note marmalade",
    "disguise wear Mo hat --note marmalade",
    f"session end\n{FINALE} --change marmalade",
]


def everything(gm):
    gm.attempt("session end")
    gm("recap folder out")
    forms = ("", "--json", "--format html")
    told = [gm(f"recap {scope} {form}").out for scope in SCOPES for form in forms]
    return "".join(told + [page.read_text("utf-8") for page in Path("out").glob("*.md")])


@pytest.mark.parametrize("line", WORDED)
def test_an_entry_is_reworded_or_left_out_in_every_recap_and_stays_in_the_log(gm, line):
    number = gm.entry(line)
    assert "marmalade" in everything(gm)
    gm(f'amend {number} --tell "Nobody checks"')
    assert "marmalade" not in (text := everything(gm))
    assert "Nobody checks" in text
    gm(f"amend {number} --omit")
    assert not re.search("marmalade|Nobody checks", everything(gm))
    assert "marmalade" in gm("log").out


def test_an_omitted_entry_still_counts(gm):
    gm("favor award Mo --omit", "bond shift Pip Mo +1 --omit")
    assert re.search(r"0 to \+1.*\| Mo \| 1 \|", gm("recap season").out, re.DOTALL)


def test_a_synopsis_opens_its_short_or_season_whenever_it_was_written(gm):
    gm("synopsis Draft", "session end", "session start", "synopsis Dinner --session 1")
    gm("session end", FINALE, "season start", "synopsis Encore", "synopsis Whole --season 1")
    assert re.search(r"\*\n\n> Dinner\n\nStarring", gm("recap session s1e1").out)
    assert "> Encore" in gm("recap session s1e2").out
    for scope in ("season 1", "studio"):
        found = re.findall("Draft|Whole|Dinner|Encore", gm(f"recap {scope}").out)
        assert found == ["Whole", "Dinner", "Encore"]
    assert not re.search("Whole|Encore", gm("recap season 2").out)
    assert "> Draft" in gm("undo 9", "recap session s1e1").out


def test_a_secret_synopsis_leaves_the_players_the_one_before(gm):
    gm("synopsis Open", "synopsis Closed --secret", "npc add Zed --secret")
    assert re.findall("> .*", gm("recap session").out) == ["> Open"]
    assert "Closed [marked secret]" in gm("recap session --gm").out
    gm('synopsis "Zed did it"')
    assert re.findall("> .*", gm("recap session").out) == ["> Open"]
    assert "Zed did it [secret: it names Zed" in gm("recap session --gm").out


def test_a_revealed_synopsis_is_told_then_and_leaves_its_short_as_it_was(gm):
    gm("synopsis Closed --secret", "session end", "session start", "reveal 6")
    assert "Closed" not in gm("recap session 1").out
    assert "Closed" in gm("recap session 2").out


def test_a_short_from_before_the_ledger_can_have_a_synopsis(blank):
    blank("join 3 --played 2", "synopsis Picket --session 1")
    assert "**Short 1:** Picket" in blank("recap season").out
    assert "no Season 2" in blank.refused("synopsis Gone --season 2")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--session s1e2", "no session 2 in Season 1"),
        ("--session 2", "no session 2 in Season 2"),
        ("--season 3", "no Season 3"),
        ("--session 0", "is no session"),
        ("--session s1e1.2", "is no session"),
        ("--session s1e1 --season 2", "not in Season 2"),
    ],
)
def test_a_synopsis_of_what_was_never_played_is_refused(gm, options, said):
    gm("session end", FINALE, "season start", "session start")
    assert said in gm.refused(f"synopsis Text {options}")


def test_prose_can_stand_for_the_whole_short(gm):
    gm("note Soup --star", "note Plot --secret", "session end", "studio add Renewed")
    gm(["synopsis", "It began.\n\nThen:\n- gulls\n- rain", "--instead"])
    for scope in ("session", "season", "previously"):
        text = gm(f"recap {scope}").out
        assert "\nIt began.\n\nThen:\n\n- gulls\n- rain\n" in text
        assert ("Soup" in text, "Renewed" in text) == (False, True)
    assert "Plot" in gm("recap session --gm").out
    assert "Soup" in gm("undo", "recap session").out


def test_the_generated_telling_is_plain_prose_to_start_from(gm):
    gm("scene Attic", "gag spend Pip --note *hat*", "note Plot --secret", "reveal 8")
    gm("synopsis Mine --instead")
    with Campaign.open(gm.location) as campaign:
        seen = viewpoint_at(campaign, gm=False)
        assert telling(seen, 1, 1) == "Attic\n\nPip: *hat* · Gag\n\nThe secret is out.\n\n- Plot"
        assert (synopsis_of(seen, 1, 1).entry, synopsis_of(seen, 1)) == (10, None)


def test_new_words_for_a_synopsis_stay_with_its_short(gm):
    gm("session end", "session start Two")
    gm(f"amend {gm.entry('synopsis Old --session 1')} synopsis Mended")
    assert "Mended" in gm("recap session 1").out and "Mended" not in gm("recap session 2").out


def test_a_synopsis_keeps_its_short_when_a_session_is_put_in_or_else_the_receipt_says_so(gm):
    end = gm.entry("session end")
    gm("session start Two", "session end", "session start Three", "synopsis Third --session s1e3")
    second = gm.entry("synopsis Second --session s1e2")
    Path("paper.txt").write_text("session start Paper\nsession end\n")
    receipt = gm(f"insert {end} --file paper.txt").out
    assert "Third" in gm("recap session 4").out
    assert f"Entry {second}, the synopsis of “Two”, now opens “Paper”" in receipt
    assert receipt.count("now opens") == 1 and "--session s1e3" in receipt

"""Which words a secret name hides, and which it leaves."""

import pytest

from tests.projections.sent import MARKER, page


def test_a_secret_name_in_a_shtick_hides_those_words_and_not_the_toon(gm):
    gm('npc add "Big Bad Wolf" --secret')
    assert "Partly hidden" in gm('toon add Zed --might 1 --willpower 1 --shtick "Cries wolf"').out
    gm("hit Zed 3 --note piano --star")
    assert "piano" in gm("recap session").out and "wolf" not in gm("recap toon Zed").out
    assert "Cries wolf" in gm("reveal Wolf", "recap toon Zed").out


def test_a_toon_whose_own_name_is_like_a_secret_joins_with_a_caution(gm):
    gm('npc add "Big Bad Wolf" --secret')
    assert "amend 7 --secret" in gm('toon add "Wolf Boy" --might 1 --willpower 1').out
    assert "Wolf Boy" in page(gm)


@pytest.mark.parametrize(
    "secret",
    [
        'bit add Pip "Death Ray"',
        'counter add "Death Ray"',
        'skill set Pip "Death Ray" 2',
        'gear add Pip "Death Ray"',
        'condition add Pip "Death Ray"',
        'thread open "Death Ray"',
    ],
)
def test_every_kind_of_secret_name_is_looked_for_whole(gm, secret):
    gm("note builds a death ray", f"{secret} --secret", "note polishes the Death-Rays")
    recap = gm("note a ray of sun", "recap session").out
    assert ("builds" in recap, "polishes" in recap, "of sun" in recap) == (False, False, True)
    recap = gm("reveal 7", "recap session").out
    assert "builds" in recap and "polishes" in recap


def test_a_name_that_the_table_has_used_openly_takes_no_earlier_words(gm):
    gm("roll Pip Juggling --result success --note clubs", "skill set Pip Juggling 2 --secret")
    gm("skill set Mo Charm 2 --secret", "roll Mo Charm --result success --note winks")
    gm("condition add Pip Flat --secret", "condition add Mo Flat --note anvil")
    assert [line["entry"] for line in gm("log --secret --json").json] == [7, 8, 10]


def test_a_secret_comes_out_whole_though_a_later_one_has_its_name(gm):
    gm('condition add Pip Cursed --secret --note "Cursed by the idol"', "note Cursed socks")
    recap = gm("condition add Mo cursed --secret --note mummy", "reveal 6", "recap session").out
    assert ("idol" in recap, "socks" in recap, "mummy" in recap) == (True, True, False)


def test_a_secret_name_that_was_used_in_secret_does_not_hide_an_open_one(gm):
    gm("roll Mo Juggling --result success --secret", "gear add Pip Juggling --secret")
    assert "Juggling" not in page(gm)
    gm("counter add Juggling")
    assert "Juggling" in page(gm)


def test_a_secret_thread_that_is_opened_again_stays_secret(gm):
    gm("thread open Mole --secret", "thread close Mole", "thread open Mole --note digging")
    assert "Mole" not in gm("recap session").out
    assert "digging" in gm("reveal --thread Mole", "recap session").out


def test_a_new_secret_says_which_words_stay_public_though_they_name_it(gm):
    gm("note Vesuvia bakes --no-secret", "note Vesuvia sings")
    receipt = gm("npc add Vesuvia --secret").out
    assert "earlier entries too: entry 7." in receipt and "vouched for: entry 6." in receipt


def test_a_correction_lists_a_title_that_its_new_secret_hides(gm):
    gm('scene "Vesuvia at home"')
    assert "hidden 6" in gm("insert 5 npc add Vesuvia --secret").out


@pytest.mark.parametrize("gear", ["gear add Pip Ruby", "gear add Pip Ruby --secret"])
def test_a_secret_character_is_not_given_away_by_gear_of_its_name(gm, gear):
    gm(gear, "npc add Ruby --secret", *["reveal 6"] * gear.endswith("secret"))
    assert "mayor" not in gm("note Ruby poisoned the mayor", "recap session").out
    assert "mayor" in gm("reveal Ruby", "recap session").out


def test_going_back_from_a_secret_name_is_secret_too(gm):
    gm("npc add Gus", "rename Gus Orlok --secret", "rename Orlok Gus")
    assert "name" not in gm("recap session").out


def test_a_name_that_a_reveal_has_told_takes_no_earlier_words(gm):
    gm("note Cursed socks", "condition add Pip Cursed --secret --note idol", "reveal 7", "cut")
    recap = gm("condition add Mo Cursed --secret", "recap session").out
    assert "idol" in recap and "socks" in recap


@pytest.mark.parametrize(
    ("secret", "typed"),
    [('skill set Pip "Forbidden Lore" 2', "Lore"), ("skill alias wink Charm", "wink")],
)
@pytest.mark.parametrize("before", ["", "insert 6 "])
def test_what_the_ledger_fills_in_from_a_secret_is_hidden_with_it(gm, secret, typed, before):
    gm(f"{secret} --secret", f"{before}roll Pip {typed} --result success --note {MARKER}")
    assert MARKER not in gm("recap session").out
    assert MARKER in gm("reveal 6", "recap session").out

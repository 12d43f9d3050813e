"""Once hidden, an entry stays hidden until the GM says otherwise."""

import pytest


def told(gm):
    return gm("recap session").out


@pytest.mark.parametrize("correction", ["undo 6", "amend 6 npc add Krakatoa", "undo 6..6"])
def test_a_secret_name_that_is_taken_away_still_hides_what_names_it(gm, correction):
    gm("npc add Vesuvia --secret", "note Vesuvia hid the marmalade", correction)
    assert "marmalade" not in told(gm)
    assert "Hidden from the players" in gm("note Vesuvia again").out


def test_a_newcomer_named_after_a_former_secret_is_hidden_unless_it_is_that_very_one(gm):
    gm("npc add Vesuvia --secret", "undo")
    assert gm('npc add "Aunt Vesuvia" --json').json["hidden"]
    gm("undo")
    assert not gm("npc add Vesuvia --json").json["hidden"]


@pytest.mark.parametrize(
    "correction", ["undo 7", "move 7 8", "insert 7 want set Mo pie --override why"]
)
def test_what_relied_on_a_secret_is_kept_secret_without_it(gm, correction):
    gm("want set Mo cake", "want set Mo revenge --secret --override why")
    gm("want progress Mo finds the marmalade")
    assert "kept secret 8" in gm(correction).out
    assert "marmalade" not in told(gm)


def test_an_entry_that_is_amended_away_from_a_secret_keeps_its_words_hidden(gm):
    gm("npc add Vesuvia --might 1 --secret", "hit Vesuvia 2 --note marmalade --star")
    assert "(now secret)" in gm("amend 7 hit Pip 2").out
    assert "marmalade" not in told(gm)


@pytest.mark.parametrize("correction", ["amend 6 --no-secret", "undo 8"])
def test_taking_a_mark_off_lists_all_that_comes_out(gm, correction):
    gm("npc add Vesuvia", "note Vesuvia hid the marmalade --star", "amend 6 --secret")
    for line in (f"{correction} --dry-run --json", f"{correction} --json"):
        assert [e["entry"] for e in gm(line).json["effects"] if e["what"] == "published"] == [6, 7]
    assert "marmalade" in told(gm)


def test_a_reveal_cannot_come_before_its_secret(gm):
    gm("note one", "note the butler did it --secret", "reveal 7")
    for line in ("move 8 6", "move 7 8"):
        assert "before it had happened" in gm.refused(line)


@pytest.mark.parametrize(
    "correction",
    [
        'insert 6 npc add "Piano Tuner" --secret',
        'insert 5 npc add "Piano Tuner" --secret',
        'npc add "Piano Tuner" --secret',
        'amend 6 --tell "Vesuvia drops it."',
        "amend 6 --secret",
    ],
)
def test_undoing_what_hid_an_entry_gives_it_back(gm, correction):
    gm("note the piano falls", "npc add Vesuvia --secret", correction)
    assert "piano" not in told(gm) and "drops" not in told(gm)
    assert "published 6" in gm("undo").out
    assert "the piano falls" in told(gm)


def test_undoing_a_reveal_hides_what_has_named_its_secret_since(gm):
    gm("npc add Vesuvia --secret", "reveal 6", "note Vesuvia hid the marmalade")
    assert "hidden 8" in gm("undo 7").out
    assert "marmalade" not in told(gm)
    assert "marmalade" in gm("redo 7", "recap session").out


@pytest.mark.parametrize("back", ["undo", "amend 6 --no-secret"])
def test_prose_that_stands_for_a_short_is_hidden_with_any_entry_of_it(gm, back):
    gm("note the soup bites", 'synopsis "It ended in Belgium." --instead')
    assert "Entry 7, your own telling" in gm("amend 6 --secret").out
    assert "Belgium" not in told(gm)
    assert "Belgium" in gm(back, "recap session").out


def test_so_is_prose_that_was_written_before_that_entry(gm):
    gm("npc add Gus", "synopsis Marmalade --instead", "strain gain Gus 1", "amend 6 --secret")
    assert "Marmalade" not in gm("recap session").out
    assert "Marmalade" in gm("undo", "recap session").out


def test_publishing_a_secret_under_another_name_frees_nothing_that_names_the_old_one(gm):
    gm("npc add Vesuvia --secret", "note Vesuvia hid the marmalade")
    gm("amend 6 npc add Baker --no-secret")
    assert "Baker" in told(gm) and "marmalade" not in told(gm)

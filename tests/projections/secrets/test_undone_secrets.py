"""Undoing a secret publishes nothing that names it."""

import pytest

from inkledger import Campaign
from inkledger_projections.viewpoint import viewpoint_at


@pytest.mark.parametrize(
    "lines",
    [["insert 5 npc add Vesuvia"], ["insert 5 rename Mo Vesuvia"], ["npc add Vesuvia", "move 9 5"]],
)
def test_a_former_secrets_name_given_earlier_in_history_publishes_no_note(gm, lines):
    gm("npc add Vesuvia --secret", 'note "Vesuvia is the killer"', "undo 6", *lines)
    assert "killer" not in gm("recap session").out


@pytest.mark.parametrize("undo_at", [1, 2])
def test_what_names_an_undone_secret_has_no_effect_in_sight_until_it_is_published(gm, undo_at):
    lines = ["npc add Vesuvia --secret", 'condition add Pip Cursed --note "by Vesuvia"']
    lines.insert(undo_at, "undo 6")
    gm(*lines)
    assert "Cursed" not in gm("recap toon Pip").out
    number = gm("log --text Cursed --json").json[0]["entry"]
    gm(f"amend {number} --no-secret")
    assert "Cursed" in gm("recap toon Pip").out and "by Vesuvia" in gm("recap session").out


def test_a_hidden_condition_that_is_given_again_still_names_the_undone_secret(gm):
    gm("npc add Vesuvia --secret", 'condition add Pip "Cursed by Vesuvia"', "undo 6")
    assert "it names Vesuvia" in gm('condition add Mo "Cursed by Vesuvia"').out


def test_nor_has_a_hit_on_an_npc_that_names_an_undone_secret(gm):
    gm("npc add Grim --might 1 --willpower 1", "npc add Vesuvia --secret", "undo")
    gm('hit Grim 5 --note "from Vesuvia"')
    with Campaign.open(gm.location) as campaign:
        assert not viewpoint_at(campaign, gm=False).state.elasticity

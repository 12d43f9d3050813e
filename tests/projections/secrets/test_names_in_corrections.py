"""A correction may change a secret and name it in one step. The name still reaches no player."""

import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from inkledger import Amend, Campaign, Edit, Insert, LedgerError, Merge, MoveEntry, Undo
from inkledger.history import snapshots
from inkledger.rules.cast import AddNpc
from inkledger.rules.journal import Note
from inkledger.rules.scenes import Cut
from inkledger_projections.recap import recap
from tests.projections.secrets.pairs import new_name, seeds
from tests.projections.sent import page
from tests.support import Gm


@pytest.mark.parametrize(
    ("secret", "becomes"),
    [
        ("npc add Zorblax", "6 npc add Zorblax --secret --note villain"),
        ("npc add Zorblax", "6 npc add Zorblax --secret --tell villain"),
        ("npc add Zorblax", "6 npc add Quill --secret"),
        ("npc add Zorblax", ""),
        ("thread open Zorblax", "6 thread open Zorblax --secret --note clue"),
    ],
)
def test_an_edit_hides_new_words_that_name_a_secret_whose_line_it_changes(gm, secret, becomes):
    gm(f"{secret} --secret", "note Someone waits")
    lines = gm("edit --print").out.replace("Someone", "Zorblax").splitlines()
    lines = [becomes if line.startswith("6 ") else line for line in lines]
    Path("edit.txt").write_text("\n".join([*lines, "scene Zorblax lair", "note Onward"]), "utf-8")
    told = gm("edit --file edit.txt", "note Zorblax again", "recap session").out
    assert "Onward" in told and "Zorblax" not in told


def test_so_does_a_merge_that_joins_a_note_to_the_secret(gm):
    laptop = Gm(shutil.copy(gm.location, "laptop.bak"))
    gm("npc add Zorblax --secret")
    laptop("note Zorblax is behind it", "npc add Zorblax --note villain", "note Onward")
    told = gm("merge laptop.bak", "recap session").out
    assert "Onward" in told and "Zorblax" not in told


def test_a_merge_hides_a_secrets_new_name_though_it_sets_the_renaming_aside(gm):
    gm("npc add Quill --secret")
    laptop = Gm(shutil.copy(gm.location, "laptop.bak"))
    gm("undo 6")
    laptop("amend 6 npc add Zorblax", "scene Zorblax lair", "note Onward")
    told = gm("merge laptop.bak", "recap session").out
    assert "Onward" in told and "Zorblax" not in told


def test_undoing_a_secrets_move_frees_nothing_that_has_its_former_name(gm):
    gm("npc add Zorblax --secret", "note Zorblax waits", "amend 6 npc add Quill", "note Onward")
    told = gm("move 6 9", "undo", "recap session").out
    assert "Onward" in told and "Zorblax" not in told


def test_a_move_ahead_of_a_secret_takes_only_the_words_that_name_it(gm):
    gm("counter add Pies", "npc add Zorblax --secret", 'counter move Pies 1 --note "by Zorblax"')
    gm("move 8 6")
    assert "Pies" in page(gm) and "Zorblax" not in page(gm)


@pytest.mark.parametrize("mend", ["undo 7", "amend 7 condition add Mo Flat", "move 7 8"])
def test_words_are_hidden_once_no_open_entry_frees_their_name(gm, mend):
    gm("condition add Pip Cursed --secret", "condition add Mo Cursed", "note cursed by the idol")
    assert "idol" not in gm(mend, "recap session").out
    assert "idol" in gm("undo", "recap session").out


def test_words_wait_for_the_secret_that_is_left_with_their_name(gm):
    gm("condition add Pip Cursed --secret", "condition add Mo Cursed --secret", "note cursed tea")
    assert "tea" not in gm("amend 6 condition add Pip Sleepy", "reveal 6", "recap session").out
    assert "tea" in gm("reveal 7", "recap session").out


@pytest.mark.parametrize("seed", seeds(6))
def test_no_run_of_edits_and_merges_lets_out_a_secret_characters_name(gm, seed, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 10)
    rng, seen = random.Random(seed), {}  # the names that each copy has had
    gm(f"npc add {(first := new_name(rng))} --secret", "note Onward")

    def words():
        return rng.choice([f"{rng.choice(names)} waits", f"a pie, number {rng.randrange(99)}"])

    def step(entry, other):
        if isinstance(entry.command, AddNpc) and rng.random() < 0.3:
            return Amend(entry.number, AddNpc(fresh.pop()), secret=True)
        return rng.choice(
            [
                Undo(entry.number),
                Amend(entry.number, note=words()),
                Amend(entry.number, tell=words()),
                MoveEntry(entry.number, other.number),
                Insert(other.number, rng.choice([Note, Cut])(words())),
                Insert(other.number, AddNpc(fresh.pop()), secret=True),
            ]
        )

    paths = gm.location, shutil.copy(gm.location, "laptop.bak")
    with Campaign.open(paths[0]) as ours, Campaign.open(paths[1]) as theirs:
        for _ in range(30):
            campaign, other = rng.choice([(ours, paths[1])] * 2 + [(theirs, paths[0])])
            names = seen.setdefault(other, [first])
            campaign.execute(Note(words()))
            entries = [entry for entry in campaign.history().entries() if entry.number > 5]
            entries += [entry for entry in entries if isinstance(entry.command, AddNpc)] * 3
            fresh = [new_name(rng) for _ in range(4)]
            steps = tuple(step(*rng.choices(entries, k=2)) for _ in range(rng.randint(1, 4)))
            with suppress(LedgerError):
                campaign.execute(Merge(other, cascade=True) if rng.random() < 0.2 else Edit(steps))
                if rng.random() < 0.2:
                    campaign.execute(Undo())
            names += (name for name in campaign.state.names.values() if name.startswith("Xyz"))
            assert "Xyz" not in recap(campaign, "session"), steps
        assert "a pie" in recap(ours, "session") + recap(theirs, "session")

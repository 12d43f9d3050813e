import os
import random
from pathlib import Path

import pytest

from inkledger import Campaign
from inkledger.entries import Amend, Edit, Insert, MoveEntry
from inkledger_cli.language.reading import read
from tests.ledger.storage.golden import LEDGER
from tests.ledger.storage.tools import lengthen, put_row, row, sql, verdict
from tests.support import Gm

RESCUED = Gm("rescued.bak")


def salvage(gm):
    before = Path(gm.location).read_bytes()
    found = gm("salvage rescued.bak --json").json
    assert Path(gm.location).read_bytes() == before
    assert verdict(RESCUED)["ok"]
    return found


def lose(gm, number):
    put_row(gm, number, row(gm, number).replace(b'"at":"2', b'"at":"1'))


def test_a_file_whose_header_is_gone_keeps_its_head_hash(gm):
    lengthen(gm, 300)
    head = gm.head
    with open(gm.location, "r+b") as file:
        file.write(bytes(4096))
    assert salvage(gm)["head"] == head.hash


def test_entries_longer_than_a_page_are_kept(gm):
    gm(["note", "long " * 1900], "note short")
    assert salvage(gm)["head"] == gm.head.hash


def test_a_truncated_file_gives_up_the_entries_before_the_cut(gm):
    lengthen(gm, 600)
    gm("backup whole.bak")
    os.truncate(gm.location, os.path.getsize(gm.location) // 2 + 17)
    found = salvage(gm)
    whole = min([*found["lost"], found["last"] + 1]) - 1  # the last pages need not be in order
    assert 200 < whole <= found["last"] < 400
    kept = verdict(RESCUED, "--at", str(whole))["head"]
    assert verdict(Gm("whole.bak"), "--head", kept)["head_found_at"] == whole


def test_a_lost_entry_can_be_retyped_and_what_relied_on_it_brought_back(gm):
    gm("npc add Gus --might 2 --willpower 2", "hit Gus 5", "gag spend Pip", "strain gain Gus 2")
    tracks = gm.tracks()
    lose(gm, 6)
    out = gm("salvage rescued.bak").out
    assert "retype them with `amend`: 6\n" in out
    assert "until `undo 10`: 7, 9\n" in out
    gm("restore rescued.bak", "amend 6 npc add Gus --might 2 --willpower 2", "undo 10")
    assert gm.tracks() == tracks
    assert "Gus" in gm("show session").out


@pytest.mark.parametrize(
    "play",
    [
        ("note the butler did it", "amend 6 --secret"),
        ("note the butler did it", "npc add Butler --secret"),
        ("note the butler did it", "undo"),
        ("note the butler did it --secret", "reveal 6", "undo"),
    ],
)
def test_what_a_lost_entry_hid_does_not_reach_the_players(gm, play):
    gm(*play)
    lost = gm.head.number
    gm("note onward")
    lose(gm, lost)
    assert "The players are shown nothing until" in gm("salvage rescued.bak").out
    for line in ("recap session", "recap season --at 6", "recap previously", "recap folder wiki"):
        assert f"retype entry {lost} with `amend`" in RESCUED.refused(line)
    assert not os.path.exists("wiki")
    assert "butler" in RESCUED("audit", "log", "recap prep", "recap session --gm").out
    RESCUED(f"undo {lost - 1}", f"undo {lost}")
    told = RESCUED("recap session").out
    assert ("onward" in told, "butler" in told, "lost" in told) == (True, False, False)
    RESCUED("undo")
    RESCUED.refused("recap session")
    assert "a pie" in RESCUED(f"amend {lost} note a pie", "recap session").out


def test_nor_does_what_a_damaged_last_entry_hid(gm):
    gm("note the butler did it", "amend 6 --secret")
    lose(gm, 7)
    assert salvage(gm)["lost"] == [7]
    assert "retype entry 7" in RESCUED.refused("recap session")


def test_the_rounds_of_a_lost_chase_are_struck_but_the_play_of_a_lost_session_stands(gm):
    gm("chase start Pip Mo", "chase declare Pip trap", "chase abort", "strain gain Mo 2")
    lose(gm, 5)
    lose(gm, 6)
    assert (salvage(gm)["struck"], RESCUED["Mo:strain"]) == ([7, 8], 2)


def test_a_damaged_hash_costs_only_its_own_entry(gm):
    lengthen(gm, 9)
    put_row(gm, 7, b'{"hash":"' + b"0" * 64 + row(gm, 7)[73:])
    assert salvage(gm)["lost"] == [7]


def test_an_entry_after_a_gap_is_kept_but_reported_as_unchecked(gm):
    lengthen(gm, 9)
    sql(gm, "DELETE FROM stored_events WHERE originator_version = 7")
    sql(gm, "VACUUM")
    found = salvage(gm)
    assert (found["lost"], found["unchecked"], RESCUED["Pip:xp"]) == ([7], [8], 3)


@pytest.mark.parametrize("lost", range(6, 13))
def test_corrections_still_work_whichever_of_them_is_lost(gm, lost):
    gm("xp grant Pip 1", "insert 4 xp grant Pip 10", "amend 7 xp grant Pip 20", "undo 6", "redo 6")
    gm("undo 7", "redo 7", "note end")
    lose(gm, lost)
    salvage(gm)
    assert RESCUED["Pip:xp"] == {7: 1, 10: 20, 12: 1}.get(lost, 21)
    for number in (7, 6):
        assert RESCUED.attempt(f"undo {number}").status in (0, 1)
    assert RESCUED["Pip:xp"] == 0
    while RESCUED.attempt("undo").status == 0:
        pass
    assert verdict(RESCUED)["ok"]


@pytest.mark.parametrize("lost", range(6, 16))
def test_an_edit_still_works_whichever_of_its_rows_or_targets_is_lost(gm, lost):
    def grant(amount):
        return read(f"xp grant Pip {amount}", campaign.state).command

    gm("xp grant Pip 1", "xp grant Pip 2", "xp grant Pip 4")
    with Campaign.open(gm.location) as campaign:
        steps = Insert(5, grant(8)), Insert(6, grant(16)), Amend(7, grant(32)), MoveEntry(8, 4)
        campaign.execute(Edit(steps=steps))
        campaign.execute(MoveEntry(9, 7))
    gm("undo 11", "redo 11", "amend 10 xp grant Pip 64", "note end")
    head = gm.head
    assert (head.number, gm["Pip:xp"]) == (16, 109)
    lose(gm, lost)
    if lost in (9, 10):  # the edit holds a copy of the lines that it added
        assert salvage(gm)["head"] == head.hash
        return
    salvage(gm)
    RESCUED("log --all", "audit", "why Pip:xp", f"log {lost}")
    before = RESCUED["Pip:xp"]
    RESCUED(f"amend {lost} xp grant Pip 1000")
    assert RESCUED["Pip:xp"] == before + 1000 - {7: 32, 8: 4}.get(
        lost, 0
    )  # the edit restated those
    for number in range(15, 5, -1):
        assert RESCUED.attempt(f"undo {number}").status in (0, 1)
    while RESCUED.attempt("undo").status == 0:
        pass
    assert verdict(RESCUED)["ok"]


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_scribbled_on_the_rescued_campaign_can_be_read_and_played(seed):
    gm, rng = Gm("golden.inkledger"), random.Random(seed)
    gm(["import", "jsonl", LEDGER])
    data = bytearray(Path(gm.location).read_bytes())
    for _ in range(rng.randint(1, 6)):
        at, size = rng.randrange(len(data) - 4096), rng.choice([1, 40, 512, 4096])
        data[at : at + size] = rng.randbytes(size)
    Path(gm.location).write_bytes(data)
    salvage(gm)
    RESCUED("status", "get", "show session", "show season", "show studio", "note onward", "undo")


def test_a_file_with_nothing_readable_makes_no_campaign():
    Path("junk").write_bytes(random.Random(1).randbytes(9000))
    assert "No entry in junk is readable" in Gm("junk").attempt("salvage rescued.bak").err
    assert os.listdir() == ["junk"]

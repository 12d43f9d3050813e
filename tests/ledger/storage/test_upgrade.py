"""A campaign that release 0.1.0 wrote opens whole, and moves to today's format when written to."""

import json
import os
import shutil
from functools import partial
from pathlib import Path

import pytest

from inkledger import Campaign, Refused, StorageError
from inkledger.history.in_force import History
from inkledger.rules.founding import FORMAT, Init
from inkledger.rules.journal import Note
from inkledger.storage import new_files
from tests.ledger.storage.tools import (
    at_once,
    folder,
    patiently,
    put_row,
    rewrite,
    row,
    sql,
    verdict,
)
from tests.support import Gm, move_user_folders, needs_modes

FROZEN = Path(__file__).parent / "golden" / "format1"
EXPORT = FROZEN / "ledger.jsonl"
HEADS = json.loads((FROZEN / "facts.json").read_text())["heads"]
LAST = 620


@pytest.fixture
def old(location, monkeypatch, tmp_path):
    move_user_folders(monkeypatch, tmp_path)
    if "://" in location:
        Gm(location)(["import", "jsonl", EXPORT])
        sql(Gm(location), "UPDATE stored_snapshots SET topic = 'State 1 of 0.1.0'")
    else:
        shutil.copyfile(FROZEN / "campaign.sqlite", location)
    return Gm(location)


@pytest.fixture
def old_file():
    return Gm(shutil.copyfile(FROZEN / "campaign.sqlite", "old.inkledger"))


def marked(gm):
    """What an older release looks at first."""
    asked = "SELECT format FROM stored_campaigns" if "://" in gm.location else "PRAGMA user_version"
    return sql(gm, asked)[0][0]


def everything(gm):
    tables = (f"SELECT * FROM stored_{name} ORDER BY 1, 2" for name in ("events", "snapshots"))
    return marked(gm), [sql(gm, table) for table in tables], folder(), upgrade_backups()


def upgrade_backups():
    return [Gm(path) for path in Path().rglob("*.before-upgrade-*")]


def test_every_track_reads_as_0_1_0_read_it_after_every_entry(old):
    old("note upgraded")
    changes = [json.loads(line) for line in (FROZEN / "tracks.jsonl").read_bytes().splitlines()]
    known = {name for _, moved in changes for name in moved}  # later releases add tracks
    wanted = {}
    for number, moved in changes:
        wanted |= moved
        if "://" not in old.location or not number % 31:
            now = old.tracks(number)
            assert {n: now.get(n) for n in known} == {n: wanted.get(n) for n in known}, number
    assert number == LAST


def test_reading_rehearsing_and_being_refused_change_nothing(old):
    Path("two").write_text("note one\nnote two\n")
    Path("bad").write_text("note one\nxp grant Nobody 1\n")
    before = everything(old)
    old("status", "log", "audit", "verify", "recap season", "get --at 300", "export jsonl")
    old("note x --dry-run", "undo --dry-run", "run two --dry-run")
    for line in ("xp grant Nobody 1", "run bad", "undo 1"):
        old.refused(line)
    assert everything(old) == before
    assert marked(old) == 1


def test_the_first_write_backs_it_up_and_marks_it_and_old_hashes_still_verify(old):
    tracks, told = old.tracks(), old("note first").err
    (kept,) = upgrade_backups()
    assert f"now in format {FORMAT}" in told
    assert kept.location in told
    assert (marked(old), marked(kept), old.tracks()) == (FORMAT, 1, tracks)
    assert kept("export jsonl").out.encode() == EXPORT.read_bytes()
    for number, head in HEADS.items():
        found = verdict(old, "--head", head)
        assert (found["ok"], found["head_found_at"]) == (True, int(number))
    assert old("note second").err == ""
    assert len(upgrade_backups()) == 1


def test_the_first_new_entry_names_its_format_so_that_older_releases_refuse_an_export(old):
    old("note first", "note second")
    entries = [json.loads(line)["entry"] for line in old("export jsonl").out.splitlines()]
    assert {e["number"]: e["format"] for e in entries if "format" in e} == {LAST + 1: FORMAT}


def test_the_first_write_that_lands_saves_snapshots_that_serve_the_past_too(old):
    with Campaign.open(old.location) as campaign:
        with pytest.raises(Refused):
            campaign.execute(Init("Again"))
        with campaign.batch(dry_run=True):
            campaign.execute(Note("rehearsed"))
        campaign.execute(Note("meant"))
        assert len(campaign.warnings) == 1
        assert History(campaign.store, LAST - 1).checkpoint(LAST - 1)[0]
    assert (marked(old), verdict(old)["snapshots"]) == (FORMAT, 2)


def test_with_no_backup_there_is_no_upgrade_and_no_write(old, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    before = everything(old)
    monkeypatch.setattr(new_files, "publish", full)
    assert "must be backed up before" in old.refused("note first", 3)
    assert everything(old) == before


def test_rival_first_writes_make_one_backup(old):
    replies = at_once(*[partial(patiently, old, "note first")] * 4)
    assert [reply.status for reply in replies] == [0] * 4, [reply.err for reply in replies]
    assert [kept.head.hash for kept in upgrade_backups()] == [HEADS[str(LAST)]]


@pytest.mark.parametrize("upgraded", [False, True])
def test_every_kind_of_copy_is_in_the_format_of_its_entries(old_file, location, upgraded):
    old_file(*["note first"] * upgraded, "export jsonl -o all.jsonl", "salvage saved.bak")
    old_file(["backup", location])
    Gm("restored.bak")(["restore", location])
    Gm("imported.bak")("import jsonl all.jsonl")
    for copy in map(Gm, (location, "saved.bak", "restored.bak", "imported.bak")):
        assert (marked(copy), copy.head) == (FORMAT if upgraded else 1, old_file.head)


def test_salvage_marks_the_format_again_if_it_was_that_entry_that_was_lost(old_file):
    old_file("note first", "note second")
    put_row(old_file, LAST + 1, row(old_file, LAST + 1).replace(b"first", b"worst"))
    old_file("salvage saved.bak")
    assert marked(Gm("saved.bak")) == FORMAT


@needs_modes
def test_the_upgrade_is_taken_back_by_restoring_its_backup_which_is_as_private(old_file):
    os.chmod(old_file.location, 0o600)
    old_file("note first")
    assert os.stat("old.inkledger.before-upgrade-1").st_mode & 0o777 == 0o600
    Gm("")("restore old.inkledger.before-upgrade-1")
    assert (marked(old_file), old_file.head.hash) == (1, HEADS[str(LAST)])


def test_an_open_campaign_writes_nothing_once_a_newer_release_has_marked_it(either):
    with Campaign.open(either.location) as idle:
        idle.execute(Note("in time"))
        hosted = "://" in either.location
        mark = "UPDATE stored_campaigns SET format" if hosted else "PRAGMA user_version"
        sql(either, f"{mark} = 99")
        with pytest.raises(StorageError, match="newer release"):
            idle.execute(Note("too late"))


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("scene", (b'"steps":"', b'"steps":"clear moonbeams; ')),
        ("scene", (b'"steps":"', b'"steps":"double strain; ')),
        ("set Pip:xp 3", (b'"track":"xp"', b'"track":"moonbeams"')),
        ("note x", (b"}]}", b'}],"format":99}')),
    ],
)
def test_whatever_is_unknown_under_a_valid_hash_is_a_newer_releases(gm, line, change):
    gm("gag spend Pip", line)
    rewrite(gm, 7, *change)
    Path("future.jsonl").write_bytes(b"\n".join(row(gm, number) for number in range(1, 8)))
    before = folder()
    replies = [gm.attempt(each) for each in ("status", "verify", "verify --repair", "salvage new")]
    for reply in (*replies, Gm("new").attempt("import jsonl future.jsonl")):
        assert (reply.status, "newer release" in reply.err) == (3, True), reply
    assert folder() == before

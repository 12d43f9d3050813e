"""Rescuing what is readable in a damaged campaign file into a new campaign.

Entries keep their numbers. A lost one becomes a note that says so, and whatever cannot be applied
without it is struck, where `redo` can reach it once the gap has been amended.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from itertools import chain, groupby, product
from json import JSONDecoder
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from inkledger.core.lifetimes import State
from inkledger.core.records import ENSEMBLE, STUDIO
from inkledger.core.tracks import within_bounds
from inkledger.entries import Correction, Edit, Entry, Redo, Undo, lost_note
from inkledger.errors import Damaged, NewerRelease, Refused, StorageError
from inkledger.history.in_force import MISFITS, History
from inkledger.history.steps import advance, play
from inkledger.maintenance.verification import rebuild_snapshots
from inkledger.rules.founding import FORMAT, CampaignFounded, Init
from inkledger.rules.journal import Noted
from inkledger.storage import Location, new_store
from inkledger.storage.file import PAGE_SIZE, uri
from inkledger.storage.seals import BODY, HASH, seal, unseal
from inkledger.storage.store import Head, Store

_START = re.compile(rb'\{"hash":".{64}","entry":\{"number":([1-9][0-9]{0,8}),"at"', re.DOTALL)
_CHUNK = 64 * PAGE_SIZE
_SHORTEST_ROW = 100


class Salvaged(Struct, frozen=True):
    head: Head
    last: int  # the last entry that was readable
    lost: tuple[int, ...]
    struck: tuple[int, ...]
    unchecked: tuple[int, ...]  # readable, but the hash that they chain to is gone


def salvage(path: str, to: Location) -> Salvaged:
    if not os.path.isfile(path) or not os.path.getsize(path):
        raise StorageError(f"{path} is missing or empty.", "Try `restore BACKUP`.")
    most = os.path.getsize(path) // _SHORTEST_ROW
    with new_store(to, path) as store, _all_copies(path, most) as rows:
        last, lost, unchecked, corrections = 0, list[int](), [], []
        for entry, checked in _readable_entries(rows, most):
            lost += range(last + 1, entry.number)
            last = entry.number
            if not checked:
                unchecked.append(entry.number)
            if entry.correction:
                corrections.append(entry)
        if not last:
            raise StorageError(f"No entry in {path} is readable.", "Try `restore BACKUP`.")
        known = last
        while _has_a_copy(rows, known + 1):  # the last ones are there, but damaged
            lost.append(known := known + 1)
        head, at = Head(0, ""), ""
        copies = _added_lines(corrections)
        lost = [number for number in lost if number not in copies]
        mended = {entry.number: entry for entry in _mended_corrections(corrections, set(lost))}
        # The first pass found the gaps. Reading again saves holding every entry in memory.
        for entry, _ in _readable_entries(rows, most):
            for number in range(head.number + 1, entry.number):
                filler = copies.get(number) or _placeholder(number, at or entry.at)
                head = store.append(filler, head.hash)
            entry = mended.get(entry.number, entry)
            store.append_rows([(entry, row := seal(entry, head.hash))])
            head, at = Head(entry.number, row[HASH].decode()), entry.at
        for number in range(last + 1, known + 1):
            head = store.append(_placeholder(number, at), head.hash)
        if struck := _unplayable(store, known, min(lost, default=last)):
            note = "struck in salvage, for want of a lost entry"
            undo = Entry(known + 1, at, Undo(struck[0], True), note=note)
            head = store.append(
                replace(undo, correction=Correction(1, known + 1, struck)), head.hash
            )
        rebuild_snapshots(store)
    return Salvaged(head, last, tuple(lost), struck, tuple(unchecked))


def _added_lines(corrections: list[Entry]) -> dict[int, Entry]:
    """The lines that corrections added, by number. These copies can stand in for lost rows."""
    done = (entry.correction for entry in corrections if entry.correction)
    return {new.number: new for each in done for new in each.revised if new.number in each.added}


@contextmanager
def _all_copies(path: str, most: int) -> Iterator[sqlite3.Connection]:
    """Every copy of every row, sorted in a temporary database so that memory stays small."""
    rows = chain(_scan(path), _select(path, most))
    numbered = ((int(match[1]), row) for row in rows if (match := _START.match(row)))
    with closing(sqlite3.connect("")) as found:
        try:
            found.execute("CREATE TABLE copies (number, row)")
            found.executemany("INSERT INTO copies VALUES (?, ?)", numbered)
            found.execute("CREATE INDEX by_number ON copies (number)")
        except sqlite3.Error as error:
            cause = f"Salvage cannot work in the temporary folder: {error}."
            raise StorageError(cause, "Free some space there, or set TMPDIR.") from None
        yield found


def _readable_entries(found: sqlite3.Connection, most: int) -> Iterator[tuple[Entry, bool]]:
    """Each entry that decodes, with whether it was checked against the hash before it."""
    expected, stored, hashes = 1, {b""}, {b""}
    for number, copies in groupby(found.execute("SELECT * FROM copies ORDER BY 1"), itemgetter(0)):
        rows = sorted({row for _, row in copies})
        stored_before, before = (stored, hashes) if number == expected else ((), ())
        # A stored hash may itself be the damaged part, so the next entry may chain to either.
        expected, stored = number + 1, {row[HASH] for row in rows}
        hashes = stored | {
            sha256(previous + row[BODY]).hexdigest().encode()
            for row, previous in product(rows, stored_before)
        }
        entry = None
        for row, link in product(rows, before or [None]):
            try:
                entry = unseal(number, row, link)
            except Damaged:
                continue
            except NewerRelease:
                if before:  # its hash holds, so this is no damage
                    raise
        # A number that damage made up would otherwise open a vast gap.
        if entry and (before or number <= most or _has_a_copy(found, expected)):
            yield entry, bool(before)


def _has_a_copy(found: sqlite3.Connection, number: int) -> bool:
    return bool(found.execute("SELECT 1 FROM copies WHERE number = ?", [number]).fetchone())


def _scan(path: str) -> Iterator[bytes]:
    """Rows found in the file's raw bytes, for when SQLite's own structure is what is broken."""
    with open(path, "rb") as file:
        for offset in range(0, os.path.getsize(path), _CHUNK):
            file.seek(offset)
            # A row that is longer than a page is split, and only SQLite can follow it.
            data = file.read(_CHUNK + PAGE_SIZE)
            text = data.decode("latin-1")
            for match in _START.finditer(data):
                start, end = match.span()
                if start >= _CHUNK:
                    break
                # Failing that, the start of a row still gives the hash that checks the next one.
                with suppress(ValueError, RecursionError):
                    end = start + JSONDecoder().raw_decode(text[start : start + PAGE_SIZE])[1]
                yield data[start:end]


def _select(path: str, most: int) -> Iterator[bytes]:
    """Whatever SQLite can still reach, one row at a time."""
    unreadable = suppress(sqlite3.Error, UnicodeError)  # its messages quote the damage
    where = uri(path, "mode=ro&immutable=1")
    with unreadable, closing(sqlite3.connect(where, uri=True)) as damaged:
        damaged.execute("PRAGMA writable_schema = ON")  # lets a truncated file open
        sql = "SELECT CAST(state AS BLOB) FROM stored_events WHERE rowid = ?"
        for rowid in range(1, most):
            with unreadable:
                yield from (row for (row,) in damaged.execute(sql, (rowid,)) if row)


def _mended_corrections(entries: list[Entry], lost: set[int]) -> Iterator[Entry]:
    """The corrections, less their parts that depend on a lost entry or a lost correction."""
    corrections = [(entry, entry.correction) for entry in entries if entry.correction]
    comes_back = {number for _, done in corrections for number in done.restored}
    moves = {(move.entry, move.to) for _, done in corrections for move in done.moved}
    undone: set[int] = set()
    for entry, done in corrections:
        struck = tuple(
            number
            for number in done.struck
            if number not in lost
            or (number not in comes_back and done.reach <= number < done.settled)
        )
        restored = tuple(number for number in done.restored if number in undone)
        undone.update(struck)
        undone.difference_update(restored)
        revised = tuple(
            new
            for new in done.revised
            if not (new.inserted_at and new.number in lost)
            or (new.number, new.inserted_at) in moves
        )
        command = entry.command
        if isinstance(command, Undo | Redo) and not struck and not restored:
            command = Edit()  # what it restated still holds
        done = replace(done, struck=struck, restored=restored, revised=revised)
        yield replace(entry, command=command, correction=done)


def _placeholder(number: int, at: str) -> Entry:
    if number == 1:
        return Entry(1, at, Init("Salvaged"), (CampaignFounded("Salvaged", FORMAT),))
    note = lost_note(number)
    return Entry(number, at, note, (Noted(note.text),), lost=True)


def _unplayable(store: Store, known: int, first_lost: int) -> tuple[int, ...]:
    """The numbers of the entries that cannot be replayed without the lost ones."""
    state, unplayable = State(), []
    for entry in History(store, known).entries():
        trial = state.copy()
        with suppress(Refused, *MISFITS):
            advance(trial, entry)
            entry.sentence(trial.names)
            strangers = entry.cast() - {*trial.names, ENSEMBLE, STUDIO}
            # What the GM could overrule may stand, and so must the bounds of sessions and seasons.
            if entry.number > first_lost and not entry.command.is_boundary:
                play(state.copy(), replace(entry, override="salvage"))
            if not strangers and within_bounds(state, trial):
                state = trial
                continue
        unplayable.append(entry.number)
    return tuple(unplayable)

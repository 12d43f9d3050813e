"""Rescuing what is readable in a damaged campaign file into a new campaign.

Entries keep their numbers. A lost one becomes a note that says so, and whatever cannot be applied
without it is struck, where `redo` can reach it once the gap has been amended.
"""

import mmap
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct

from inkledger.decider import evolve
from inkledger.entries import Correction, Entry, Undo
from inkledger.errors import Damaged, NewerRelease, StorageError
from inkledger.history import MISFITS, History
from inkledger.lifetimes import State
from inkledger.rules.founding import FORMAT, CampaignFounded, Init
from inkledger.rules.journal import Note, Noted
from inkledger.storage import Location, new_store
from inkledger.storage.file import readable_rows
from inkledger.storage.seals import BODY, HASH, unseal
from inkledger.storage.store import Head, Store
from inkledger.tracks import within_bounds
from inkledger.verification import rebuild_snapshots

_START = re.compile(rb'\{"hash":".{64}","entry":\{"number":([0-9]{1,9}),"at"', re.DOTALL)
_PAGE = 4096  # a longer row is split across pages, where only SQLite can follow it


class Salvaged(Struct, frozen=True):
    head: Head
    kept: int
    lost: tuple[int, ...]
    struck: tuple[int, ...]


def salvage(path: str, to: Location) -> Salvaged:
    if not os.path.isfile(path) or not os.path.getsize(path):
        raise StorageError(f"{path} is missing or empty.", "Try `restore BACKUP`.")
    entries = _sound_entries(path)
    if not entries:
        raise StorageError(f"No entry in {path} is readable.", "Try `restore BACKUP`.")
    with new_store(to) as store:
        head, at = Head(0, ""), entries[min(entries)].at
        lost: list[int] = []
        for number in range(1, max(entries) + 1):
            entry = entries.get(number)
            if entry is None or _amends_the_lost(entry, lost):
                lost.append(number)
                entry = _placeholder(number, at)
            head, at = store.append(entry, head.hash), entry.at
        if struck := _misfits(store, head.number):
            done = Correction(1, head.number + 1, struck)
            note = "struck in salvage, for want of a lost entry"
            undo = Entry(head.number + 1, at, Undo(struck[0], True), note=note, correction=done)
            head = store.append(undo, head.hash)
        rebuild_snapshots(store)
    return Salvaged(head, max(entries) - len(lost), tuple(lost), struck)


def _sound_entries(path: str) -> dict[int, Entry]:
    rows: dict[int, bytes] = {}
    for row in (*_scan(path), *readable_rows(path)):
        if match := _START.match(row):
            rows[int(match[1])] = row
    entries, recomputed = {}, b""
    for number in sorted(rows):
        # The stored hash before it may be the damaged part; with no row before it, trust it.
        before = [rows[number - 1][HASH], recomputed] if number - 1 in rows else [None]
        for previous in [b""] if number == 1 else before:
            with suppress(Damaged, NewerRelease):
                entries[number] = unseal(number, rows[number], previous)
        link = (before[0] or b"") + rows[number][BODY]
        recomputed = sha256(link).hexdigest().encode()
    # A number that damage made up would otherwise open a vast gap.
    return {number: entry for number, entry in entries.items() if number <= os.path.getsize(path)}


def _scan(path: str) -> Iterator[bytes]:
    """Rows found in the file's raw bytes, for when SQLite's own structure is what is broken."""
    from json import JSONDecoder

    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start in [match.start() for match in _START.finditer(data)]:
            text = data[start : start + _PAGE].decode("latin-1")
            with suppress(ValueError):
                yield text[: JSONDecoder().raw_decode(text)[1]].encode("latin-1")


def _amends_the_lost(entry: Entry, lost: list[int]) -> bool:
    """A correction that builds on a lost correction or entry cannot be followed."""
    done = entry.correction
    return bool(done and lost and not set(lost).isdisjoint((*done.struck, *done.restored)))


def _placeholder(number: int, at: str) -> Entry:
    if number == 1:
        return Entry(1, at, Init("Salvaged"), (CampaignFounded("Salvaged", FORMAT),))
    text = f"Entry {number} was lost to damage"
    return Entry(number, at, Note(text), (Noted(text),), secret=True)


def _misfits(store: Store, known: int) -> tuple[int, ...]:
    state, misfits = State(), []
    for entry in History(store, known).entries():
        trial = state.copy()
        with suppress(*MISFITS):
            evolve(trial, entry.events, entry.number, entry.secret)
            entry.sentence(trial.names)
            if within_bounds(state, trial):
                state = trial
                continue
        misfits.append(entry.number)
    return tuple(misfits)

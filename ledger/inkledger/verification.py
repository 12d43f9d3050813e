"""Checking a campaign: every hash, continuity, and each snapshot against a replay."""

import re

import msgspec
from msgspec import Struct

from inkledger import snapshots
from inkledger.errors import Damaged, Refused, StorageError
from inkledger.history import History
from inkledger.lifetimes import State
from inkledger.storage.store import Head, Store

BLIND_SPOT = (
    "A chain cannot show that its last entries were cut off, or that it was rewritten whole."
    " To rule that out, check a head hash from an earlier recap or backup: `verify --head HASH`."
)


class Verdict(Struct, frozen=True):
    ok: bool
    entries: int
    head: str
    snapshots: int
    faults: tuple[str, ...]
    first_bad_entry: int | None = None
    head_found_at: int | None = None


def verify(store: Store, head_hash: str | None = None, upto: int | None = None) -> Verdict:
    wanted = (head_hash or "").strip().lower()
    if head_hash is not None and not re.fullmatch("[0-9a-f]{8,64}", wanted):
        raise Refused("Hashes", "a head hash is 8 to 64 hex digits", "Copy it from a recap.")
    # Read before the head, so that a writer's newer snapshot cannot look like a cut tail.
    try:
        latest = 0 if upto else store.latest_snapshot()
    except StorageError:  # the cache is gone or unreadable, which the next snapshot mends
        latest = 0
    head = Head(upto, store.hash_at(upto)) if upto else store.head()
    try:
        if not head.number:
            raise Damaged(1, "is missing")
        sound, faults = _replay(store, head.number)
    except Damaged as found:
        first = _first_damage(store, head.number) or found
        return Verdict(False, head.number, head.hash, 0, (f"{first} {first.hint}",), first.entry)
    if latest > head.number:
        faults.append(
            f"A snapshot knows of entry {latest}, so entries after {head.number} were cut off,"
            " or that snapshot is damaged. Compare with a backup."
        )
    found_at = store.with_hash(wanted) if wanted else None
    if wanted and not found_at:
        faults.append(
            f"No entry has the hash {wanted}: the history was cut short or rewritten since,"
            " or that hash is another campaign's."
        )
    return Verdict(not faults, head.number, head.hash, sound, tuple(faults), None, found_at)


def _replay(store: Store, known: int) -> tuple[int, list[str]]:
    sound, bad, state = 0, [], State()
    for position in History(store, known).replay(0, state):
        data = snapshots.find(store, position, known)
        if data is None:
            continue
        if data == msgspec.json.encode(state) or snapshots.unpack(data) == state:
            sound += 1
        else:
            bad.append(position)
    if not bad:
        return sound, []
    more = f" (and {len(bad) - 1} more)" if bad[1:] else ""
    fault = f"The snapshot at entry {bad[0]}{more} is damaged; the entries themselves are sound."
    return sound, [fault + " `verify --repair` rebuilds snapshots."]


def _first_damage(store: Store, known: int) -> Damaged | None:
    """A replay reads corrections ahead of time, so the fault that it met may not be the first."""
    try:
        for _ in store.entries(0, known):
            pass
    except Damaged as damage:
        return damage
    return None


def rebuild_snapshots(store: Store) -> None:
    """Call it while holding the write lock."""
    store.drop_snapshots()
    head, state = store.head(), State()
    for position in History(store, head.number).replay(0, state):
        snapshots.save(store, position, head, snapshots.pack(state))

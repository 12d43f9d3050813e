"""What two copies of a campaign share, and how each numbers it.

Copies number their entries apart once they fork. So an entry is known by its origin: the hash
that it had where it was first written.
"""

from bisect import bisect
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from inkledger.core.fields import Cast, Reference, in_order, kinds
from inkledger.corrections.plans import RULE
from inkledger.corrections.standing import standings
from inkledger.entries import Entry, Merge, lost_note
from inkledger.errors import Refused
from inkledger.history.in_force import History
from inkledger.rules.founding import SetTrack

_ORIGIN = 20  # hex digits of a hash


def fork_of(ours: History, theirs: History, name: str) -> int:
    """The last entry that both have, byte for byte."""
    numbers = range(1, min(ours.known, theirs.known) + 1)
    fork = bisect(numbers, False, key=lambda n: ours.store.hash_at(n) != theirs.store.hash_at(n))
    if not fork:
        hint = "`merge` joins copies of one campaign. `insert --file` brings in a script."
        raise Refused(RULE, f"{name} is a different campaign", hint)
    firsts = [history.stored(fork + 1) for history in (ours, theirs) if fork + 1 in numbers]
    if any(entry.command == lost_note(entry.number) for entry in firsts):
        cause = f"one copy was salvaged, so their entries after {fork} cannot be matched"
        raise Refused(RULE, cause, "Take what is missing from `edit --print` to `insert --file`.")
    return fork


class Copy:
    """What one copy has written since the fork."""

    def __init__(self, history: History, fork: int) -> None:
        self.history = history
        rows = list(history.store.entries(fork, history.known))
        # The first position at which it can differ from the history at the fork.
        self.reach = min([fork + 1, *(row.correction.reach for row in rows if row.correction)])
        merges = {row.number: row.command for row in rows if isinstance(row.command, Merge)}
        found = standings(history, merges)
        self.merges = {number: merge for number, merge in merges.items() if found[number].current}
        undone = (each.original.correction for each in found.values() if not each.current)
        brought = standings(history, (n for done in undone if done for n in done.added))
        taken_back = {number for number, each in brought.items() if not each.current}
        self.matched = {o: number for merge in self.merges.values() for o, number in merge.twins}
        self.by_origin, self.origins = {**self.matched}, dict[int, str]()
        for row in reversed(rows):
            if row.number not in taken_back:
                # Redoing a merge that was made again brings an entry twice. One keeps the origin.
                origin = None if row.origin in self.by_origin else row.origin
                origin = origin or history.store.hash_at(row.number)[:_ORIGIN]
                self.by_origin[origin], self.origins[row.number] = row.number, origin

    def last_merge_of(self, other: "Copy") -> tuple[int, int]:
        """The entry that merged the other copy in, and how far that one had got; else zeros."""
        for number, merge in reversed(self.merges.items()):
            if merge.head and other.history.store.hash_at(merge.head[0]) == merge.head[1]:
                return number, merge.head[0]
        return 0, 0


class Numbering(dict[int, int]):
    """Our number for each of the other copy's entries, or 0 for one that we lack."""

    def __init__(self, ours: Copy, theirs: Copy, fork: int) -> None:
        here = ours.by_origin
        super().__init__((n, here[o]) for o, n in theirs.by_origin.items() if o in here)
        self.fork = fork

    def __missing__(self, number: int) -> int:
        return number if number <= self.fork else 0

    def renumbered(self, entry: Entry) -> Entry:
        """An entry of theirs with our numbers in its command and tags, and with no events."""
        command, changes = entry.command, dict[str, Any]()
        for name, kind in kinds(type(command)).items():
            if isinstance(kind, Cast | Reference) and (value := getattr(command, name)):
                is_several = isinstance(value, tuple)
                changes[name] = tuple(map(self._ours, value)) if is_several else self._ours(value)
        if isinstance(command, SetTrack) and command.key:
            changes["key"] = " ".join(map(self._ours, command.key.split(" ", 1)))
        threads = in_order({*map(self._ours, entry.threads)} - {"id:0"})
        command = replace(command, **changes)
        return replace(
            entry, number=self[entry.number], command=command, threads=threads, events=()
        )

    def _ours(self, value: Any) -> Any:
        if isinstance(value, int):
            return self[value]
        return f"id:{self[int(value[3:])]}" if value.startswith("id:") else value


def last_agreed(ours: Copy, theirs: Copy, numbering: Numbering, after: int) -> Iterator[Entry]:
    """The entries in force when one copy last had all of the other, by our numbers and in order."""
    we_merged, we_saw = ours.last_merge_of(theirs)
    they_merged, they_saw = theirs.last_merge_of(ours)
    if they_merged > we_saw and they_saw >= we_merged:
        return History(ours.history.store, they_saw).entries(after)
    if we_saw <= numbering.fork:
        return History(ours.history.store, numbering.fork).entries(after)
    return map(numbering.renumbered, History(theirs.history.store, we_saw).entries(after))

"""The stored verdicts of one history, and the players' state that they add up to at any point."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

import msgspec

from inkledger.core.lifetimes import State
from inkledger.entries import Cause, Entry, Verdict, Withheld
from inkledger.history import snapshots
from inkledger.history.in_force import MISFITS, History, misfit
from inkledger.secrecy.knowledge import Knowledge, SecretName, step, without_the_table
from inkledger.storage.store import Store

PUBLIC = Verdict()
MARKED = "marked secret"


def stored_verdicts(store: Store) -> Mapping[int, Verdict] | None:
    """Returns the verdicts of the entries from before format 3, or None if none are stored yet."""
    number = store.holder_of_verdicts()
    return next(store.some([number])).verdicts if number else None


def former_names(history: History) -> dict[str, SecretName]:
    """Returns the secret names that corrections have taken away. They still hide new words."""
    found: dict[str, SecretName] = {}
    for entry in history.store.some(history.store.with_names(history.known, corrections=True)):
        assert entry.correction is not None
        taken = entry.correction.former_secrets.items()
        found |= {name: SecretName(sources[0], True) for name, sources in taken}
    return found


class Verdicts:
    """`older` has the verdicts of entries that were written without one.

    Unless those are stored, a snapshot has no players' state that agrees with them.
    """

    def __init__(self, history: History, older: Mapping[int, Verdict], *, is_stored: bool) -> None:
        self.history, self.older, self.is_stored = history, older, is_stored
        self.new: dict[int, Verdict] = {}  # given just now, and not stored yet
        self.checkpoints: dict[int, Knowledge | None] = {}  # likewise, by position
        self._in_force: dict[int, Entry | None] = {}
        self._out: tuple[object, frozenset[int]] = None, frozenset()

    def of(self, entry: Entry) -> Verdict:
        found = self.new.get(entry.number) or entry.verdict or self.older.get(entry.number, PUBLIC)
        if entry.secret and not found.causes:  # a correction, or a version that was never judged
            return Verdict((Cause("marked", (entry.number,)),))
        return found

    def record(self, entry: Entry, verdict: Verdict) -> None:
        """Gives an entry a new verdict, which is not stored yet."""
        self.new[entry.number] = verdict
        if "withheld" in vars(self):
            for words in verdict.withheld:
                if words not in (own := self.withheld.setdefault(words.entry, [])):
                    own.append(words)
        elif verdict.withheld:
            vars(self).pop("naming", None)  # which `withheld` will be made from

    def in_force(self, numbers: Iterable[int]) -> list[Entry]:
        """Returns those of the entries that are in force, in the order of play."""
        wanted = set(numbers) - {0}  # which stands for one that only another copy had
        if unread := wanted - self._in_force.keys():
            self._in_force |= dict.fromkeys(unread)
            self._in_force |= {each.number: each for each in self.history.in_force(sorted(unread))}
        return sorted(filter(None, map(self._in_force.get, wanted)), key=lambda e: e.position)

    def entry(self, number: int) -> Entry | None:
        return self._in_force.get(number) or next(iter(self.in_force([number])), None)

    def out(self, public: State) -> frozenset[int]:
        """Returns the hidden entries that reveals had brought out when the players knew that."""
        if public.revealed is not self._out[0]:
            reveals = self.in_force(public.revealed.values())
            found = frozenset(told.entry for each in reveals for told in self.of(each).out)
            self._out = public.revealed, found
        return self._out[1]

    @cached_property
    def naming(self) -> list[Entry]:
        """The entries in force that bring in a secret name or withhold words, found by index."""
        history = self.history
        numbers = {n for n, verdict in {**self.older, **self.new}.items() if verdict.is_indexed}
        rows = history.store.some(history.store.with_names(history.known))
        for row in (*rows, *filter(None, [history.pending])):
            versions = row.correction.revised if row.correction else (row,)
            numbers.update(new.number for new in versions if new.verdict and new.verdict.is_indexed)
        return self.in_force(number for number in numbers if number <= history.newest)

    @cached_property
    def withheld(self) -> dict[int, list[Withheld]]:
        """By the entry whose words they are."""
        found: dict[int, list[Withheld]] = {}
        for entry in self.naming:
            for words in self.of(entry).withheld:
                found.setdefault(words.entry, []).append(words)
        return found

    def stored_knowledge(self, position: int) -> bytes | None:
        """Returns the players' state as JSON, if a checkpoint or a snapshot there has it."""
        if position in self.checkpoints:
            return as_json(self.checkpoints[position])
        packed = self.history.players_snapshot(position) if self.is_stored else None
        return snapshots.inflate(packed) if packed else None

    def checkpoint(self, position: int) -> tuple[int, State, Knowledge | None]:
        """Returns the latest position up to that one at which both states are at hand."""
        while (found := self.history.checkpoint(position))[0]:
            at, s = found
            if at in self.checkpoints:
                known = self.checkpoints[at]
                return at, s, known and known.copy()
            try:
                return at, s, _decoder().decode(self.stored_knowledge(at) or b"")
            except msgspec.DecodeError:
                position = at - 1
        return 0, State(), None

    def remember(self, position: int, s: State, known: Knowledge | None) -> None:
        self.history.remember(position, s)
        self.checkpoints[position] = known and known.copy()

    def replay(
        self, start: int, s: State, known: Knowledge | None
    ) -> Iterator[tuple[int, Knowledge | None]]:
        """Takes both states on from `start`, in place. Yields at each snapshot, then at 0."""
        for item in snapshots.with_positions(self.history.entries(start), start, self.history.last):
            if isinstance(item, int):
                yield item, known
                continue
            try:
                known = step(s, known, item, self.of(item))
            except MISFITS:
                raise misfit(item) from None
        yield 0, known


def as_json(known: Knowledge | None) -> bytes:
    return msgspec.json.encode(without_the_table(known))


def packed(s: State, known: Knowledge | None) -> bytes:
    """Returns a snapshot of both states."""
    return snapshots.pack(s) + snapshots.deflate(as_json(known))


@cache
def _decoder() -> "msgspec.json.Decoder[Knowledge | None]":
    return msgspec.json.Decoder(Knowledge | None)

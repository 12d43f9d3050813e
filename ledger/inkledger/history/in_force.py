"""The history in force: the stored entries with their corrections resolved. Views fold this."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from operator import attrgetter

from inkledger.core.decider import Command, evolve
from inkledger.core.lifetimes import State
from inkledger.entries import Entry, Insert, Position, lost_note
from inkledger.errors import Damaged, Refused
from inkledger.history import snapshots
from inkledger.history.moments import Moment
from inkledger.storage.seals import LOST, Span
from inkledger.storage.store import Head, Store

# What arithmetic raises on events that cannot follow the ones before them.
MISFITS = (LookupError, AttributeError, TypeError)
_NEAR = 16  # positions
_CLOCK = ("stage", "season", "session", "scene")


class _Spans:
    """Which corrections touch which positions. It is read from the end, only as far as asked."""

    def __init__(self, store: Store, known: int) -> None:
        self.store, self.known, self.read_to = store, known, known + 1
        self.blocks: dict[int, list[Span]] = {}

    def over(self, first: int, last: int) -> list[int]:
        size = snapshots.EVERY
        if first < self.read_to:
            for span in self.store.spans(first, self.read_to):
                if span.number <= self.known:
                    for block in range(max(0, span.reach) // size, span.settled // size + 1):
                        self.blocks.setdefault(block, []).append(span)
            self.read_to = first
        near = (
            s
            for block in range(first // size, last // size + 1)
            for s in self.blocks.get(block, ())
        )
        return sorted({s.number for s in near if s.reach <= last and s.settled > first})


class History:
    """The campaign as it was known at entry `known`, up to the position `stop` if there is one."""

    def __init__(
        self, store: Store, known: int, stop: Position | None = None, state: State | None = None
    ) -> None:
        self.store = store
        self.known = known
        self.stop = stop
        self.last = stop[0] if stop else known
        self._spans = _Spans(store, known)
        self._corrections: dict[int, Entry] = {}
        self._state = state
        self._checkpoints: dict[int, State | None] = {}
        self.pending: Entry | None = None  # a correction that is not stored yet
        self._packed: Mapping[int, bytes] = {}
        self._stored_snapshots: dict[int, bytes | None] = {}
        self._tail: dict[int, list[Entry]] = {}  # the entries after the last snapshot, once read

    def under(self, correction: Entry, state: State, packed: Mapping[int, bytes]) -> "History":
        """As it would be with a correction that is not stored yet, nor are its snapshots."""
        corrected = History(self.store, self.known, self.stop, state)
        corrected._corrections, corrected._spans = self._corrections, self._spans
        corrected._stored_snapshots = self._stored_snapshots
        corrected.pending, corrected._packed = correction, packed
        return corrected

    def until(self, stop: Position | None, state: State | None = None) -> "History":
        shorter = History(self.store, self.known, stop, state)
        shorter._corrections, shorter._checkpoints = self._corrections, self._checkpoints
        shorter._spans, shorter.pending, shorter._packed = self._spans, self.pending, self._packed
        shorter._stored_snapshots, shorter._tail = self._stored_snapshots, self._tail
        return shorter

    @property
    def head_hash(self) -> str:
        return self.store.hash_at(self.known)

    @property
    def newest(self) -> int:
        """The highest number that an entry has, counting a pending correction."""
        return self.pending.number if self.pending else self.known

    def stored(self, number: int) -> Entry:
        """An entry as it was written, whatever became of it."""
        return next(self.some([number]))

    def some(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for number in numbers:
            if not 1 <= number <= self.known:
                cause = f"there is no entry {number}; they run from 1 to {self.known}"
                raise Refused("Entries", cause, "`log` lists them.")
        return self.store.some(numbers)

    def corrections(self, first: int, last: int) -> list[Entry]:
        """The corrections that touch those positions, oldest first."""
        return self._corrections_over([(first, last)])

    def _corrections_over(self, runs: Sequence[tuple[int, int]]) -> list[Entry]:
        numbers = sorted({number for run in runs for number in self._spans.over(*run)})
        pending = [entry for run in runs for entry in self._pending_over(*run)]
        return [*self._read(numbers), *pending[:1]]

    def _read(self, corrections: Sequence[int]) -> list[Entry]:
        unread = [number for number in corrections if number not in self._corrections]
        self._corrections.update((entry.number, entry) for entry in self.store.some(unread))
        return [self._corrections[number] for number in corrections]

    def _pending_over(self, first: int, last: int) -> list[Entry]:
        entry = self.pending
        done = entry.correction if entry else None
        return [entry] if entry and done and done.reach <= last and done.settled > first else []

    def revisions(self, first: int, last: int) -> dict[int, Entry | None]:
        """What now stands for each corrected entry at those positions; None if it is struck."""
        return _revisions(self.corrections(first, last))

    def corrections_to(self, originals: Sequence[Entry]) -> list[Entry]:
        """Those that touch any place where these entries have ever stood."""
        numbers, roots = {entry.number for entry in originals}, set(map(root, originals))
        looked_at, corrections = set[int](), []
        while looked_at != roots:
            looked_at = set(roots)
            corrections = self._corrections_over(_runs(roots))
            moves = (move for c in corrections if c.correction for move in c.correction.moved)
            roots.update(move.to[0] for move in moves if move.entry in numbers)
        return corrections

    def in_force(self, numbers: Sequence[int]) -> list[Entry]:
        """Those entries as they now stand, in the order of play, without any that are struck."""
        stored = list(self.store.some([number for number in numbers if number <= self.known]))
        corrections = self.corrections_to(list(map(original_of, stored)))
        revised = _revisions([*corrections, *self._pending_over(1, self.last)])
        untouched = (entry for entry in stored if entry.number not in revised)
        found = [entry for entry in untouched if not entry.correction and not entry.inserted_at]
        return _in_order([*found, *filter(None, map(revised.get, numbers))])

    def last_version(self, number: int) -> Entry:
        """Returns an entry as it stands or, if it is struck, as it last stood."""
        original = original_of(self.stored(number))
        done = (by.correction for by in self.corrections_to([original]))
        versions = [new for each in done if each for new in each.revised if new.number == number]
        return versions[-1] if versions else original

    def entries(self, after: int = 0, upto: int | None = None) -> Iterator[Entry]:
        """The entries in force, in the order of play."""
        upto = self.last if upto is None else min(upto, self.last)
        entries = self._entries(after, upto)
        if upto == self.known and upto - after <= snapshots.EVERY:  # a write replays these twice
            if after not in self._tail:
                self._tail[after] = list(entries)
            entries = iter(self._tail[after])
        stop = self.stop
        return takewhile(lambda entry: entry.position <= stop, entries) if stop else entries

    def _entries(self, after: int, upto: int) -> Iterator[Entry]:
        # A window at a time, so that reading one season costs only that season's corrections.
        width = 2048
        while after < upto:
            last = min(upto, after + width)
            revised = self.revisions(after + 1, last)
            inserted: dict[int, list[Entry]] = {}
            for new in _in_order(e for e in revised.values() if e and e.inserted_at):
                inserted.setdefault(new.inserted_at[0], []).append(new)
            touched = {*revised, *inserted}
            for entry in self.store.entries(after, last):
                number = entry.number
                if number not in touched:
                    if entry.correction is None and not entry.inserted_at:
                        yield entry
                    continue
                standing = revised.get(number, entry)
                if standing and standing.correction is None and not standing.inserted_at:
                    yield standing
                yield from inserted.get(number, ())
            after, width = last, width * 4

    def between(self, first: Position, last: Position) -> Iterator[Entry]:
        """The entries in force from one position to another, both included."""
        return (e for e in self.entries(first[0] - 1, last[0]) if first <= e.position <= last)

    def before(self, position: Position) -> Entry | None:
        """The entry in force that comes just before a position."""
        low, found = position[0], None
        while found is None and low > 0:
            low = max(0, low - 2 * (position[0] - low) - 2)
            earlier = (e for e in self.entries(low, position[0]) if e.position < position)
            found = max(earlier, key=lambda entry: entry.position, default=None)
        return found

    def of_kind(self, *kinds: type[Command], written_after: int = 0) -> list[Entry]:
        """Every entry in force with such a command, found by index and not by replay."""
        tags = [kind.__name__ for kind in kinds]
        numbers = {n for tag in tags for n in self.store.numbers_of(tag, self.known)}
        numbers = {number for number in numbers if number > written_after}
        bringing = self._read(self.store.corrections_holding(tags, written_after, self.known))
        numbers.update(
            new.number
            for by in (*bringing, *self._pending_over(1, self.last))
            if by.correction
            for new in by.correction.revised
            if type(new.command) in kinds
        )
        found = (e for e in self.in_force(sorted(numbers)) if type(e.command) in kinds)
        return [e for e in found if not self.stop or e.position <= self.stop]

    def lost(self) -> list[int]:
        """Returns the entries that were lost to damage, and are not yet retyped or undone."""
        standing = self.in_force(self.store.numbers_of(LOST, self.known))
        return [entry.number for entry in standing if entry.command == lost_note(entry.number)]

    def snapshot(self, position: int) -> bytes | None:
        """The state's JSON. None if there is no current snapshot; empty if it is damaged."""
        packed = self.packed_snapshot(position)
        return packed and snapshots.inflate(packed)

    def packed_snapshot(self, position: int) -> bytes | None:
        if self._pending_over(position, position):
            return self._packed.get(position)
        return self._stored_snapshot(position)

    def players_snapshot(self, position: int) -> bytes | None:
        """Returns the players' packed state there, as it is without any pending correction."""
        packed = self._stored_snapshot(position)
        return packed and snapshots.parts(packed)[1]

    def _stored_snapshot(self, position: int) -> bytes | None:
        if position not in self._stored_snapshots:
            corrected_by = max(self._spans.over(position, position), default=0)
            found = snapshots.find(self.store, position, self.known, corrected_by)
            self._stored_snapshots[position] = found
        return self._stored_snapshots[position]

    def remember(self, position: int, state: State) -> None:
        """Lets later replays start from a state that no snapshot has."""
        self._checkpoints[position] = state.copy()

    def save_snapshot(self, position: int, packed: bytes) -> None:
        """One that was lacking, dated as early as it holds, so that `--at ENTRY` can use it too."""
        made = max([position, *self._spans.over(position, position)])
        snapshots.save(self.store, position, Head(made, self.store.hash_at(made)), packed)

    def checkpoint(self, position: int) -> tuple[int, State]:
        """The latest sound snapshot at or before the position."""
        # A snapshot includes what was inserted after its entry, which `stop` may leave out.
        position = min(position, self.last - bool(self.stop))
        for at in range(position - position % snapshots.EVERY, 0, -snapshots.EVERY):
            if at not in self._checkpoints:
                data = self.snapshot(at)
                self._checkpoints[at] = snapshots.unpack(data) if data else None
            if state := self._checkpoints[at]:
                return at, state.copy()
        return 0, State()

    def replay(self, start: int, state: State) -> Iterator[int]:
        """Bring `state` from `start` to the end, pausing wherever a snapshot is due."""
        for item in snapshots.with_positions(self.entries(start), start, self.last):
            if isinstance(item, int):
                yield item
                continue
            try:
                evolve(state, item.events, item.number)
            except MISFITS:
                raise misfit(item) from None

    @property
    def state(self) -> State:
        """The state at the end of this history."""
        if self._state is None:
            start, state = self.checkpoint(self.last)
            for _ in self.replay(start, state):
                pass
            self._state = state
        return self._state

    def moments(self, position: int = 0, watching: Sequence[str] = ()) -> Iterator[Moment]:
        """Every moment from the snapshot at or before `position`.

        With `watching`, only those that change one of these fields of the state, or the clock.
        That spares most of the copying, and `before` is then true of those fields alone.
        """
        start, before = self.checkpoint(position)
        watch = attrgetter(*watching, *_CLOCK) if watching else None
        state, seen = before.copy(), watch and watch(before)
        for entry in self.entries(start):
            try:
                evolve(state, entry.events, entry.number)
            except MISFITS:
                raise misfit(entry) from None
            if watch is None or seen != (seen := watch(state)):
                yield Moment(entry, before, before := state.copy())

    def moment(self, position: Position) -> Moment | None:
        """The moment at exactly that position, if an entry in force stands there."""
        for moment in self.moments(position[0] - 1):
            if moment.entry.position >= position:
                return moment if moment.entry.position == position else None
        return None

    def moments_of(self, entries: Iterable[Entry]) -> Iterator[Moment]:
        """Yields their moments, given them in the order of play. Neighbours share one replay."""
        moments: Iterator[Moment] = iter(())
        reached = -snapshots.EVERY
        for entry in entries:
            if entry.position[0] - reached >= snapshots.EVERY:
                moments = self.moments(entry.position[0] - 1)
            reached = entry.position[0]
            yield next(moment for moment in moments if moment.entry.position >= entry.position)

    def seek(self, reached: Callable[[State], bool]) -> int:
        """A position shortly before `reached` first holds. Once true, it must stay true."""
        low, high = 0, self.last // snapshots.EVERY
        while low < high:
            middle = (low + high + 1) // 2
            if reached(self.checkpoint(middle * snapshots.EVERY)[1]):
                high = middle - 1
            else:
                low = middle
        return low * snapshots.EVERY

    def approaching(
        self, season: int, session: int | None = None, watching: Sequence[str] = ()
    ) -> Iterator[Moment]:
        """Every moment from shortly before a season or session."""
        first = (season, session or 0)
        return self.moments(self.seek(lambda s: (s.season, s.session) >= first), watching)

    def during(
        self, season: int, session: int | None = None, watching: Sequence[str] = ()
    ) -> Iterator[Moment]:
        """A season with its Hiatus, or a session with what came before the next."""
        first = (season, session or 0)
        for moment in self.approaching(season, session, watching):
            now = (moment.after.season, 0 if session is None else moment.after.session)
            if now > first:
                return
            if now == first:
                yield moment


def misfit(entry: Entry) -> Damaged:
    return Damaged(entry.number, "does not fit the entries before it")


def _runs(positions: Iterable[int]) -> list[tuple[int, int]]:
    """Neighbours are looked up together."""
    runs: list[tuple[int, int]] = []
    for at in sorted(positions):
        is_near = runs and at - runs[-1][1] < _NEAR
        runs.append((runs.pop()[0] if is_near else at, at))
    return runs


def _in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.position)


def original_of(stored: Entry) -> Entry:
    """The entry as first written: for an insert, the line that it put in."""
    if stored.correction and isinstance(stored.command, Insert):
        return next(entry for entry in stored.correction.revised if entry.number == stored.number)
    return stored


def root(entry: Entry) -> int:
    """The position at which to look for what has become of it."""
    return entry.correction.reach if entry.correction else entry.position[0]


def _revisions(corrections: Iterable[Entry]) -> dict[int, Entry | None]:
    revised: dict[int, Entry | None] = {}
    for entry in corrections:
        assert entry.correction is not None
        revised.update(dict.fromkeys(entry.correction.struck))
        revised.update({new.number: new for new in entry.correction.revised})
    return revised

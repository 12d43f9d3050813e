"""One campaign's chain of entries and its snapshots, whatever the database."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar, NamedTuple, cast
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.persistence import AggregateRecorder, Mapper, PersistenceError, StoredEvent
from eventsourcing.utils import Environment, EnvType

from inkledger.entries import Entry
from inkledger.errors import Damaged, StorageError
from inkledger.storage.seals import CORRECTION, HASH, EntryMapper, Link, hash_of, topic_of, unseal

PAGE = 1000
POSITIONS = 2**32  # a campaign's id ends in this many free ids, one for each snapshot position


class Head(NamedTuple):
    number: int
    hash: str


class Store(Application[UUID]):
    """The library's recorders write; reads use plain rows, which replay several times faster."""

    name = "Inkledger"
    entries_table: ClassVar[str]
    snapshots_table: ClassVar[str]
    row_bytes: ClassVar[str] = "state"
    faults: ClassVar[tuple[type[Exception], ...]] = (PersistenceError,)
    path: str | None = None
    on_page: Callable[[int], None] | None = None  # told how far a long read has got

    def __init__(self, label: str, campaign: UUID, settings: dict[str, str]) -> None:
        self.label = label
        self.campaign = campaign
        super().__init__({"IS_SNAPSHOTTING_ENABLED": "y", "CREATE_TABLE": "n", **settings})
        assert self.snapshots is not None
        self.snapshot_recorder: AggregateRecorder = self.snapshots.recorder

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Leaves out os.environ, where a stray variable would redirect or encrypt writes."""
        return Environment(name, dict(env or {}))

    def construct_mapper(self) -> Mapper[UUID]:
        return EntryMapper(self.construct_transcoder())

    def writing(self) -> AbstractContextManager[None]:
        """One transaction that holds the campaign's write lock from its start."""
        raise NotImplementedError

    def run(self, sql: str, values: dict[str, Any]) -> Sequence[Any]:
        raise NotImplementedError

    def explain(self, error: BaseException) -> StorageError:
        raise NotImplementedError

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except self.faults as error:
            raise self.explain(error) from None

    def _select(self, columns: str, where: str, **values: Any) -> Sequence[Any]:
        sql = f"SELECT {columns} FROM {self.entries_table} WHERE originator_id = :id {where}"
        with self.plain_errors():
            return self.run(sql, {"id": self.campaign.hex, **values})

    # Entries

    def head(self) -> Head:
        columns = f"originator_version, substr({self.row_bytes}, {HASH.start + 1}, 64)"
        for number, digest in self._select(columns, "ORDER BY originator_version DESC LIMIT 1"):
            if type(number) is not int:
                raise Damaged(1, "is in a table whose numbering is broken")
            return Head(number, (digest or b"").decode(errors="replace"))
        return Head(0, "")

    def append(self, entry: Entry, previous: str) -> Head:
        link = Link(self.campaign, entry.number, entry, hash_of(previous, entry))
        with self.plain_errors():
            self.events.put([cast(Any, link)])
        return Head(entry.number, link.hash)

    def append_rows(self, rows: Iterable[tuple[Entry, bytes]]) -> None:
        """Copy in entries that are sealed already."""
        stored = [StoredEvent(self.campaign, e.number, topic_of(e), row) for e, row in rows]
        with self.plain_errors():
            self.recorder.insert_events(stored)

    def rows(self, after: int, upto: int) -> Iterator[Sequence[tuple[int, str, bytes]]]:
        """Pages of stored rows. No lock is held between pages, so a slow reader blocks nobody."""
        for low in range(after, upto, PAGE):
            if self.on_page and upto - after > PAGE:
                self.on_page(low)
            yield self._select(
                f"originator_version, topic, coalesce({self.row_bytes}, :none)",
                "AND originator_version > :low AND originator_version <= :high ORDER BY 1",
                low=low,
                high=min(upto, low + PAGE),
                none=b"",
            )

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        """Entries as they were written, each checked against the chain."""
        if after >= upto:
            return
        expected, previous = max(1, after), b""
        for page in self.rows(expected - 1, upto):
            for number, topic, row in page:
                if number != expected:
                    raise Damaged(expected, "is missing")
                if number > after:
                    entry = unseal(number, row, previous)
                    if topic != topic_of(entry):
                        raise Damaged(number, "is filed under the wrong topic")
                    yield entry
                expected, previous = number + 1, row[HASH]
        if expected <= upto:
            raise Damaged(expected, "is missing")

    def some(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for start in range(0, len(numbers), PAGE):
            wanted = numbers[start : start + PAGE]
            rows = self._rows_at({*wanted, *(number - 1 for number in wanted)})
            for number in wanted:
                if number not in rows or (number > 1 and number - 1 not in rows):
                    raise Damaged(number - (number in rows), "is missing")
                yield unseal(number, rows[number], rows.get(number - 1, b"")[HASH])

    def _rows_at(self, numbers: Iterable[int]) -> dict[int, bytes]:
        where = f"AND originator_version IN ({','.join(str(int(n)) for n in numbers)})"
        found = self._select(f"originator_version, {self.row_bytes}", where)
        return {number: row or b"" for number, row in found}

    def hash_at(self, number: int) -> str:
        return self._rows_at([number]).get(number, b"")[HASH].decode(errors="replace")

    def with_hash(self, prefix: str) -> int | None:
        where = f"AND substr({self.row_bytes}, {HASH.start + 1}, {len(prefix)}) = :prefix"
        found = self._select("originator_version", where, prefix=prefix.encode())
        return int(found[0][0]) if found else None

    def numbers_of(self, topic: str, upto: int) -> list[int]:
        found = self._select("originator_version", "AND topic = :topic", topic=topic)
        return sorted(number for (number,) in found if number <= upto)

    def corrections_over(self, first: int, last: int, known: int) -> list[int]:
        """The corrections up to `known` whose span meets the positions `first` to `last`."""
        found = self._select(
            "originator_version",
            f"AND topic BETWEEN :low AND :high AND substr(topic, {len(CORRECTION) + 13}) <= :last",
            low=f"{CORRECTION} {first + 1:010}",
            high=f"{CORRECTION} 9999999999",
            last=f"{last:010}",
        )
        return sorted(number for (number,) in found if number <= known)

    def corrections_before(self, number: int, limit: int) -> list[int]:
        where = (
            "AND originator_version < :n AND substr(topic, 1, 10) = :tag ORDER BY 1 DESC LIMIT :m"
        )
        found = self._select("originator_version", where, n=number, tag=CORRECTION, m=limit)
        return [number for (number,) in found]

    # Snapshots. Each position has a stream of its own, whose versions are the entry as of which
    # the snapshot was made. A correction therefore adds snapshots, and replaces none.

    def _stream(self, position: int) -> UUID:
        return UUID(int=self.campaign.int + position)

    def snapshot(self, position: int, known: int) -> StoredEvent | None:
        with self.plain_errors():
            found = self.snapshot_recorder.select_events(
                self._stream(position), lte=known, desc=True, limit=1
            )
        return found[0] if found else None

    def save_snapshot(self, position: int, known: int, topic: str, data: bytes, keep: int) -> None:
        """Also drops this position's versions after `keep`, which nothing will read again."""
        stream = self._stream(position)
        sql = f"DELETE FROM {self.snapshots_table} WHERE originator_id = :id"
        with self.plain_errors():
            values = {"id": stream.hex, "keep": min(keep, known - 1)}
            self.run(sql + " AND originator_version > :keep", values)
            self.snapshot_recorder.insert_events([StoredEvent(stream, known, topic, data)])

    def _all_snapshots(self, verb: str) -> Sequence[Any]:
        sql = f"{verb} FROM {self.snapshots_table} WHERE originator_id BETWEEN :low AND :high"
        with self.plain_errors():
            return self.run(
                sql, {"low": self.campaign.hex, "high": self._stream(POSITIONS - 1).hex}
            )

    def latest_snapshot(self) -> int:
        found = self._all_snapshots("SELECT max(originator_version)")[0][0]
        return found if type(found) is int else 0

    def drop_snapshots(self) -> None:
        self._all_snapshots("DELETE")

    def topic_index(self) -> str:
        columns = "originator_id, topic, originator_version"
        return f"CREATE INDEX IF NOT EXISTS entries_by_topic ON {self.entries_table} ({columns})"

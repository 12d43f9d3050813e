"""A campaign in one SQLite file.

It uses a rollback journal, not the library's write-ahead log. The file alone then holds every
entry whenever no write is under way, so a plain copy is whole, and reading leaves nothing behind.
"""

import errno
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, cast
from uuid import UUID

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore, SQLiteFactory
from eventsourcing.utils import Environment

from inkledger.errors import NewerRelease, Refused, StorageError
from inkledger.rules.founding import FORMAT
from inkledger.storage.store import Store

APPLICATION_ID = 0x496E6B4C  # "InkL"
PATIENCE = 5  # seconds to wait for a lock while nothing is being written
_RESCUE = "Bring back a backup with `restore`, or keep what is readable with `salvage`."


def uri(path: str, options: str) -> str:
    """Escaped, since `?`, `#`, `%` or `:memory:` in a path would open some other file."""
    whole = os.path.abspath(path).replace(os.sep, "/").lstrip("/")
    return "file:///" + "".join(f"%{byte:02x}" for byte in os.fsencode(whole)) + "?" + options


class _Datastore(SQLiteDatastore):
    """One connection, on which the library's transactions join the one that holds the lock."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.originator_id_type = "uuid"

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        assert self.connection.in_transaction or not commit
        with closing(self.connection.cursor()) as cursor:
            cursor.row_factory = cast(Any, sqlite3.Row)
            yield SQLiteCursor(cursor)

    def close(self) -> None:
        self.connection.close()


class FileStore(Store):
    entries_table = "stored_events"
    snapshots_table = "stored_snapshots"
    row_bytes = "CAST(state AS BLOB)"
    faults = (PersistenceError, sqlite3.Error)
    path: str

    def __init__(self, path: str, label: str, mode: str = "rw") -> None:
        self.path, self.label = os.path.abspath(path), label
        with self.plain_errors():
            self.connection = sqlite3.connect(
                uri(path, f"mode={mode}"),
                PATIENCE,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
            )
        # The library's datastore is lazy and is replaced, so this name is never opened.
        super().__init__(label, UUID(int=0), {"SQLITE_DBNAME": "unused"})
        with self.plain_errors():
            # EXTRA also syncs the folder, or a power cut could bring back the journal.
            self.connection.execute("PRAGMA synchronous = EXTRA")
            # Spilling locks out readers, so a script stays in memory up to about 64 MB.
            self.connection.execute("PRAGMA cache_spill = 16000")

    def construct_factory(self, env: Environment) -> Any:
        factory = SQLiteFactory(env)
        factory.datastore = _Datastore(self.connection)
        return factory

    def run(self, sql: str, values: dict[str, Any]) -> Sequence[Any]:
        return self.connection.execute(sql, values).fetchall()

    def pragma(self, name: str) -> int:
        return int(self.connection.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.plain_errors():
            self._lock()
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def _lock(self) -> None:
        """Wait for as long as other writers are getting through."""
        while True:
            seen = self.pragma("data_version")
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY" or self.pragma("data_version") == seen:
                    raise

    def snapshot(self, position: int, known: int) -> StoredEvent | None:
        try:
            return super().snapshot(position, known)
        except StorageError:  # only a cache; a fault that matters shows again on the entries
            return None

    def save_snapshot(self, position: int, known: int, topic: str, data: bytes, keep: int) -> None:
        with self.plain_errors():
            cast(Any, self.snapshot_recorder).create_table()
        super().save_snapshot(position, known, topic, data, keep)

    def drop_snapshots(self) -> None:
        with self.plain_errors():
            self.connection.execute(f"DROP TABLE IF EXISTS {self.snapshots_table}")
            cast(Any, self.snapshot_recorder).create_table()

    def copy_to(self, path: str) -> None:
        """A consistent copy, even while others write."""
        with aside(path) as draft:
            try:
                with closing(sqlite3.connect(uri(draft, "mode=rwc"), uri=True)) as copy:
                    # The read lock is taken first, since a backup would wait for it without end.
                    self.connection.execute("BEGIN")
                    self.pragma("schema_version")
                    self.connection.backup(copy)
            except sqlite3.Error as error:
                raise explain(error, path, path) from None
            finally:
                self.connection.rollback()

    def explain(self, error: BaseException) -> StorageError:
        return explain(error, self.path, self.label)


def explain(error: BaseException, path: str, label: str) -> StorageError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        hint = "Let it finish or close it, then try again."
        return StorageError(f"{label} is locked by another program. Nothing was written.", hint)
    if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
        cause = f"There is no room to write {label}: the disk is full or failing."
        return StorageError(f"{cause} Nothing was written.", "Free some space and try again.")
    if code == "SQLITE_READONLY_DBMOVED":
        return StorageError(f"{label} was moved or replaced while open.", "Open it again.")
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        if os.path.exists(path) and not os.access(path, os.R_OK):
            return StorageError(f"You have no permission to read {label}.", "Ask its owner.")
        locked = "It" if os.path.exists(path) and not os.access(path, os.W_OK) else "Its folder"
        cause = f"{label} cannot be written. {locked} is read-only."
        return StorageError(cause, "Make it writable, or `backup` to somewhere that is.")
    if code.startswith("SQLITE_CORRUPT"):
        return StorageError(f"{label} is truncated or damaged.", _RESCUE)
    if code == "SQLITE_NOTADB":
        return _foreign(label, "is not an SQLite file, or its start is damaged, so it")
    return StorageError(f"{label} cannot be used: {error}.", _RESCUE)


def _foreign(label: str, why: str) -> StorageError:
    return StorageError(f"{label} {why} is not a campaign.", "Name a campaign file with -c.")


def looks_like_campaign(path: str) -> bool:
    """By its name or its header, so that no export replaces a campaign, its journal or a backup."""
    if re.search(
        r"(?i)\.inkledger($|-journal$|\.backup-|\.before-restore-)", os.path.realpath(path)
    ):
        return True
    return os.path.isfile(path) and _application_id(path) == APPLICATION_ID


def _application_id(path: str) -> int | None:
    """A look that takes no lock and recovers no journal, so that a stranger's file is untouched."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(uri(path, "mode=ro&immutable=1"), uri=True)) as look,
    ):
        look.execute("PRAGMA writable_schema = ON")  # lets a truncated file open
        return int(look.execute("PRAGMA application_id").fetchone()[0])
    return None


def connect(path: str) -> FileStore:
    if not os.path.isfile(path):
        if os.path.exists(path):
            raise _foreign(path, "is a folder or a device, so it")
        hint = "Check the path, or start a campaign with `init TITLE`."
        raise StorageError(f"There is no campaign at {path}: the file does not exist.", hint)
    if not os.path.getsize(path):
        raise StorageError(f"{path} is empty, so it is not a campaign.", "Try `restore BACKUP`.")
    if _application_id(path) not in (APPLICATION_ID, None):
        raise _foreign(path, "is some other program's file, or a scrap of one, so it")
    store = FileStore(path, path)
    try:
        with store.plain_errors():
            store.connection.execute("BEGIN")
            size = store.pragma("page_count") * store.pragma("page_size")
            if store.pragma("user_version") > FORMAT:
                raise NewerRelease(path)
            if os.path.getsize(path) < size and not os.path.exists(path + "-wal"):
                raise StorageError(f"{path} is truncated.", _RESCUE)
            store.connection.rollback()
    except BaseException:
        store.close()
        raise
    return store


@contextmanager
def create(path: str) -> Iterator[Store]:
    with aside(path) as draft, closing(FileStore(draft, path, "rwc")) as store, store.writing():
        store.connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        store.connection.execute(f"PRAGMA user_version = {FORMAT}")
        cast(Any, store.recorder).create_table()
        store.drop_snapshots()
        store.connection.execute(store.topic_index())
        yield store


@contextmanager
def aside(path: str) -> Iterator[str]:
    """A name to build a file under. It then moves to `path`, unless something is there."""
    taken = Refused("Files", f"{path} exists and is never overwritten", "Choose another name.")
    folder = os.path.dirname(os.path.abspath(path))
    if os.path.lexists(path):
        raise taken
    if not os.path.isdir(folder):
        raise StorageError(f"The folder {folder} does not exist.", "Make it, or choose another.")
    draft = os.path.join(folder, f".inkledger-{os.urandom(6).hex()}.draft")
    try:
        yield draft
        try:
            _publish(draft, path)
        except FileExistsError:
            raise taken from None
        except OSError as error:
            raise StorageError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        for leftover in (draft, draft + "-journal"):
            with suppress(OSError):
                os.unlink(leftover)


def _publish(draft: str, path: str) -> None:
    # SQLite keeps a journal beside the file, under a name eight characters longer.
    with suppress(FileNotFoundError):
        os.lstat(path + "-journal")
        raise OSError(errno.ENOTEMPTY, "an old campaign's -journal file is in the way")
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no links: claim the name, then fill it
        os.close(os.open(path, os.O_CREAT | os.O_EXCL))
        os.replace(draft, path)
    if hasattr(os, "O_DIRECTORY"):
        with suppress(OSError):
            folder = os.open(os.path.dirname(draft), os.O_DIRECTORY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def readable_rows(path: str) -> Iterator[bytes]:
    """Whatever SQLite can still reach in a damaged file, one row at a time."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(uri(path, "mode=ro&immutable=1"), uri=True)) as damaged,
    ):
        damaged.execute("PRAGMA writable_schema = ON")  # lets a truncated file open
        sql = "SELECT CAST(state AS BLOB) FROM stored_events WHERE rowid = ?"
        for rowid in range(1, os.path.getsize(path) // 100):  # no row is under 100 bytes
            with suppress(sqlite3.Error):
                yield from (row for (row,) in damaged.execute(sql, (rowid,)) if row)

"""A campaign in one SQLite file.

It uses a rollback journal, not the library's write-ahead log. The file alone then holds every
entry whenever no write is under way, so a plain copy is whole, and reading leaves nothing behind.
"""

import os
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, cast
from uuid import UUID

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore, SQLiteFactory
from eventsourcing.utils import Environment

from inkledger.errors import NewerRelease, StorageError
from inkledger.rules.founding import FORMAT
from inkledger.storage.store import Store

APPLICATION_ID = 0x496E6B4C  # "InkL"
PATIENCE = 5  # seconds to wait for a lock while nothing is being written
LONGEST_PATH, LONGEST_NAME = 504, 247  # in bytes: SQLite's 512 and the usual 255, less "-journal"
_RESCUE = "Bring back a backup with `restore`, or keep what is readable with `salvage`."


class Corrupt(StorageError):
    """SQLite cannot follow the file's own structure."""


class Locked(StorageError):
    """Another program holds the file, and is getting nowhere."""


def uri(path: str, options: str) -> str:
    """Escaped, since `?`, `#`, `%` or `:memory:` in a path would open some other file."""
    whole = os.path.realpath(path).replace(os.sep, "/").lstrip("/")
    return "file:///" + "".join(f"%{byte:02x}" for byte in os.fsencode(whole)) + "?" + options


class _Datastore(SQLiteDatastore):
    """The library's transactions join the one that the store has open."""

    def __init__(self, store: "FileStore") -> None:
        self.store = store
        self.originator_id_type = "uuid"

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        assert self.store.connection.in_transaction or not commit
        with self.store.reading(), closing(self.store.connection.cursor()) as cursor:
            cursor.row_factory = cast(Any, sqlite3.Row)
            yield SQLiteCursor(cursor)

    def close(self) -> None:
        self.store.connection.close()


class FileStore(Store):
    entries_table = "stored_events"
    snapshots_table = "stored_snapshots"
    row_bytes = "CAST(state AS BLOB)"
    faults = (PersistenceError, sqlite3.Error)
    path: str

    def __init__(self, path: str, label: str, *, new: bool = False) -> None:
        self.path, self.label = os.path.realpath(path), label
        self._open(new)
        # The library's datastore is lazy and is replaced, so this name is never opened.
        super().__init__(label, UUID(int=0), {"SQLITE_DBNAME": "unused"})

    def construct_factory(self, env: Environment) -> Any:
        factory = SQLiteFactory(env)
        factory.datastore = _Datastore(self)
        return factory

    def _open(self, new: bool = False) -> None:
        if not new:
            _look_before_opening(self.path, self.label)
        with self.plain_errors():
            where = uri(self.path, "mode=rwc" if new else "mode=rw")
            self.connection = sqlite3.connect(
                where, timeout=0, uri=True, isolation_level=None, check_same_thread=False
            )
            self._inode = os.stat(self.path).st_ino
            try:
                # EXTRA also syncs the folder, or a power cut could bring back the journal.
                self.run("PRAGMA synchronous = EXTRA", {})
                # Spilling locks out readers, so a script stays in memory up to about 64 MB.
                self.run("PRAGMA cache_spill = 16000", {})
                if not new:
                    self._check_header()
            except BaseException:
                self.connection.close()
                self._inode = -1
                raise

    def _check_header(self) -> None:
        with self.reading():
            if self.pragma("application_id") != APPLICATION_ID:
                raise _foreign(self.label)
            if self.pragma("user_version") > FORMAT:
                raise NewerRelease(self.label)
            size = self.pragma("page_count") * self.pragma("page_size")
            if os.path.getsize(self.path) < size and not os.path.exists(self.path + "-wal"):
                raise Corrupt(f"{self.label} is truncated.", _RESCUE)

    def run(self, sql: str, values: dict[str, Any]) -> Sequence[Any]:
        """Waits for as long as other writers are getting through.

        SQLite's own waiting backs off to ten tries a second, which a busy writer starves.
        """
        written, deadline = None, 0.0
        while True:
            # A restore or a sync folder may have put another file in this one's place.
            if self._inode < 0 or not (self.connection.in_transaction or self._in_place()):
                self.connection.close()
                self._inode = -1
                self._open()
            try:
                return self.connection.execute(sql, values).fetchall()
            except UnicodeDecodeError:  # SQLite's complaint quotes the damage
                raise _corrupt(self.label) from None
            except sqlite3.OperationalError as error:
                if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                    raise
                if (latest := os.stat(self.path).st_mtime_ns) != written:
                    written, deadline = latest, time.monotonic() + PATIENCE
                elif time.monotonic() > deadline:
                    raise
            time.sleep(0.001)

    def _in_place(self) -> bool:
        try:
            return os.stat(self.path).st_ino == self._inode
        except OSError:
            return False

    def pragma(self, name: str) -> int:
        return int(self.run(f"PRAGMA {name}", {})[0][0])

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Nothing changes during the block. Writers wait to commit, so keep it short."""
        if self._inode >= 0 and self.connection.in_transaction:
            yield
            return
        self.run("BEGIN", {})
        try:
            self.pragma("schema_version")  # takes the lock
            yield
        finally:
            self.connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.plain_errors():
            self.run("BEGIN IMMEDIATE", {})
            try:
                yield
                self.run("COMMIT", {})
            finally:
                self.connection.rollback()

    def snapshot(self, position: int, known: int) -> StoredEvent | None:
        try:
            return super().snapshot(position, known)
        except Locked:
            raise
        except StorageError:  # only a cache; a fault that matters shows again on the entries
            return None

    def save_snapshot(self, position: int, known: int, topic: str, data: bytes, keep: int) -> None:
        with self.plain_errors():
            cast(Any, self.snapshot_recorder).create_table()
        super().save_snapshot(position, known, topic, data, keep)

    def drop_snapshots(self) -> None:
        with self.plain_errors():
            self.run(f"DROP TABLE IF EXISTS {self.snapshots_table}", {})
            cast(Any, self.snapshot_recorder).create_table()

    def explain(self, error: BaseException) -> StorageError:
        return explain(error, self.path, self.label)


def explain(error: BaseException, path: str, label: str) -> StorageError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        hint = "Nothing was written. Let it finish or close it, then try again."
        return Locked(f"{label} is locked by another program.", hint)
    if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
        cause = f"There is no room to write {label}: the disk is full or failing."
        return StorageError(cause, "Nothing was written. Free some space and try again.")
    if code == "SQLITE_READONLY_DBMOVED":
        return StorageError(f"{label} was replaced just now. Nothing was written.", "Try again.")
    if code in ("SQLITE_READONLY_ROLLBACK", "SQLITE_IOERR_DELETE"):
        cause = f"A write to {label} was interrupted, and it cannot be rolled back while read-only."
        return StorageError(cause, "Copy it and its -journal file to a folder that is writable.")
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        if os.path.exists(path) and not os.access(path, os.R_OK):
            return StorageError(f"You have no permission to read {label}.", "Ask its owner.")
        locked = "It" if os.path.exists(path) and not os.access(path, os.W_OK) else "Its folder"
        cause = f"{label} cannot be written. {locked} is read-only."
        hint = "Make it writable, or `backup` to somewhere that is."
        return too_long(path, label) or StorageError(cause, hint)
    if code == "SQLITE_NOTADB":
        cause = f"{label} is not a campaign, or its start is damaged."
        return StorageError(cause, f"Name a campaign file with -c. {_RESCUE}")
    # Python gives no code when it is stored text that cannot be decoded.
    if code.startswith("SQLITE_CORRUPT") or str(error).startswith("Could not decode"):
        return _corrupt(label)
    return StorageError(f"{label} cannot be used: {error}.", _RESCUE)


def too_long(path: str, label: str) -> StorageError | None:
    whole = os.fsencode(os.path.realpath(path))
    if len(whole) <= LONGEST_PATH and len(os.path.basename(whole)) <= LONGEST_NAME:
        return None
    hint = f"Keep the file's name within {LONGEST_NAME} bytes and its path within {LONGEST_PATH}."
    return StorageError(f"The path of {label} is too long for SQLite.", hint)


def _corrupt(label: str) -> Corrupt:
    return Corrupt(f"{label} is truncated or damaged.", _RESCUE)


def _foreign(label: str, what: str = "some other program's file, or a scrap") -> StorageError:
    return StorageError(f"{label} is not a campaign: it is {what}.", "Name a campaign with -c.")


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


def _look_before_opening(path: str, label: str) -> None:
    try:
        size = os.path.getsize(path)
    except FileNotFoundError:
        hint = "Check the path, start a campaign with `init TITLE`, or `restore` a backup."
        cause = f"There is no campaign at {label}: the file does not exist."
        raise StorageError(cause, hint) from None
    except OSError as error:
        raise StorageError(f"{label} cannot be read: {error.strerror}.", "Check -c.") from None
    if not os.path.isfile(path):
        raise _foreign(label, "a folder or a device")
    if not size:
        raise StorageError(f"{label} is empty, so it is not a campaign.", "Try `restore BACKUP`.")
    if _application_id(path) not in (APPLICATION_ID, None):
        raise _foreign(label)


def connect(path: str) -> FileStore:
    return FileStore(path, path)

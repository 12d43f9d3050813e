"""Copies of a campaign: on request, after each session, and back again."""

import os
import re
from contextlib import closing, suppress

from inkledger.errors import LedgerError, Refused, StorageError
from inkledger.storage import Location, is_url, open_store
from inkledger.storage.file import FileStore, aside
from inkledger.storage.store import Head, Store

KEPT = 3


def backup(store: Store, to: Location) -> Head:
    """Copy the campaign to a new file or database URL, with the same head hash."""
    if isinstance(store, FileStore) and not is_url(to):
        store.copy_to(os.fspath(to))
        with closing(open_store(to)) as copy:
            return copy.head()
    from inkledger.transfer import export_lines, import_lines

    return import_lines(export_lines(store, store.head().number), to)


def rotating_backups(path: str) -> list[tuple[int, str]]:
    """Each backup's serial number and path, oldest first."""
    folder, name = os.path.split(os.path.abspath(path))
    matches = (re.fullmatch(re.escape(name) + r"\.backup-([0-9]+)", n) for n in os.listdir(folder))
    return sorted((int(match[1]), os.path.join(folder, match[0])) for match in matches if match)


def rotate(store: Store) -> list[str]:
    """Add a backup beside a campaign file and keep the last few. Returns any warning."""
    if not isinstance(store, FileStore):
        return []
    try:
        older = rotating_backups(store.path)
        # A rival writer's backup may take the name first; it holds this entry too.
        with suppress(Refused):
            store.copy_to(f"{store.path}.backup-{older[-1][0] + 1 if older else 1}")
        for _, path in rotating_backups(store.path)[:-KEPT]:
            with suppress(FileNotFoundError):
                os.unlink(path)
    except (LedgerError, OSError) as error:
        return [f"The entry is safe, but the automatic backup failed. {error}"]
    return []


def restore(source: Location, to: Location) -> tuple[Head, str | None]:
    """Put a sound backup in a campaign's place. Returns its head, and where the old file went."""
    from inkledger.verification import verify

    with closing(open_store(source)) as store:
        if (verdict := verify(store)).first_bad_entry:
            raise StorageError(f"{store.label} is damaged itself. {verdict.faults[0]}")
        if is_url(to) or not os.path.lexists(to):
            return backup(store, to), None
        path = os.path.realpath(to)
        if not os.path.isfile(path) or (store.path and os.path.samefile(store.path, path)):
            raise Refused("Restore", f"{to} is the backup itself, or no file", "Check -c.")
        serial = 1
        while os.path.lexists(kept := f"{path}.before-restore-{serial}"):
            serial += 1
        with aside(kept + ".new") as draft:
            head = backup(store, draft)
    try:
        os.rename(path, kept)
        with suppress(FileNotFoundError):  # a journal belongs to the file that it can roll back
            os.rename(path + "-journal", kept + "-journal")
        os.rename(kept + ".new", path)
    except OSError as error:
        hint = f"The restored copy is at {kept}.new."
        raise StorageError(f"{path} cannot be replaced: {error.strerror}.", hint) from None
    return head, kept

"""The whole ledger as lines of JSON, to export it, import it, or move it between stores."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from inkledger.entries import Entry
from inkledger.errors import Damaged, NewerRelease, Refused
from inkledger.rules.founding import FORMAT, CampaignFounded
from inkledger.storage import Location, new_store
from inkledger.storage.seals import HASH, unseal
from inkledger.storage.store import PAGE, Head, Store
from inkledger.verification import rebuild_snapshots

# The first line also says how many follow, since a chain alone cannot show a cut-off file.
_COUNT = re.compile(rb',"entries":([0-9]{1,12})\}$')


def export_lines(store: Store, upto: int) -> Iterator[bytes]:
    """Each entry's stored bytes, checked against the chain."""
    previous, expected = b"", 1
    for page in store.rows(0, upto):
        for number, _, row in page:
            if number != expected:
                raise Damaged(expected, "is missing")
            unseal(number, row, previous)
            yield row + b"\n" if number > 1 else row[:-1] + b',"entries":%d}\n' % upto
            previous, expected = row[HASH], number + 1


def import_lines(lines: Iterable[bytes], location: Location) -> Head:
    """Make a new campaign with the same head hash, or make nothing."""
    with new_store(location) as store:
        rows = _checked(lines)
        while page := list(islice(rows, PAGE)):
            store.append_rows(page)
        try:
            rebuild_snapshots(store)
        except Damaged as damage:
            raise _bad_export(str(damage).rstrip(".")) from None
        return store.head()


def _checked(lines: Iterable[bytes]) -> Iterator[tuple[Entry, bytes]]:
    previous, number, promised = b"", 0, 0
    for line_number, line in enumerate(lines, 1):
        if not (row := line.removeprefix(b"\xef\xbb\xbf").strip()):
            continue
        number += 1
        if number == 1 and (count := _COUNT.search(row)):
            promised, row = int(count[1]), row[: count.start()] + b"}"
        if not row.startswith(b'{"hash":"'):
            raise _bad_export(f"line {line_number} is not an entry as `export jsonl` writes it")
        try:
            entry = unseal(number, row, previous)
        except Damaged:
            cause = f"line {line_number} should hold entry {number}, but does not match its hash"
            raise _bad_export(cause) from None
        if number == 1:
            founding = entry.events[0] if entry.events else None
            if not isinstance(founding, CampaignFounded):
                raise _bad_export("its first entry does not open a ledger")
            if founding.format > FORMAT:
                raise NewerRelease("That export")
        yield entry, row
        previous = row[HASH]
    if not number:
        raise _bad_export("the file is empty")
    if number < promised:
        raise _bad_export(f"the file is cut short, with {number:,} of its {promised:,} entries")


def _bad_export(cause: str) -> Refused:
    return Refused("Import", cause, "Export it again, and do not edit or reformat the file.")

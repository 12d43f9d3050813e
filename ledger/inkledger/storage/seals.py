"""The stored form of an entry, sealed with a hash over its bytes and the hash before it.

{"hash":"<64 hex digits>","entry":{...}}
"""

from hashlib import sha256
from typing import Any
from uuid import UUID

import msgspec
from eventsourcing.persistence import Mapper, StoredEvent

from inkledger.core.records import Record
from inkledger.entries import Entry
from inkledger.errors import Damaged, NewerRelease
from inkledger.rules.founding import FORMAT

HASH = slice(9, 73)
BODY = slice(83, -1)
CORRECTION = "Correction"
LOST = "Lost"
NAMES = " names"  # ends the topic of an entry that bears on secret names, so an index finds it
VERDICTS = " verdicts"  # comes before that, on the entry that holds older entries' verdicts


class Sealed(Record, frozen=True):
    hash: str
    entry: Entry


class Span(msgspec.Struct, frozen=True, gc=False):
    """A correction's number, and the positions at which it changes the history."""

    number: int
    reach: int
    settled: int


class Link(msgspec.Struct, frozen=True):
    """An entry on its way into a campaign's chain."""

    originator_id: UUID
    originator_version: int
    entry: Entry
    hash: str


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Sealed).decode


def hash_of(previous: str, entry: Entry) -> str:
    return sha256(previous.encode() + _encode(entry)).hexdigest()


def seal(entry: Entry, previous: str) -> bytes:
    return _encode(Sealed(hash_of(previous, entry), entry))


def topic_of(entry: Entry) -> str:
    """The command's tag. A correction's says what it spans, so an index can find it by target."""
    if done := entry.correction:
        topic = f"{CORRECTION} {done.settled:010} {done.reach:010}"
        has_names: object = bool(done.former_secrets) or any(map(_is_indexed, done.revised))
    else:
        topic = LOST if entry.lost else type(entry.command).__name__
        has_names = entry.verdict and _is_indexed(entry)
    if entry.verdicts is not None:
        return topic + VERDICTS + NAMES
    return topic + NAMES if has_names else topic


def _is_indexed(entry: Entry) -> bool:
    return entry.verdict is not None and entry.verdict.is_indexed


def span_of(number: int, topic: str) -> Span:
    try:
        settled, reach = map(int, topic.split()[1:3])
    except ValueError:
        raise Damaged(number, "is filed under the wrong topic") from None
    return Span(number, reach, settled)


def unseal(number: int, row: bytes, previous: bytes | None, topic: str | None = None) -> Entry:
    """The entry in a stored row, checked against the hash before it and its topic, if given."""
    if previous is not None and sha256(previous + row[BODY]).hexdigest().encode() != row[HASH]:
        raise Damaged(number, "does not match its hash")
    try:
        entry = _decode(row).entry
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        # The hash holds, so a tag or field that is unknown here was written on purpose.
        if isinstance(error, msgspec.ValidationError) and "`$.entry" in str(error):
            raise NewerRelease(f"Entry {number}") from None
        raise Damaged(number, "cannot be read") from None
    if entry.format > FORMAT:
        raise NewerRelease(f"Entry {number}")
    if entry.number != number:
        raise Damaged(number, "is out of order")
    if topic is not None and topic != topic_of(entry):
        raise Damaged(number, "is filed under the wrong topic")
    return entry


class EntryMapper(Mapper[UUID]):
    """Fixed tags, where the library's own mapper would store module paths and import them."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        link: Link = domain_event
        row = _encode(Sealed(link.hash, link.entry))
        return StoredEvent(link.originator_id, link.originator_version, topic_of(link.entry), row)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return unseal(stored_event.originator_version, stored_event.state, None)

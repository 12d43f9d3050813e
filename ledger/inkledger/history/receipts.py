"""What an entry did, as data: one sentence, and every value that moved."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from inkledger.core.decider import Cautioned, LimitOverruled
from inkledger.core.dice.symbols import FACE_MARKS
from inkledger.core.lifetimes import State
from inkledger.core.readings import is_absent
from inkledger.core.records import listed, signed
from inkledger.core.tracks import Value, cast_order, differences
from inkledger.entries import Entry
from inkledger.history.moments import Place
from inkledger.rules.checks import Rolled
from inkledger.rules.resets import Reset

FLAGS = {
    "modifiers": "it would now be due other dice; the roll stands",
    "rules": "today's rules would refuse it; it stands as written",
    "overwrites": "it was typed against something that is now different; it stands as typed",
}


class Change(Struct, frozen=True, gc=False):
    track: str
    owner: str
    label: str
    before: Value
    after: Value
    quiet: bool = False  # the sentence says as much
    reset: bool = False  # a boundary did it

    def __str__(self) -> str:
        was = "" if self.before is None else f"{shown(self.track, self.before)} → "
        return f"{self.label} {was}{shown(self.track, self.after)}"


def shown(track: str, value: Value) -> str:
    if type(value) is int:
        return (
            signed(value)
            if value < 0 or track in ("lead", "reaction") or ":bond:" in track
            else str(value)
        )
    if type(value) is bool:
        return "yes" if value else "no"
    return "none" if value is None else str(value)


class Effect(Struct, frozen=True, omit_defaults=True):
    """What a correction did to one entry."""

    entry: int
    # One of struck, restored, amended, inserted, moved, restated, overruled, flagged,
    # "kept secret", hidden and published.
    what: str
    sentence: str
    was: str | None = None
    by: str | None = None  # the player who entered it


class Receipt(Struct, frozen=True, gc=False):
    entry: int
    sentence: str
    changes: tuple[Change, ...]
    remarks: tuple[str, ...] = ()
    resets: tuple[str, ...] = ()
    place: str = ""  # where play now stands, if the entry moved the clock
    effects: tuple[Effect, ...] = ()
    then: tuple[Change, ...] = ()  # what a correction moved at the point that it corrected
    star: bool = False
    secret: bool = False
    dry_run: bool = False
    hidden: str | None = None  # why the players are not told, if they are not


def changes(before: State, after: State, reset: frozenset[str] = frozenset()) -> tuple[Change, ...]:
    naming = after
    if before.names is not after.names:
        naming = replace(after, names={**before.names, **after.names})
    found = list(differences(before, after))
    if len(found) > 2:
        found.sort(key=lambda item: cast_order(item[0]))
    return tuple(
        Change(
            t.name(naming), *t.labels(naming), was, now, t.kind.row.quiet, t.kind.column in reset
        )
        for t, was, now in found
    )


def receipt(entry: Entry, before: State, after: State, dry_run: bool = False) -> Receipt:
    resets = [event for event in entry.events if isinstance(event, Reset)]
    return Receipt(
        entry.number,
        entry.sentence(after.names),
        changes(before, after, frozenset(field for reset in resets for field in reset.fields())),
        (
            *remarks(entry),
            *(f"In the thread “{after.name(t)}”." for t in entry.threads if t in after.thread),
            *_reminders(entry, before, after),
        ),
        tuple(reset.boundary for reset in resets),
        _place(after) if resets or entry.command.opens else "",
        star=entry.star,
        secret=entry.secret,
        dry_run=dry_run,
    )


def _place(s: State) -> str:
    return f"{Place.of(s)}, round {s.round}" if s.round else str(Place.of(s))


def remarks(entry: Entry) -> tuple[str, ...]:
    found = []
    for event in entry.events:
        if isinstance(event, Rolled):
            if event.modifiers:
                found.append(f"Due: {', '.join(map(str, event.modifiers))}.")
            if event.pool:
                faces = ", ".join(f"{die} {_face(face)}" for die, face in event.faces)
                found.append(f"Pool: {event.pool}." + (faces and f" Faces: {faces}."))
        elif isinstance(event, Cautioned):
            found.append(event.text)
        elif isinstance(event, LimitOverruled):
            found.append(f"Overruled ({entry.override}) — {event.rule}: {event.cause}.")
    return tuple(found)


def _face(marks: str) -> str:
    return " + ".join(FACE_MARKS[mark].title() for mark in marks if mark in FACE_MARKS) or "blank"


def _reminders(entry: Entry, before: State, s: State) -> Iterator[str]:
    """What the GM may not have noticed. None of it is stored."""
    if not entry.events:
        return
    cast = entry.cast()
    if entry.events[0].is_play and (
        away := sorted(s.name(who) for who in cast if is_absent(s, who))
    ):
        yield f"Marked absent: {listed(away)}. `arrive` deals in a toon who has come."
    yield from entry.command.cautions(before)

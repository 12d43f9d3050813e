"""An entry is one accepted command with its events: one transaction, and one step of undo."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from msgspec import Struct

import inkledger.rules  # noqa: F401 - importing a rule makes its commands and events storable
from inkledger.core.decider import Command, Event, Names
from inkledger.core.fields import Text, Thread
from inkledger.core.lifetimes import State
from inkledger.core.records import Record, Scalar
from inkledger.rules.journal import Note
from inkledger.rules.resets import Reset

T = TypeVar("T")


def _family(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from _family(child)


GAME_COMMANDS = tuple(cls for cls in _family(Command) if cls.decide is not Command.decide)
EVENTS = tuple(cls for cls in _family(Event) if cls is not Reset)

# The decoder is closed: a file can name these classes and no others.
if TYPE_CHECKING:
    GameCommand = Command
    AnyEvent = Event
else:
    GameCommand = reduce(or_, GAME_COMMANDS)
    AnyEvent = reduce(or_, EVENTS)


class _Options(Command, frozen=True, kw_only=True):
    """What to do if later play could not stand: keep it, for this reason, or undo it too."""

    let_stand: Text | None = None
    cascade: bool = False


class Undo(Command, frozen=True):
    """With `last`, the range from `entry` to that one."""

    entry: int | None = None
    cascade: bool = False
    last: int | None = None
    let_stand: Text | None = None


class Redo(_Options, frozen=True):
    entry: int | None = None


class Amend(_Options, frozen=True):
    """What is None stays as it was. An empty `note` or `tell` removes the old one."""

    entry: int
    command: GameCommand | None = None
    note: str | None = None
    star: bool | None = None
    secret: bool | None = None
    override: Text | None = None
    tell: str | None = None
    omit: bool | None = None
    threads: tuple[Thread, ...] = ()  # tags to add
    no_threads: tuple[Thread, ...] = ()  # and to take off


class Insert(_Options, frozen=True):
    after: int
    command: GameCommand
    note: Text | None = None
    star: bool = False
    secret: bool = False
    override: Text | None = None
    tell: Text | None = None
    omit: bool = False
    public: bool = False
    threads: tuple[Thread, ...] = ()


class MoveEntry(_Options, frozen=True):
    """With `last`, the range from `entry` to that one."""

    entry: int
    after: int
    last: int | None = None


class Unread(Struct, frozen=True):
    """A step whose words can be read only in their place. `aim` says which place that is.

    `read` gives None for a line that turns out to ask for nothing.
    """

    aim: Amend | Insert
    read: Callable[[State], Amend | Insert | None]


if TYPE_CHECKING:
    Step = Undo | Amend | Insert | MoveEntry | Unread
else:
    Step = Undo | Amend | Insert | MoveEntry


class Edit(_Options, frozen=True):
    """Several steps as one correction, of which only the end result must be legal.

    `digest` is that of the text that it was made from, so that none is applied twice.
    """

    steps: tuple[Step, ...] = ()
    digest: str | None = None


class Merge(_Options, frozen=True):
    """`other` is a copy of the campaign. Once stored, `head` says how far that copy had got.

    `twins` then pairs what both recorded: the hash of its entry there, and the number of ours.
    """

    other: str
    head: tuple[int, str] | None = None
    twins: tuple[tuple[str, int], ...] = ()


Correcting = Undo | Redo | Amend | Insert | MoveEntry | Edit | Merge
CORRECTIONS: tuple[type[Command], ...] = get_args(Correcting)

if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = GameCommand | Correcting

# Entry 14 stands at (14,), and entry 90 inserted after it at (14, -90): the newest insert first.
# What one correction brings there is ranked in turn: (14, -90, -2), then (14, -90, -1).
Position = tuple[int, ...]


class Moved(Record, frozen=True):
    entry: int
    to: Position


class Flag(Record, frozen=True):
    """A later entry that a correction left standing, but that the GM should look at."""

    entry: int
    why: Literal["modifiers", "rules", "overwrites"]


# By entry: each track's kind and key, with the value that the entry left before and since.
Figures = Mapping[int, tuple[tuple[str, str, Scalar, Scalar], ...]]


class Correction(Record, frozen=True):
    """What a correction did. The history differs from `reach` up to, not including, `settled`."""

    reach: int
    settled: int
    struck: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()
    revised: "tuple[Entry, ...]" = ()  # each as it now stands: restored, amended or restated
    flags: tuple[Flag, ...] = ()
    added: tuple[int, ...] = ()  # its new lines, whose rows come just before its own
    amended: tuple[Amend, ...] = ()
    moved: tuple[Moved, ...] = ()
    stood: tuple[int, ...] = ()  # later play that was overruled or adjusted for, to let it stand
    figures: Figures | None = None  # of its day; formats 1 and 2 did not store them
    former_secrets: Mapping[str, tuple[int, ...]] = {}  # secret names that it took away


class Cause(Record, frozen=True):
    """Why an entry is hidden, and on account of which entries."""

    kind: Literal["marked", "involves", "names", "relies", "beside", "retells"]
    entries: tuple[int, ...]
    name: str = ""


class Withheld(Record, frozen=True):
    """Words of one entry that give away the secret name of another, its `source`."""

    entry: int
    source: int
    name: str
    texts: tuple[str, ...]

    @property
    def cause(self) -> Cause:
        return Cause("names", (self.source,), self.name)


class Told(Record, frozen=True):
    """An entry that a reveal brings out, with its events for the players if those differ."""

    entry: int
    events: tuple[AnyEvent, ...] | None = None


class Learned(Record, frozen=True):
    """The rows of the players' state that a reveal changes, and their new values."""

    fields: tuple[str, ...]
    state: State


class Verdict(Record, frozen=True):
    """What the players get of an entry. It is stored, so that no replay has to judge."""

    causes: tuple[Cause, ...] = ()  # with any, it is hidden
    events: tuple[AnyEvent, ...] | None = None  # as the players are told it, if that differs
    command: GameCommand | None = None  # as much of a hidden boundary as moves their clock
    mentions: tuple[Cause, ...] = ()  # what its words give away, whether or not that is secret now
    withheld: tuple[Withheld, ...] = ()  # words of its own, or of earlier entries
    names: tuple[str, ...] = ()  # that it makes secret or, if it is not hidden, public
    out: tuple[Told, ...] = ()
    learned: Learned | None = None

    def events_of(self, entry: "Entry") -> tuple[Event, ...]:
        """Returns the events that take the players' state through that entry."""
        if self.events is not None:
            return self.events
        return () if self.causes else entry.events

    @property
    def roots(self) -> tuple[int, ...]:
        """The secrets that it comes out with: itself, if it is marked."""
        causes = self.causes[:1] if self.causes[0].kind == "marked" else self.causes
        return tuple(number for cause in causes for number in cause.entries)

    @property
    def is_indexed(self) -> bool:
        """Whether it bears on other entries' words, so that a reader must find it."""
        return bool(self.withheld or (self.causes and self.names))


class Entry(Record, frozen=True):
    number: int
    at: str
    command: AnyCommand
    events: tuple[AnyEvent, ...] = ()
    note: str | None = None
    star: bool = False
    secret: bool = False
    override: str | None = None
    inserted_at: Position = ()
    correction: Correction | None = None
    tell: str | None = None  # the GM's own sentence for the recap
    omit: bool = False  # left out of recaps
    public: bool = False  # the GM vouches for its words, though they seem to name a secret
    by: str | None = None  # the player who entered it; None is the GM
    origin: str | None = None  # for one merged in, its hash in the copy where it was written
    adjustment: bool = False  # posted by a correction, to let later play stand
    threads: tuple[str, ...] = ()  # the ids of those that it is tagged with
    verdict: Verdict | None = None  # None for one that the players get just as it is
    verdicts: Mapping[int, Verdict] | None = None  # the first in format 3 has those of older ones
    lost: bool = False  # salvage wrote it, in the place of one that it could not read
    format: int = 0  # only on the first entry written in a format, which older releases refuse

    @property
    def position(self) -> Position:
        return self.inserted_at or (self.number,)

    def just_before(self, number: int) -> Position:
        """A place for a new entry, after whatever else is or will be put ahead of this one."""
        *stem, last = self.position
        return (*stem, last - 1, 0, number)

    def layers(self) -> tuple[Amend | Moved, ...]:
        """What a correction lays over other entries, for as long as it is not struck itself."""
        if not self.correction:
            return ()
        own = (self.command,) if isinstance(self.command, Amend) else ()
        return (*own, *self.correction.amended, *self.correction.moved)

    def cast(self) -> set[str]:
        return {who for event in self.events for who in event.cast()}

    def named(self) -> set[str]:
        """With those whom only its command names, and its threads."""
        return self.cast().union(dict(self.command.cast()), self.threads)

    def sentence(self, names: Names) -> str:
        clauses = [text for event in self.events if (text := event.tell(names))]
        if self.correction:
            clauses = [_tell_correction(self.command, self.correction)]
        if self.note:
            last = clauses.pop().rstrip(".") if clauses else ""
            clauses.append(f"{last}{' — ' if ':' in last else ': '}{self.note}")
        return " ".join(map(full_stop, clauses))


def lost_note(number: int) -> Note:
    """What salvage puts in the place of an entry that it cannot read."""
    return Note(f"Entry {number} was lost to damage")


def full_stop(text: str) -> str:
    return text if text.rstrip("”\"'’)")[-1:] in ".!?…" else text + "."


def _tell_correction(command: Command, done: Correction) -> str:
    assert isinstance(command, Correcting)
    stood = f", and lets later play stand ({command.let_stand})" if done.stood else ""
    return _deed(command, done) + stood


def _deed(command: Correcting, done: Correction) -> str:
    if isinstance(command, Amend):
        return f"Amends entry {command.entry}"
    if isinstance(command, Insert):
        return f"Inserts a command after entry {command.after}"
    if isinstance(command, MoveEntry):
        what = (
            f"entries {command.entry}..{command.last}" if command.last else f"entry {command.entry}"
        )
        return f"Moves {what} to just after entry {command.after}"
    if isinstance(command, Edit | Merge):
        counts = {
            "inserted": done.added,
            "amended": done.amended,
            "moved": done.moved,
            "undone": done.struck,
            "brought back": done.restored,
        }
        tally = ", ".join(f"{len(each):,} {what}" for what, each in counts.items() if each)
        verb = f"Merges {command.other}" if isinstance(command, Merge) else "Edits the history"
        return f"{verb} ({tally})"
    undoes = done.struck and (isinstance(command, Undo) or not done.restored)
    first, *rest = done.struck if undoes else done.restored
    more = f" and {len(rest):,} more" if rest else ""
    return f"{'Undoes' if undoes else 'Brings back'} entry {first}{more}"

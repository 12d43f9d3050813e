"""The two functions at the core.

    decide(state, command) -> events    every rule, written once; may refuse
    evolve(state, events)               arithmetic only; all that a replay runs

Both change the state that they are given, so callers pass a copy when they need the old one.
"""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import Any, Self, cast

from msgspec import Struct
from msgspec.structs import asdict

from inkledger.core.fields import Cast, Text, clean, field_of, fields_of
from inkledger.core.lifetimes import State, name_in
from inkledger.core.names import require_role
from inkledger.core.records import ENSEMBLE, Lifetime, Record
from inkledger.errors import Refused

Names = Mapping[str, str]
Numbers = tuple[int, ...]  # of entries


class Posting(Struct, frozen=True, gc=False):
    """What an event does to an account: a row of the lifetime table that the audit balances."""

    account: str  # the track's kind, such as gag or xp
    key: str  # whose it is; empty for the table's
    kind: str  # as what, such as spent or granted
    amount: int
    by: str | None = None  # who moved it, if not its holder
    on: str | None = None  # what for


class Event(Record, frozen=True, tag=True, tag_field="is"):
    """Something that happened. Its class name is its stored tag.

    Its fields' types say whom it is about: `says` shows a `Toon` or a `Character` by name.
    """

    says = ""
    is_play = True  # whether it makes a scene count as played
    about = tuple[str, ...]()  # its fields that hold someone

    def __init_subclass__(cls) -> None:
        for name, hint in cls.__annotations__.items():
            if hint is not int and hint is not bool:
                field = field_of(hint)
                if isinstance(field.kind, Cast):
                    cls.about += (name,)
                elif field.type is str and not field.kind and not field.choices:
                    what = f"{cls.__name__}.{name}"
                    raise TypeError(f"{what} must say what it holds: Text, or someone such as Toon")

    def evolve(self, s: State) -> None:
        """Some events are only a record, and change nothing."""

    def postings(self, s: State) -> Iterable[Posting]:
        """What it does to the accounts. `s` is the state just before it."""
        return ()

    def for_players(self) -> "Event | None":
        """What the players are shown of it, in an entry that is public."""
        return self

    def tell(self, names: Names) -> str:
        return self.fill(self.says, names) if self.says else ""

    def fill(self, template: str, names: Names, **extra: Any) -> str:
        values = asdict(self)
        for field in self.about:
            if (who := values[field]) and type(who) is str:
                values[field] = name_in(names, who)
        return template.format_map(values | extra)

    def cast(self) -> tuple[str, ...]:
        """The ids of everyone whom this event is about."""
        found: tuple[str, ...] = ()
        for field in self.about:
            if who := getattr(self, field):
                found += (who,) if type(who) is str else who
        return found


class Limit(Struct, frozen=True):
    """An objection that the GM may overrule. What can never be is raised as `Refused`."""

    rule: str
    cause: str
    hint: str = ""
    entry: int | None = None


Outcome = Iterator[Event | Limit]


class Context(Struct, frozen=True):
    """What a command may take from outside the ledger, once, before it is stored."""

    dice: Random
    today: datetime.date
    amending: "Command | None" = None
    # The secrets that a reveal means by some entries, a character and a thread.
    to_reveal: Callable[[Numbers, str | None, str | None], Numbers] | None = None
    # The number of a season's last session: 0 if it had none, None if there is no such season.
    last_session: Callable[[int], int | None] | None = None


class Seat(Struct, frozen=True):
    """How a player may send a command: for their own toon, and with no option but these."""

    toon: str | None  # the field that holds it; None for what is about no toon
    options: tuple[str, ...] = ()
    asks: bool = False  # it is only a request, until the GM accepts it
    needs: tuple[str, ...] = ()  # options that a player must fill in, such as a price


class Move(Struct, frozen=True):
    """Something that a character may do now, or has used up."""

    command: str  # its tag
    label: str
    given: tuple[tuple[str, str], ...]  # the command's fields that are settled
    until: Lifetime | None = None  # when its uses come back; None if it has no limit
    left: int = 1
    urgent: bool = False  # it is the way out of being down


class Command(Record, frozen=True, tag=True, tag_field="is"):
    """Something that the GM asks for. Its class name is its stored tag."""

    needs_session = True
    opens = False  # it belongs to the scene, session or season that it opens
    is_boundary = False  # of a session or season, which no cascade strikes
    takes_retired = False
    seat = cast(Seat | None, None)
    # A cut or a session's start happens in front of everyone, so a secret one still moves the
    # players' clock, with these options alone.
    in_the_open = cast(tuple[str, ...] | None, None)
    words_are_news = True  # a reveal that frees its words tells it again

    @property
    def outlasts_its_words(self) -> bool:
        """Whether the players are told it, less those words, if its words name a secret."""
        return self.in_the_open is not None

    def prepare(self, s: State, context: Context) -> Self:
        """Settle what must not be worked out again, such as a date or the faces of dice."""
        return self

    def decide(self, s: State) -> Outcome:
        """Yield events and objections. Each event is applied to `s` as it is yielded."""
        raise NotImplementedError

    def cautions(self, s: State) -> Iterable[str]:
        """Why this may be a slip, though it is legal in `s`. For the receipt, and never stored."""
        return ()

    def refers_to(self, s: State) -> object:
        """What it is about without naming it, such as a Want. If that is secret, so is this."""
        return None

    def builds_on(self, s: State) -> str:
        """What it was typed against, such as a rank. A correction that changes that says so."""
        return ""

    @classmethod
    def moves(cls, s: State, who: str) -> Iterable[Move]:
        """What a character's card offers of this command, during a session."""
        return ()

    @classmethod
    def offer(
        cls, label: str, until: Lifetime | None = None, left: int = 1, /, **given: str
    ) -> Move:
        return Move(cls.__name__, label, tuple(given.items()), until, int(left))

    def cast(self) -> list[tuple[str, Cast]]:
        """Everyone whom it names, each with the kind of the field."""
        found = []
        for field, kind in fields_of(type(self), Cast):
            if type(value := getattr(self, field)) is str:
                found.append((value, kind))
            elif value:
                found += [(who, kind) for who in value]
        return found


class LimitOverruled(Event, frozen=True):
    rule: Text
    cause: Text

    def for_players(self) -> None:
        return None


class Cautioned(Event, frozen=True):
    """Something that the GM should be told, though nothing is refused."""

    text: Text

    def for_players(self) -> None:
        return None


def bind(s: State, command: Command, context: Context, also: State | None = None) -> Command:
    """Check a typed command's values and turn its names into ids; `also` knows later names."""
    command = clean(s, command, also)
    _check_cast(s, command)
    return command.prepare(s, context)


def decide(s: State, command: Command, number: int, override: bool = False) -> tuple[Event, ...]:
    s.entry = number
    events: list[Event] = []
    overruled: list[Event] = []
    if objection := _check_cast(s, command):
        overruled.append(_overrule(objection, override))
    if command.needs_session and s.stage != "playing":
        objection = Limit("Sessions", "no session is open", "Open one with `session start`.")
        overruled.append(_overrule(objection, override))
    for item in command.decide(s):
        if isinstance(item, Limit):
            overruled.append(_overrule(item, override))
            continue
        if not events and item.is_play:
            s.scene_played = True
        item.evolve(s)
        events.append(item)
    return tuple(events + overruled)


def evolve(s: State, events: tuple[Event, ...], number: int) -> None:
    s.entry = number
    if events[0].is_play:
        s.scene_played = True
    for event in events:
        event.evolve(s)


def _check_cast(s: State, command: Command) -> Limit | None:
    objection = None
    for who, kind in command.cast():
        if who != ENSEMBLE or not kind.or_ensemble:
            require_role(s, who, kind.role)
        if who in s.retired and not command.takes_retired:
            hint = "Bring them back with `unretire`."
            objection = Limit("Cast", f"{s.name(who)} has retired", hint, s.retired[who])
    return objection


def _overrule(limit: Limit, override: bool) -> Event:
    if not override:
        raise Refused(limit.rule, limit.cause, limit.hint, entry=limit.entry, overridable=True)
    return LimitOverruled(limit.rule, limit.cause)

"""The kinds of value that commands take, checked once for every front end.

These checks are for input only. Stored commands skip them, so a limit can change freely.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from inkledger.core import limits
from inkledger.core.dice.symbols import read_symbols
from inkledger.core.lifetimes import State
from inkledger.core.names import Role, find, matching, pick, require_role
from inkledger.core.records import held, signed, unpair
from inkledger.core.texts import tidy_name, tidy_prose, tidy_skill, tidy_text
from inkledger.errors import BadUsage, Refused

S = TypeVar("S", bound=Struct)
K = TypeVar("K")


class Between(Struct, frozen=True):
    low: int
    high: int
    rule: str = "Numbers"
    is_level: bool = False  # the new value itself, so "+1" would be a mistake for one more


class Reference(Between, frozen=True):
    """An entry's number, which a merge renumbers."""


class Cast(Struct, frozen=True):
    role: Role
    or_ensemble: bool = False


class Held(Struct, frozen=True):
    """The name of something that the command's `toon` or `who` holds in a field of the state."""

    column: str
    noun: str


class Typed(Struct, frozen=True):
    """Text, with the function that tidies it or refuses it."""

    tidy: Callable[[str, str], str]


class Introduced(Typed, frozen=True):
    """A name that the command brings into the campaign. In a hidden entry, it is a secret."""

    any_word: bool = False  # as for a character, whom any one word of it gives away


Kind = Between | Cast | Held | Typed


def tidy_symbols(text: str, what: str) -> str:
    return str(read_symbols(tidy_text(text, what, limits.NAME * 2)))


def whole_number(text: str) -> int | None:
    """Read `3`, `+1`, `-1` or `−1`."""
    plain = text.strip().replace("−", "-").replace("–", "-")
    return int(plain) if re.fullmatch(r"[+-]?[0-9]{1,30}", plain) else None


Toon = Annotated[str, Cast("toon")]
Npc = Annotated[str, Cast("npc")]
Character = Annotated[str, Cast("character")]
Ride = Annotated[str, Cast("vehicle")]
Anyone = Annotated[str, Cast("anyone")]
Wanter = Annotated[str, Cast("wanter")]
Payer = Annotated[str, Cast("payer")]
Thread = Annotated[str, Cast("thread")]
Subject = Annotated[str, Cast("subject")]
# The first target of a command that takes several; `ensemble` stands for the toons.
Toons = Annotated[str, Cast("toon", or_ensemble=True)]
Characters = Annotated[str, Cast("character", or_ensemble=True)]
Everyone = Annotated[str, Cast("anyone", or_ensemble=True)]
# Toons whom an event counts, though it is not about them.
RollCall = tuple[Annotated[str, Typed(tidy_text)], ...]
Text = Annotated[str, Typed(tidy_text)]
Prose = Annotated[str, Typed(tidy_prose)]
Name = Annotated[str, Typed(tidy_name)]
NewName = Annotated[str, Introduced(tidy_name)]
NewCastName = Annotated[str, Introduced(tidy_name, any_word=True)]
NewSkillName = Annotated[str, Introduced(tidy_skill)]
SkillName = Annotated[str, Typed(tidy_skill)]
Result = Annotated[str, Typed(tidy_symbols)]
EntryRef = Annotated[int, Reference(1, 999_999_999, "Entries")]
Amount = Annotated[int, Between(0, limits.NUMBER)]
Positive = Annotated[int, Between(1, limits.NUMBER)]
Signed = Annotated[int, Between(-limits.NUMBER, limits.NUMBER)]
Score = Annotated[int, Between(0, 99)]
Level = Annotated[int, Between(0, 99, is_level=True)]
Few = Annotated[int, Between(0, limits.DICE)]


class Field(Struct):
    """One of a command's fields, as a front end needs to know it."""

    name: str
    required: bool
    default: Any
    type: Any = str
    kind: Kind | None = None
    choices: tuple[str, ...] = ()
    many: bool = False
    arity: int = 1


@cache
def describe(command: type[Struct]) -> dict[str, Field]:
    fields = {}
    for info in msgspec.structs.fields(command):
        field = fields[info.name] = Field(info.name, info.required, info.default)
        _fill(field, info.type)
    return fields


@cache
def kinds(command: type[Struct]) -> dict[str, Kind]:
    """Held things come last, since finding one takes its owner's id."""
    fields = sorted(describe(command).values(), key=lambda field: isinstance(field.kind, Held))
    return {field.name: field.kind for field in fields if field.kind}


def fields_of(command: type[Struct], kind: type[K]) -> tuple[tuple[str, K], ...]:
    """Returns the fields of one kind, each with what it declares."""
    classes: tuple[type, type] = command, kind
    return _fields_of(*classes)


@cache
def _fields_of(command: type[Struct], kind: type) -> tuple[tuple[str, Any], ...]:
    return tuple((name, k) for name, k in kinds(command).items() if isinstance(k, kind))


def new_names(command: Struct) -> dict[str, bool]:
    """Returns each name that a command introduces, and whether any one word gives it away."""
    return {
        getattr(command, name): kind.any_word for name, kind in fields_of(type(command), Introduced)
    }


def references(command: Struct) -> list[int]:
    """Returns the entries that a command refers to."""
    values = (getattr(command, name) for name, _ in fields_of(type(command), Reference))
    return [n for value in values if value for n in (value if type(value) is tuple else (value,))]


def clean(s: State, command: S, also: State | None = None) -> S:
    """The same command with tidy text, numbers in range, and ids in place of names."""
    cls = type(command)
    try:
        values = asdict(msgspec.convert(asdict(command), cls))
    except msgspec.ValidationError as error:
        raise BadUsage(f"{cls.__name__}: {error}.") from None
    for name, kind in kinds(cls).items():
        value = values[name]
        if isinstance(value, tuple):
            if len(value) > limits.LIST:
                raise Refused("Limits", f"{name} lists more than {limits.LIST}")
            values[name] = tuple(_clean(kind, name, item, values, s, also) for item in value)
        elif value is not None:
            values[name] = _clean(kind, name, value, values, s, also)
    return cls(**values)


def find_threads(s: State, typed: Iterable[str]) -> tuple[str, ...]:
    """Their ids, each once and oldest first, so that the order of typing does not count."""
    found = {find(s, tidy_text(name, "thread", limits.NAME), "thread") for name in typed}
    for thread in found:
        require_role(s, thread, "thread")
    return in_order(found)


def in_order(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(ids, key=lambda each: int(each[3:])))


def in_range(value: int, what: str, span: Between) -> int:
    if span.low <= value <= span.high:
        return value
    low, high = (signed(n) if span.low < 0 else f"{n:,}" for n in (span.low, span.high))
    cause = f"{what} runs from {low} to {high}, not {value}"
    raise Refused(span.rule, cause, "Type a number in that range.")


def _clean(
    kind: Kind, name: str, value: Any, values: dict[str, Any], s: State, also: State | None
) -> Any:
    what = name.replace("_", " ")
    if isinstance(kind, Between):
        return in_range(value, what, kind)
    if isinstance(kind, Typed):
        return kind.tidy(value, what)
    value = tidy_text(value, what, limits.NAME)
    if isinstance(kind, Held):
        owner = values.get("toon") or values.get("who") or ""
        names = {name: name for name in held(getattr(s, kind.column), owner)}
        if not owner and not matching(value, names):
            for holder, own in map(unpair, getattr(s, kind.column)):
                if holder and matching(value, {own: own}):
                    cause = f'the table has no {kind.noun} called "{value}"'
                    raise Refused("Names", cause, f'Add --for "{s.name(holder)}", who has {own}.')
        return pick(value, names, kind.noun + (f" of {s.name(owner)}" if owner else ""))
    try:
        return find(s, value, kind.role)
    except Refused:
        if also is None:
            raise
        who = find(also, value, kind.role)
    if who not in s.names:
        hint = f"Choose a point after entry {who[3:]}."
        raise Refused("Cast", f"{also.name(who)} has not joined at that point", hint)
    return who


def _fill(field: Field, hint: Any) -> None:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        field.type, field.kind = args[0], args[1]
    elif origin is Literal:
        field.choices = args
    elif origin is None:
        field.type = hint
    else:  # a tuple, or a union that is known by its first member
        if origin is tuple:
            field.many = args[-1] is ...
            field.arity = 1 if field.many else len(args)
        _fill(field, args[0])


@cache
def field_of(hint: Any) -> Field:
    """What a bare annotation says, for a class that is still being made."""
    _fill(field := Field("", True, None), hint)
    return field

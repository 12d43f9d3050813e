"""The players' state: a plain fold of what they were told, with the table's numbers copied in."""

from collections.abc import Iterator, Mapping
from itertools import compress, filterfalse
from operator import is_not
from typing import Any

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import astuple, replace

from inkledger.core.decider import evolve
from inkledger.core.fields import new_names
from inkledger.core.lifetimes import ROWS, TABLE, State
from inkledger.core.records import drop, pair, put, unpair
from inkledger.entries import Entry, Learned, Verdict
from inkledger.history.in_force import MISFITS

_BLANK = State()
_TABLE = [field for field, row in ROWS.items() if row.seen is TABLE]
_POOLS = [field for field in _TABLE if type(getattr(_BLANK, field)) is int]
_NUMBERS = [field for field in _TABLE if field not in _POOLS]
# Gag, Chaos and XP. They decide only whether an entry can be afforded, which is alike for all.
ACCOUNTS = {field: getattr(_BLANK, field) for field in _TABLE if ROWS[field].posted}
_MOST_ROOTS = 4  # kept for each value, so that the state does not grow with the secrets


class SecretName(Struct, frozen=True, array_like=True, gc=False):
    source: int  # the hidden entry that brought it in
    any_word: bool  # one word of it gives it away


class Knowledge(Struct, gc=False, omit_defaults=True):
    """It is None until the first hidden entry, for until then the players know the truth."""

    state: State  # the table's numbers in it are stale: read it through `players_state`
    names: Mapping[str, SecretName] = {}
    roots: Mapping[str, tuple[int, ...]] = {}  # by a value's `path`, the secrets that changed it

    def copy(self) -> "Knowledge":
        return Knowledge(self.state.copy(), self.names, self.roots)


def players_state(known: Knowledge | None, s: State) -> State:
    """Returns what the players know when the true state is `s`. It is not to be changed."""
    if known is None:
        return s
    public = known.state.copy()
    public.entry = s.entry
    for field in _POOLS:
        setattr(public, field, getattr(s, field))
    for field in _NUMBERS:
        true, own = getattr(s, field), getattr(public, field)
        if true is not own and true != own:
            if others := [*filterfalse(_toons(public).__contains__, own | true)]:
                true = {who: n for who, n in true.items() if who not in others}
                true |= {who: own[who] for who in others if who in own}
            setattr(public, field, true)
    return public


def without_the_table(known: Knowledge | None) -> Knowledge | None:
    """Returns it as it is stored and compared, with nothing that `players_state` copies in."""
    if known is None:
        return None
    state = replace(known.state, entry=0, **dict.fromkeys(_POOLS, 0))
    for field in _NUMBERS:
        own = getattr(state, field).items()
        setattr(state, field, {who: n for who, n in own if not state.is_toon(who)})
    return Knowledge(state, known.names, known.roots)


_cast: tuple[object, frozenset[str]] = None, frozenset()


def _toons(s: State) -> frozenset[str]:
    """Retired or not. The last answer is kept, since few entries change a sheet."""
    global _cast
    if (cast := _cast)[0] is not s.sheets:
        cast = _cast = s.sheets, frozenset(filter(s.is_toon, s.sheets))
    return cast[1]


def step(s: State, known: Knowledge | None, entry: Entry, verdict: Verdict) -> Knowledge | None:
    """Takes both states through an entry, in place."""
    before = s.copy() if verdict.causes else s
    evolve(s, entry.events, entry.number)
    return follow(known, before, s, entry, verdict)


def follow(
    known: Knowledge | None, before: State, after: State, entry: Entry, verdict: Verdict
) -> Knowledge | None:
    """Takes the players' state, in place, through an entry that took `before` to `after`."""
    if known is None:
        if not verdict.causes:
            return None
        known = Knowledge(before.copy())
    if verdict.learned:
        _learn(known, verdict.learned, {told.entry for told in verdict.out})
    was = known.state.copy() if verdict.causes else known.state
    if events := verdict.events_of(entry):
        try:
            evolve(known.state, events, entry.number)
        except MISFITS:  # what they needed was lost to damage, or corrected after this point
            return known
    if verdict.causes:
        _record(known, was, before, after, entry, verdict)
    elif verdict.names:
        known.names = {name: x for name, x in known.names.items() if name not in verdict.names}
    if entry.command.is_boundary and known.roots:
        known.roots = {p: r for p, r in known.roots.items() if differs(after, known.state, p)}
    return known


def learned(old: Knowledge | None, new: Knowledge | None, s: State) -> Learned | None:
    """Returns the rows in which a reveal takes the players from `old` to `new`."""
    was, now = (without_the_table(each or Knowledge(s)) for each in (old, new))
    assert was and now
    rows = zip(ROWS, astuple(was.state), astuple(now.state), strict=True)
    changed = {
        field: b for field, a, b in rows if a is not b and encode(a) != encode(b)
    }  # in order too
    return Learned(tuple(changed), State(**changed))


def _learn(known: Knowledge, rows: Learned, out: set[int]) -> None:
    for field in rows.fields:
        setattr(known.state, field, getattr(rows.state, field))
    known.names = {name: x for name, x in known.names.items() if x.source not in out}
    waiting = ((p, tuple(n for n in roots if n not in out)) for p, roots in known.roots.items())
    known.roots = {p: roots for p, roots in waiting if roots}


def _record(
    known: Knowledge, was: State, before: State, after: State, entry: Entry, verdict: Verdict
) -> None:
    """Notes a hidden entry's names, and what it changed, so that a cause can be given later."""
    any_word = new_names(entry.command)
    for name in verdict.names:
        # A character's name outlasts a thing's of the same name, and is found more widely.
        if name not in known.names or any_word[name] > known.names[name].any_word:
            known.names = put(known.names, name, SecretName(entry.number, any_word[name]))
    own, roots = verdict.roots, dict(known.roots)
    for changed in _changes(before, after):
        field, key = unpair(changed)
        on_the_table = field in ACCOUNTS or (field in _NUMBERS and was.is_toon(key))
        if not on_the_table and differs(after, known.state, changed):
            earlier = roots.pop(changed, ()) if differs(before, was, changed) else ()
            roots[changed] = tuple(dict.fromkeys((*earlier, *own)))[-_MOST_ROOTS:]
    known.roots = roots


def _changes(before: State, after: State) -> Iterator[str]:
    for field in compress(ROWS, map(is_not, astuple(before), astuple(after))):
        old, new = getattr(before, field), getattr(after, field)
        if type(new) is dict:
            yield from (path(field, key) for key in old | new if old.get(key) != new.get(key))
        elif field != "entry":
            yield path(field)


def path(field: str, key: str = "") -> str:
    """Names a field of the state, or one key in it."""
    return pair(field, key)


def value_at(s: State, where: str) -> Any:
    field, key = unpair(where)
    return getattr(s, field).get(key) if key else getattr(s, field)


def differs(s: State, public: State, where: str) -> bool:
    return bool(value_at(s, where) != value_at(public, where))


def with_true_value(public: State, s: State, where: str) -> State:
    field, key = unpair(where)
    value, column = value_at(s, where), getattr(public, field)
    if key:
        value = drop(column, key) if value is None else put(column, key, value)
    return replace(public, **{field: value})

"""Which of an entry's words name a secret. This runs only when something is written."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from inkledger.core.decider import Command
from inkledger.core.fields import (
    Cast,
    Typed,
    describe,
    new_names,
    references,
    tidy_symbols,
)
from inkledger.core.lifetimes import State
from inkledger.core.names import caseless
from inkledger.core.records import unpair
from inkledger.entries import Entry, Position, Withheld
from inkledger.rules.reveals import Reveal
from inkledger.rules.skills import book_skill
from inkledger.secrecy.knowledge import SecretName

SecretNames = Mapping[str, SecretName]


def typed_words(entry: Entry) -> Iterator[str]:
    """Only what was written for the players: a secret "Doctor Strain" must not hide all Strain."""
    for field in _prose_fields(type(entry.command)):
        if value := getattr(entry.command, field):
            yield from filter(_is_text, value if type(value) is tuple else (value,))
    if (entry.note or entry.tell) and not entry.adjustment:
        yield from filter(None, (entry.note, entry.tell))


def _is_text(value: object) -> bool:
    return type(value) is str and not value.startswith("id:")


@cache
def _prose_fields(command: type[Command]) -> list[str]:
    return [
        field.name
        for field in describe(command).values()
        if field.type is str and not field.choices and not isinstance(field.kind, Cast)
        if field.kind != Typed(tidy_symbols) and field.name not in (command.in_the_open or ())
    ]


def cast_names(entry: Entry) -> set[str]:
    """Returns the names that it gives to characters and vehicles, which cannot be withheld."""
    return {name for name, any_word in new_names(entry.command).items() if any_word}


def beside(entry: Entry) -> list[int]:
    """Returns the entries that it comments on, and so is hidden with."""
    return [] if isinstance(entry.command, Reveal) else references(entry.command)


def named_in(entry: Entry, names: SecretNames, public: State) -> dict[str, tuple[str, ...]]:
    """Returns each secret name in an entry's words, with the texts that hold it."""
    found: dict[str, tuple[str, ...]] = {}
    if texts := names and list(typed_words(entry)):
        from inkledger.secrecy.judging.net import net

        search = net(tuple((n, x.any_word) for n, x in names.items()), _public_cast(public))
        for text in texts:
            for name in search.named_in(text):
                if names[name].source != entry.number and not _is_a_relative(entry, text, name):
                    found[name] = *found.get(name, ()), text
    return found


def _public_cast(public: State) -> tuple[str, ...]:
    return tuple(name for who, name in public.names.items() if who not in public.thread)


def _is_a_relative(entry: Entry, text: str, secret: str) -> bool:
    """Two secrets may share a surname, and either may come out alone."""
    return entry.secret and text in cast_names(entry) and caseless(secret) not in caseless(text)


def is_public_name(name: str, any_word: bool, public: State) -> bool:
    """Whether the players have that very name. Gear called Ruby does not tell of a person."""
    if any_word:
        return caseless(name) in map(caseless, public.names.values())
    held = (public.bits, public.counters, public.condition)
    known = [*public.names.values(), *(unpair(key)[1] for column in held for key in column)]
    known += (key for sheet in public.sheets.values() for key in (*sheet.skills, *sheet.items))
    return bool(book_skill(name)) or caseless(name) in map(caseless, known)


class EarlierWords:
    """All that has been typed, indexed so that each new secret name is quick to look for."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        from inkledger.secrecy.judging.net import Concordance

        self._concordance = Concordance()
        self._typed_in: dict[str, list[tuple[int, Position, bool]]] = {}
        self._beside: dict[int, list[Entry]] = {}
        self._first_given: dict[str, Position] = {}
        self._out: set[int] = set()
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        for text in typed_words(entry):
            if text not in cast_names(entry):
                self._concordance.add(text)
                is_open = not (entry.secret or (entry.verdict and entry.verdict.causes))
                self._typed_in.setdefault(text, []).append((entry.number, entry.position, is_open))
        for number in beside(entry):
            self._beside.setdefault(number, []).append(entry)
        for name, any_word in new_names(entry.command).items():
            if not any_word:
                self._first_given.setdefault(caseless(name), entry.position)
        if entry.verdict:
            self._out.update(told.entry for told in entry.verdict.out)

    def taken_by(self, entry: Entry, name: str, any_word: bool, public: State) -> list[Withheld]:
        """Returns the words before that entry which give its secret name away."""
        from inkledger.secrecy.judging.net import net

        search = net(((name, any_word),), _public_cast(public))
        texts: dict[int, tuple[str, ...]] = {}
        # If an earlier secret gave that very name, the words since then come out with that one.
        given = None if any_word else self._first_given.get(caseless(name))
        until = min(given or entry.position, entry.position)
        for text in self._concordance.naming(search):
            # The bare name is never taken, or all that is called so would leave the players' view.
            is_the_name = not any_word and caseless(text) == caseless(name)
            for number, position, is_open in self._typed_in[text]:
                if position < entry.position and is_the_name and (is_open or number in self._out):
                    return []  # the table has used that very name, as of a skill that it rolled
                if position < until and not is_the_name:
                    texts[number] = *texts.get(number, ()), text
        for number in list(texts):
            rulings = (r for r in self._beside.get(number, ()) if r.position < entry.position)
            texts |= {ruling.number: tuple(typed_words(ruling)) for ruling in rulings}
        return [Withheld(number, entry.number, name, texts[number]) for number in sorted(texts)]

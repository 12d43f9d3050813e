"""Reading an entry's words as it is written: what they name, and which names they bring in."""

import datetime
from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from inkledger.core.decider import Command, Context
from inkledger.core.fields import Cast, Held, Introduced, clean, fields_of, kinds, new_names
from inkledger.core.lifetimes import State
from inkledger.core.names import caseless, same_name
from inkledger.core.texts import tidy_skill
from inkledger.entries import Cause, Entry, Verdict, Withheld
from inkledger.errors import Refused
from inkledger.secrecy.judging.judge import reliance
from inkledger.secrecy.judging.words import (
    EarlierWords,
    SecretNames,
    cast_names,
    is_public_name,
    named_in,
)
from inkledger.secrecy.knowledge import Knowledge, players_state


def with_mentions(
    found: Verdict,
    entry: Entry,
    names: SecretNames,
    s: State,
    known: Knowledge | None,
    *,
    only_words: bool = False,
) -> Verdict:
    """Adds those of `names` that its words hold. With `only_words`, what it did stays in sight."""
    if not names:
        return found
    mentions, withheld = list(found.mentions), list(found.withheld)
    for name, texts in named_in(entry, names, (known.state if known else s)).items():
        source = names[name].source
        again = given_again(entry, names, known)
        if not (names[name].any_word or only_words):  # to use a secret Bit is to rely on it
            held = [
                getattr(entry.command, field) for field, _ in fields_of(type(entry.command), Held)
            ]
            texts = tuple(text for text in texts if text not in held)
        # A character's name that is given again may share a word with another former one.
        if name in again or (cast_names(entry) and not (known and name in known.names)):
            texts = tuple(text for text in texts if not same_name(text, again))
        if not texts:
            continue
        if only_words or entry.command.outlasts_its_words:
            own = tuple(text for text in texts if text not in cast_names(entry))
            withheld.append(Withheld(entry.number, source, name, own))
        else:
            mentions.append(Cause("names", (source,), name))
    if (len(mentions), len(withheld)) == (len(found.mentions), len(found.withheld)):
        return found
    return replace(
        found, mentions=tuple(dict.fromkeys(mentions)), withheld=tuple(dict.fromkeys(withheld))
    )


def given_again(entry: Entry, names: SecretNames, known: Knowledge | None) -> list[str]:
    """Returns the secret names that it gives, whole, to something new: the GM's own doing.

    Never a present secret character's, nor a skill's, which the ledger may have completed.
    """
    given = {
        caseless(getattr(entry.command, field)): kind.any_word
        for field, kind in fields_of(type(entry.command), Introduced)
        if kind.tidy is not tidy_skill
    }
    return [
        name
        for name, secret in (names.items() if given else ())
        if given.get(caseless(name)) is secret.any_word
        if not (secret.any_word and known and name in known.names)
    ]


def with_what_was_filled_in(
    found: Verdict, entry: Entry, typed: Command, s: State, known: Knowledge | None
) -> Verdict:
    """Adds the secret from which the ledger filled in a field, as it does from an alias."""
    if known is None or type(typed).prepare is Command.prepare:
        return found
    fields = [name for name, kind in kinds(type(typed)).items() if not isinstance(kind, Cast)]
    filled = [name for name in fields if getattr(typed, name) != getattr(entry.command, name)]
    if not filled:
        return found
    typed, context = clean(s, typed), Context(Random(0), datetime.date.today())

    def values(state: State) -> list[object] | None:
        try:
            command = typed.prepare(state, context)
        except (Refused, LookupError):  # it involves a secret, which hides it anyway
            return None
        return [getattr(command, name) for name in filled]

    if (true := values(s)) == (public := values(players_state(known, s))) or public is None:
        return found
    cause = reliance(entry, s, known, lambda trial: values(trial) == true)
    return replace(found, mentions=(*found.mentions, cause)) if cause.entries else found


def with_names(
    verdict: Verdict,
    entry: Entry,
    s: State,
    known: Knowledge | None,
    earlier: Callable[[], EarlierWords] | None,
) -> Verdict:
    """Adds the names that a hidden entry makes secret, or that an open one makes public.

    A secret character, or anything that the GM marked, also takes the `earlier` words that name it.
    """
    if not (given := new_names(entry.command)) or not (known or verdict.causes):
        return verdict
    if not verdict.causes:
        assert known is not None
        return replace(verdict, names=tuple(given_again(entry, known.names, known)))
    public, withheld = known.state if known else s, list(verdict.withheld)
    names = tuple(name for name in given if not is_public_name(name, given[name], public))
    for name in names:
        if earlier and (given[name] or entry.secret):
            withheld += earlier().taken_by(entry, name, given[name], public)
    return replace(verdict, names=names, withheld=tuple(dict.fromkeys(withheld)))

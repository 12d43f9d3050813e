"""One version of an entry of which each copy has its own."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from inkledger.core.fields import Typed, describe, in_order
from inkledger.corrections.effects import MARK_WORDS
from inkledger.corrections.standing import MARKS
from inkledger.entries import Entry

_FACTS = ("command", "public", "threads", *MARKS)  # all that an amendment can change
_WORDS = {"command", "note", "tell"}


def changes(old: Entry, new: Entry) -> dict[str, Any]:
    return {name: value for name in _FACTS if (value := getattr(new, name)) != getattr(old, name)}


def amended(was: Entry, ours: Entry, theirs: Entry) -> Entry | None:
    """Ours with the whole of their amendment; None if that clashes with our own.

    Taking off secrecy clashes with any other words, since the GM did it for those words alone.
    """
    own, other = changes(was, ours), changes(was, theirs)
    differing = changes(ours, theirs).keys() - {"threads"}
    if differing & own.keys() & other.keys():
        return None
    for one, another in ((own, other), (other, own)):
        if (one.get("public") or one.get("secret") is False) and _WORDS & differing & {*another}:
            return None
    dropped = {*was.threads} - ({*ours.threads} & {*theirs.threads})
    other["threads"] = in_order({*ours.threads, *theirs.threads} - dropped)
    return replace(ours, **other)


def combined(ours: Entry, theirs: Entry) -> tuple[Entry, bool]:
    """Two records of one event as one, and whether it holds all that theirs says.

    It has the words, marks and options of both. Where an option differs, ours stands.
    """
    options, is_whole = {}, True
    for name, field in describe(type(ours.command)).items():
        own, other = getattr(ours.command, name), getattr(theirs.command, name, field.default)
        if own == field.default:
            options[name] = other
        elif field.many and not isinstance(field.kind, Typed):
            options[name] = tuple(dict.fromkeys((*own, *other)))
        else:
            is_whole &= other in (own, field.default)
    both = replace(
        ours,
        command=replace(ours.command, **options),
        threads=in_order({*ours.threads, *theirs.threads}),
        **{mark: _either(getattr(ours, mark), getattr(theirs, mark)) for mark in MARKS},
    )
    is_vouched = any(e.public and _WORDS.isdisjoint(changes(e, both)) for e in (ours, theirs))
    return replace(both, public=is_vouched and not both.secret), is_whole


def _either(own: Any, other: Any) -> Any:
    """Two texts are joined, in the same order whichever copy merges, and neither of them twice."""
    if not (isinstance(own, str) and isinstance(other, str)):
        return own or other
    short, long = sorted(sorted((own, other)), key=len)
    return long if f" / {short} / " in f" / {long} / " else f"{short} / {long}"


def in_full(entry: Entry, names: Mapping[str, str]) -> str:
    """Its sentence, with its marks and the options that a sentence may leave out."""
    sentence = entry.sentence(names)
    details = [*_options(entry, names, sentence)]
    details += (word for mark, word in MARK_WORDS.items() if getattr(entry, mark))
    details += (f"in the thread “{names.get(thread, thread)}”" for thread in entry.threads)
    details += [f"told as “{entry.tell}”"] if entry.tell else []
    details += [f"overruled: {entry.override}"] if entry.override else []
    return f"{sentence} ({'; '.join(details)})" if details else sentence


def _options(entry: Entry, names: Mapping[str, str], sentence: str) -> Iterator[str]:
    for name, field in describe(type(entry.command)).items():
        if (value := getattr(entry.command, name)) == field.default:
            continue
        items = value if isinstance(value, tuple) else [value]
        texts = [" ".join(names.get(text, text).split()) for text in map(str, items)]
        if field.type is not str or not all(text in sentence for text in texts):
            yield name.replace("_", " ") + ("" if value is True else f" {', '.join(texts)}")

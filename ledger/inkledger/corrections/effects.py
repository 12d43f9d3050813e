"""What a correction did to each entry, in words."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from inkledger.core.decider import Names
from inkledger.core.fields import Cast, kinds
from inkledger.entries import Entry
from inkledger.history.receipts import FLAGS, Effect, shown

MARK_WORDS = {
    "star": "starred",
    "secret": "secret",
    "omit": "left out of recaps",
    "public": "vouched for as public",
}


def effects(entry: Entry, was: Mapping[int, Entry], names: Names) -> Iterator[Effect]:
    """`was` has what stood just before the correction, for each entry that it struck or revised."""
    done = entry.correction
    assert done is not None
    for number in done.struck:
        if gone := was.get(number):
            whose = f" (entered by {gone.by})" if gone.by else ""
            yield Effect(number, "struck", gone.sentence(names) + whose, by=gone.by)
    added, stood = {entry.number, *done.added}, set(done.stood)
    for new in done.revised:
        if old := was.get(new.number):
            old = replace(old, verdict=new.verdict, verdicts=new.verdicts)
        if old == new:  # only its verdict changed, or an amendment that a later one had replaced
            continue
        text = new.sentence(names)
        if old is None:
            what = "inserted" if new.number in added else "restored"
        elif old.position != new.position:
            what = "moved"
        elif replace(old, events=()) == replace(new, events=()):
            what = "restated"
        else:
            what = "overruled" if new.number in stood and not old.override else "amended"
        told = old.sentence(names) if old else None
        yield Effect(
            new.number,
            what,
            text + "".join(_untold(old, new, names)) + _marks(old, new) + _tags(old, new, names),
            None if told == text else told,
        )
    yield from (Effect(flag.entry, "flagged", FLAGS[flag.why]) for flag in done.flags)


def _untold(old: Entry | None, new: Entry, names: Names) -> Iterator[str]:
    """Each changed value that neither sentence gives, such as a session's date."""
    if old is None or old.command == new.command or type(old.command) is not type(new.command):
        return
    for field in new.command.__struct_fields__:
        was, now = getattr(old.command, field), getattr(new.command, field)
        if was != now and all(isinstance(value, str | int | None) for value in (was, now)):
            a, b = (" ".join(shown("", value).split()) for value in (was, now))
            if isinstance(kinds(type(new.command)).get(field), Cast):
                a, b = names.get(a, a), names.get(b, b)
            if a not in old.sentence(names) and b not in new.sentence(names):
                yield f" ({field.replace('_', ' ')}: {a} → {b})"


def _tags(old: Entry | None, new: Entry, names: Names) -> str:
    had = old.threads if old else ()
    gained = (f" (in the thread “{names.get(t, t)}”)" for t in new.threads if t not in had)
    lost = (f" (out of the thread “{names.get(t, t)}”)" for t in had if t not in new.threads)
    return "".join((*gained, *lost))


def _marks(old: Entry | None, new: Entry) -> str:
    if old is None:
        return "".join(f" ({word})" for mark, word in MARK_WORDS.items() if getattr(new, mark))
    marks = "".join(
        f" ({'now' if getattr(new, mark) else 'no longer'} {word})"
        for mark, word in MARK_WORDS.items()
        if getattr(new, mark) != getattr(old, mark)
    )
    if new.tell != old.tell:
        marks += f" (now told as “{new.tell}”)" if new.tell else " (now told as it is logged)"
    return marks + " (secret)" * (new.secret and old.secret)

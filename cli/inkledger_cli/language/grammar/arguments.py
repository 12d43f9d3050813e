"""Values that a line must have: its arguments in any order, and lists of names."""

from inkledger.core import limits
from inkledger.core.names import same_name, words_of
from inkledger_cli.language.grammar import naming, words
from inkledger_cli.language.grammar.line import Line
from inkledger_cli.language.grammar.phrases import phrase
from inkledger_cli.language.grammar.signature import SURE, Found, Slot
from inkledger_cli.language.grammar.texts import stands_apart
from inkledger_cli.language.grammar.values import value


def find_argument(line: Line, start: int) -> tuple[int, Found] | None:
    """The first argument that knows these words, and where they begin: `for 5`, `to the sled`."""
    waiting = line.waiting
    for at in range(start, len(line.words))[:3] if waiting and not waiting[0].is_text else ():
        for slot in waiting if line.keys[at] or not waiting[0].required else waiting[:1]:
            leads = {slot.name, *slot.lead.split(), *words.LEADS.get(slot.kind, ())}
            is_led = leads.issuperset(line.keys[start:at]) and line.words[at] != slot.lead
            found = is_led and value(line, slot, at)
            if not found or not (found.strength or (slot is waiting[0] and at == start)):
                continue
            # An optional one that is a name, or only like a choice, may as well begin the note.
            is_exact = slot.kind != "known" and (slot.kind != "choice" or found.strength == SURE)
            if slot.required or slot.many or is_exact or not at or stands_apart(line, found):
                return at, found
    return None


def needed(line: Line, slot: Slot, at: int) -> Found:
    """A value that must be here. If its slot does not know it, whoever uses it will say so."""
    if found := value(line, slot, at):
        return found
    if slot.kind == "number":
        raise line.usage(f"{line.show(at)} is not a whole number.")
    if slot.kind == "choice":
        cause = f"{line.show(at)} is not one of {', '.join(slot.choices)}."
        if close := words.slips(line.keys[at], slot.choices, 0.6):
            return Found(slot, (close[0],), at + 1, doubt=cause)
        raise line.usage(cause)
    stop = len(line.words) if slot.name == line.sig.rest and line.keys[at] else at + 1
    line.strangers.append((slot, typed := naming.name_of(line.words[at:stop], line.known(slot))))
    return Found(slot, (typed,), stop)


def take_all(line: Line, slot: Slot, at: int) -> int:
    """Take the slot's value, or its list of them, and return where that stops."""
    if slot.many and slot.kind == "word" and not slot.flag:  # a query, or a campaign's title
        return line.take(Found(slot, tuple(map(str, line.words[at:])), len(line.words)))
    if slot.many and slot.kind != "word":
        parts = naming.pieces(line.words[at], line.known(slot))
        line.read([*line.words[:at], *parts, *line.words[at + 1 :]])
    return take_more(line, slot, line.take(needed(line, slot, at)))


def take_more(line: Line, slot: Slot, at: int) -> int:
    """The rest of a list, which commas, `and` or spaces part."""
    if not slot.many or slot.kind == "word" or at == len(line.words):
        return at
    start = at + (line.keys[at] in words.JOINERS and at + 1 < len(line.words))
    if not _goes_on(line, slot, start, start > at or line.words[at - 1].endswith(",")):
        return at
    if len(line.values[slot.name]) >= limits.LIST:
        raise line.usage(f"The line lists more than {limits.LIST} names.")
    if line.keys[at - 1] in words.EVERYONE and start == at:
        cause = f"{line.show(at - 1)} is the ensemble, and needs no other name."
        if not value(line, slot, at):  # `all but pip`
            raise line.usage(cause, "To leave someone out, name the others.")
        line.doubts.append(cause)
    return take_all(line, slot, start)


def _goes_on(line: Line, slot: Slot, at: int, is_listed: bool) -> bool:
    found, word, due, names = value(line, slot, at), line.words[at], line.due, line.known(slot)
    if slot.kind != "known" or (is_listed and not line.keys[at]):
        return bool(found) or slot.kind == "known"
    stop = found.stop if found else at + 1
    if due and not is_listed:  # these words are the next argument's, whomever they resemble
        is_its = not line.keys[at] if due.is_text else words.is_count(line.keys[at])
        if is_its or (due.required and stop == len(line.words) and due.kind != "known"):
            return False
    cause = f"{line.show(at)} could be another name, or begin a text."
    if found and found.strength:
        is_exact = due and due.required and (not due.is_text or same_name(found.values[0], names))
        is_plain = is_listed or is_exact or naming.are_names(line.words[stop:][:20], names)
        return bool(is_plain or stands_apart(line, found) or line.either(cause))
    # A name that the campaign lacks may be misspelt, or added by an earlier line of an edit.
    if find_argument(line, at) or (not word.istitle() and phrase(line, at)):
        return False
    if is_listed and not word.islower():
        return True
    if due and due.is_text:
        parts = (part for name in names for part in words_of(name))
        return bool(slot.flag and words.slips(line.keys[at], parts, 0.7) and line.either(cause))
    return bool(due) or not (is_prose(line, at) or slot in line.sig.arguments[:1])


def is_prose(line: Line, at: int) -> bool:
    """Whether the words from here are a sentence, and no list of names."""
    rest = zip(line.words[at:], line.keys[at:], strict=True)
    is_long = len(line.words) - at >= words.SENTENCE
    return is_long and bool(line.keys[at]) and any(key and word.islower() for word, key in rest)

"""Options without their dashes: `might 3`, `5 xp`, `in shtick`, `once per scene`, `passive`."""

import re

from msgspec.structs import replace

from inkledger.core.names import words_of
from inkledger_cli.language.grammar import words
from inkledger_cli.language.grammar.line import Line
from inkledger_cli.language.grammar.signature import FAINT, IDLE, PLAIN, SURE, Found, Slot
from inkledger_cli.language.grammar.values import SYMBOLS, symbol, value

_LONGEST_NAME, _LONGEST_CHAIN = 4, 24


def phrase(line: Line, at: int, leading: bool = False) -> Found | None:
    """The option that the words here give. No text stands before one that is `leading`."""
    if at >= len(line.words):
        return None
    if (found := _phrase(line, at, leading)) or at + 1 == len(line.words):
        return found
    word = line.keys[at]
    if word in words.JOINERS or words.is_dash(line.words[at]):
        found = _phrase(line, at + 1, leading)
        is_term = found and found.slot.kind == "result" and line.keys[at + 1] in SYMBOLS
        return replace(found, strength=SURE) if found and is_term else found
    if (word in words.PREPOSITIONS and word != "of") or word == "but":  # for 5 xp, with a boon
        found = _phrase(line, at + 1, False)
    is_more = found and found.slot.kind == "result" and "result" in line.values
    return found if is_more or (found and words.is_count(line.keys[at + 1])) else None


def chain(line: Line, first: Found) -> list[Found]:
    """That phrase, and those that follow it with nothing between."""
    found = [first]
    while found[-1].values and len(found) < _LONGEST_CHAIN:
        after = phrase(line, found[-1].stop)
        if not after or (not after.slot.repeats and any(after.slot is f.slot for f in found)):
            break
        found.append(after)
    return found


def _phrase(line: Line, at: int, leading: bool) -> Found | None:
    if line.keys[at] and (found := _rate(line, at) or _named(line, at) or _value_first(line, at)):
        return found
    if result := line.sig.options.get("result"):
        is_due = leading and "result" not in line.given and not line.spare(result)
        if found := symbol(line, result, at, is_due):
            return found
    return _value_alone(line, at, leading) if line.keys[at] else None


def _option_at(line: Line, at: int) -> tuple[Slot, int] | None:
    """The option whose name is here, and where that stops. Before a number its start will do."""
    spoken, first = line.sig.spoken, line.key(at)
    if first in SYMBOLS and "result" in line.sig.options and line.key(at + 1)[:2] != "di":
        return None
    if first.partition("-")[0] in line.sig.openers:
        for stop in range(min(len(line.keys), at + _LONGEST_NAME), at, -1):
            slot = spoken.get(" ".join(line.keys[at:stop]).replace("-", " "))
            if slot and line.is_free(slot):
                return slot, stop
    if len(first) > 2 and first not in words.SMALL and line.key(at + 1)[-1:].isdigit():
        slots = {slot for name, slot in spoken.items() if name.startswith(first)}
        if len(slots) == 1 and (slot := slots.pop()).kind == "number" and line.is_free(slot):
            return slot, at + 1
    return None


def _named(line: Line, at: int) -> Found | None:
    """`might 3`. A text's value is left for the parser, which finds where it ends."""
    if not (option := _option_at(line, at)):
        return None
    slot, stop = option
    if slot.kind == "flag":
        if slot.name == IDLE and stop > at + 1:  # "on set" is prose, and "on-set" is not
            return None
        is_compound = stop > at + 1 or "-" in slot.flag or slot.flag in SYMBOLS
        is_rare = slot.is_mark and slot.flag not in ("secret", "star")
        return Found(slot, (True,), stop, FAINT if is_rare else SURE if is_compound else PLAIN)
    found = value(line, slot, stop + (line.key(stop) == "the")) or value(line, slot, stop)
    if found and slot.arity > 1:
        second = value(line, slot, found.stop)
        return second and replace(second, values=found.values + second.values)
    if found and (found.strength or slot.kind != "known"):
        if at and line.keys[at] in words.LINKS:  # a title may end so: `Life without Pip`
            return replace(found, strength=PLAIN, doubt=line.option_or_text(at, found))
        is_vague = slot.kind in ("known", "number") and found.strength < SURE
        return replace(found, strength=FAINT if slot.is_mark else PLAIN if is_vague else SURE)
    if not slot.is_text or stop == len(line.words) or line.keys[stop] == "of":
        return None
    if line.keys[stop].isdigit() and line.known(slot):  # difficulty 2
        return Found(slot, (line.keys[stop],), stop + 1)
    if not line.keys[stop] or line.words[stop - 1].endswith(":"):
        return Found(slot, (), stop)
    return Found(slot, (), stop, FAINT if slot.is_mark and slot.flag != "note" else PLAIN)


def _value_first(line: Line, at: int) -> Found | None:
    """`5 xp`, `+1 melee defense`, `mo absent`; and as one word, `5xp` or `might=2`."""
    if joined := re.fullmatch(r"([a-z-]+)=(-?\d{1,9})|(\d{1,9})([a-z]+)", line.keys[at]):
        slot = line.free(flag := joined[1] or joined[4])
        if slot and slot.kind == "number" and flag not in SYMBOLS:
            return Found(slot, (int(joined[2] or joined[3]),), at + 1)
    for stop in range(at + 1, min(len(line.keys), at + _LONGEST_NAME)):
        option = line.keys[stop] not in words.SMALL and _option_at(line, stop)
        if option and option[0].kind in ("number", "known", "choice") and not option[0].is_mark:
            slot, end = option
            found, own = value(line, slot, at), value(line, slot, end)
            # In `Guard 2 might 3`, the option has a value of its own.
            if found and found.stop == stop and not (own and not _option_at(line, own.stop)):
                return replace(found, stop=end) if slot.arity == 1 else None
    return None


def _rate(line: Line, at: int) -> Found | None:
    """`once per scene`, `2/session`."""
    pattern = r"(\w+)(?: uses| times)?(?: per | an? | each | ?/ ?)(\w+)"
    if (uses := line.free("uses")) and (rate := re.match(pattern, " ".join(line.keys[at:][:4]))):
        count = words.TIMES.get(rate[1]) or words.number(rate[1])
        limit, stop = line.sig.choosers.get(rate[2]), at + len(rate[0].split())
        if count and limit and line.is_free(limit):
            return Found(uses, (count,), stop, also=Found(limit, (rate[2],), stop))
    return None


def _value_alone(line: Line, at: int, leading: bool) -> Found | None:
    """A choice, a slip, or a value of an option that is declared to need no name."""
    sig, is_last = line.sig, at + 1 == len(line.keys)
    for stop in (at + 2 - is_last, at + 1):
        slot = sig.choosers.get(choice := "-".join(line.keys[at:stop]))
        if slot and line.is_free(slot):
            return Found(slot, (choice,), stop, PLAIN)
    if is_last and (slip := _slip(line, at, leading)):
        return slip
    for slot in filter(line.is_free, sig.bare):
        if not (found := value(line, slot, at)) or (slot.kind == "known" and not found.strength):
            continue
        if slot.kind == "shaped":
            return found if found.strength or found.stop == at + 1 else None
        # Where the command names nobody else, a name that begins its note is likely to be meant.
        is_sole = leading and all(each.kind != "known" for each in sig.arguments)
        is_name = is_sole and any(
            line.keys[found.stop - 1] in words_of(n)[-1:] for n in line.known(slot)
        )
        return replace(found, strength=PLAIN if is_name else FAINT)
    return None


def _slip(line: Line, at: int, leading: bool) -> Found | None:
    """A last word that may be a misspelt flag, or a number that lacks its option."""
    word, options = line.keys[at], line.sig.options
    if line.sig.only_reads or word == "secrets":
        return None
    own = [slot for slot in options.values() if not slot.is_mark and line.is_free(slot)]
    flags = [slot.flag for slot in own if slot.kind == "flag" and leading]
    flags += ["secret"] if word[:2] in ("se", "sc") and line.free("secret") else []
    found = [Found(options[flag], (True,), at + 1) for flag in words.slips(word, flags, 0.8)]
    if words.is_count(word) and (due := line.due) and due.kind == "name" and not line.spare(due):
        found += filter(None, (value(line, slot, at) for slot in own if slot.kind == "number"))
    doubt = f"{line.show(at)} may be meant for --{found[0].slot.flag}." if found else ""
    return replace(found[0], strength=PLAIN, doubt=doubt) if found else None

"""Where a text begins and ends.

A phrase at the edge of a text is weighed. If it is SURE it is an option, if FAINT it is more of the
text, and if PLAIN the line has both readings.
"""

from inkledger_cli.language.grammar import words
from inkledger_cli.language.grammar.line import Line
from inkledger_cli.language.grammar.phrases import chain, phrase
from inkledger_cli.language.grammar.signature import FAINT, PLAIN, SURE, Found, Slot
from inkledger_cli.language.grammar.values import value
from inkledger_cli.language.grammar.words import DETERMINERS, SENTENCE, is_count

_NEAR = 40  # words


def stands_apart(line: Line, found: Found) -> bool:
    """Whether what follows a phrase shows that it does not begin a sentence."""
    phrases = chain(line, found)
    return (
        any(each.values and line.breaks_at(each.stop) for each in phrases)
        or any(each.strength == SURE for each in phrases[1:])
        or any(value(line, slot, found.stop) for slot in line.waiting if not slot.is_text)
    )


def comes_first(line: Line, text: Slot | None, at: int, found: Found) -> bool:
    """Whether a phrase is an option, where it could begin that argument, or else the note."""
    slot, weight, word = found.slot, found.strength, line.words[at]
    following = "".join(line.words[found.stop : found.stop + 1])
    if text:
        is_all = chain(line, found)[-1].stop == len(line.words)
        if not found.values or not line.keys[at] or (is_all and text.required):
            return False
        if is_all:  # `scene off set`, but not `scene Star`
            return not word.istitle() or weight == SURE or slot.flag == "secret"
        if text.kind != "prose" and word.istitle() and following.istitle():  # Secret Passage
            return False
        if slot.is_mark or weight == FAINT:
            weight = FAINT
        elif text.kind == "prose":
            weight -= following not in DETERMINERS  # `ruling funny the pie falls up`
        else:
            weight = SURE if following.istitle() else weight - 1  # `npc add rival Sharkey`
    elif not found.values:
        weight += not slot.is_mark
    elif weight == PLAIN and slot.kind == "flag" and len(line.words) - at >= SENTENCE:
        # The subject of a sentence: "net falls on him", "star of the show".
        weight -= following == "of" or following.endswith("s") or slot.flag == "star"
    weight = PLAIN if slot.flag == "secret" else weight
    return stands_apart(line, found) or _is_option(line, at, found, weight)


def text_end(line: Line, text: Slot, start: int, end: int, runs_on: bool = False) -> int:
    """A text stops at the first option in it. One that `runs_on` came after its own dashes."""
    for at in () if runs_on and line.sig.only_reads else range(start + 1, end):
        if line.keys[at] and (found := phrase(line, at)):
            weight = _weigh(line, text, start, at, found)
            if runs_on and text.kind == "prose" and found.slot.flag != "secret":
                weight = min(weight, found.strength - (found.slot.kind != "result"), PLAIN)
            if _is_option(line, at, found, weight):
                return at
    return end


def _is_option(line: Line, at: int, found: Found, weight: int) -> bool:
    cause = line.option_or_text(at, found)
    is_option = weight >= SURE or (weight == PLAIN and line.either(cause))
    if weight == PLAIN and not is_option and found.slot.flag == "secret":
        line.doubts.append(cause)  # even if this proves to be the only reading
    return is_option


def _weigh(line: Line, text: Slot, start: int, at: int, found: Found) -> int:
    """How surely a phrase that comes after some of a text is no more of it."""
    weight, word, before = found.strength, line.words[at], line.key(at - 1)
    last = chain(line, found)[-1]
    is_last = last.stop == len(line.words) or not last.values
    if line.breaks_at(at) and is_last and (found.values or weight == SURE):
        return SURE
    if not is_count(line.keys[at]) and (before in DETERMINERS or before.endswith(("'s", "’s"))):
        return FAINT  # a noun, as in "keeps a secret"
    if before == "not" and is_last:  # to offer the option would be to offer the opposite
        line.doubts.append(f"{line.show(at - 1, found.stop)} is no option. Leave it out.")
        return FAINT
    if found.doubt and is_last:
        return PLAIN
    is_marked = text.kind != "prose" and word.islower() and not line.text(start, at).islower()
    if found.slot.flag == "secret":
        return PLAIN + is_marked if is_last else PLAIN * words.is_dash(line.words[at - 1])
    if weight < SURE and (before in words.PREPOSITIONS or word[0].isupper()):
        return FAINT  # "ready for action", "Plate Armor"
    if text.kind == "prose":
        return _after_prose(line, text, at, found, is_last)
    if weight != PLAIN or (text.kind == "title" and not found.values):
        return weight if weight == SURE else FAINT
    if not is_last and last.strength < SURE:
        return FAINT
    # A name's capitals show where it ends, and so does a line that is plainly without dashes.
    later = (phrase(line, n) for n in range(found.stop, len(line.words))[:_NEAR])
    is_clear = is_marked or any(each and each.strength == SURE for each in later)
    return SURE if is_clear and found.slot.flag != "star" else PLAIN


def _after_prose(line: Line, text: Slot, at: int, found: Found, is_last: bool) -> int:
    slot, weight = found.slot, found.strength
    if slot.flag in line.sig.habits.ordinary.split():
        return FAINT
    if not found.values and weight < SURE:  # `shtick always late want A hug`
        is_dashless = text.flag and not text.is_mark
        return weight + line.words[found.stop][:1].isupper() if is_dashless else FAINT
    if weight < SURE and line.key(at - 2) in DETERMINERS:  # "a shooting star"
        return FAINT
    # A note may end in a name or a second result, and an argument in anything but the first.
    is_tail = text.flag and slot.kind != "known"
    if slot.kind == "result":
        is_tail = "result" not in line.values
    return min(weight - (not is_last), SURE if is_tail else PLAIN)

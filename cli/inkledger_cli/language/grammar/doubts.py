"""What may not slide into a text: a count, a name, a dice symbol, or the command's own words.

Each check looks at the words from `start` to `end`, and says what else they could be.
"""

import re

from inkledger.core.dice.symbols import likely_symbol
from inkledger.core.lifetimes import TABLE
from inkledger.core.names import resembles, same_name, words_of
from inkledger.core.tracks import KINDS
from inkledger_cli.language.grammar import words
from inkledger_cli.language.grammar.line import Line
from inkledger_cli.language.grammar.naming import are_names, looks_like_name
from inkledger_cli.language.grammar.signature import Slot
from inkledger_cli.language.grammar.values import SYMBOLS
from inkledger_cli.language.grammar.words import LINKS, SENTENCE, SMALL, is_count

_MEASURES = {name for name, kind in KINDS.items() if kind.row.seen is TABLE}  # strain, xp...


def check(line: Line, text: Slot, start: int, end: int) -> None:
    checks = (_count, _name, _symbol, _own_word) if text.flag else (_in_argument,)
    if line.keys[start] and not line.sig.only_reads:
        for what in filter(None, (each(line, text, start, end) for each in checks)):
            line.doubts.append(f"{line.show(start, end)} could {what}, or be the {text.name}.")


def _in_argument(line: Line, text: Slot, start: int, end: int) -> str | None:
    sig, keys, first = line.sig, line.keys[start:end], line.sig.arguments[0]
    if is_count(line.key(start - 1)) and is_count(keys[0]) and first is not text:
        return "be more of the number"
    # Where numbers go after options, a name with one at either end may lack the option.
    if text.kind == "name" and any(slot.kind == "number" for slot in sig.options.values()):
        figures = [word for word in keys[1:] if re.match(r"[-+x×]?\d(?!\d*(st|nd|rd|th))", word)]
        is_led = keys[1:] and is_count(keys[0])
        if is_led or (figures and (figures[-1] == keys[-1] or not figures[-1].isdigit())):
            return "hold a count"
    option = line.free(line.words[end - 1]) if keys[1:] and text.kind != "prose" else None
    if option and option.kind in ("number", "known") and not option.is_mark:
        return f"lack a value for --{option.flag}"
    if first.kind != "known" or len(keys) < 2:
        return None
    # `gear add pip mo rope`, `condition add pip Soggy and mo`
    owner = str(line.values.get(first.name))
    others = [name for name in line.known(first) if not resembles(owner, name)]
    is_first = keys[0] in words.JOINERS or (same_name(keys[0], others) and not _is_sentence(keys))
    is_last = first.many and keys[-2] in words.JOINERS and are_names(keys[-1:], others)
    return "hold another name" if is_first or is_last else None


def _is_sentence(keys: list[str]) -> bool:
    """Whether a name that begins these words is their subject: "mo sits on him"."""
    return len(keys) >= SENTENCE and keys[1] not in SMALL and not any(map(str.isdigit, keys))


def _count(line: Line, text: Slot, start: int, end: int) -> str | None:
    keys, sig = line.keys[start:end], line.sig
    has_number = any(type(line.values.get(slot.name)) is int for slot in sig.arguments)
    wants_number = any(slot.kind == "number" for slot in line.waiting)
    if wants_number and len(keys) == 1:
        return "be meant as the number"
    for at, word in enumerate(keys):
        if not (is_count(word) or word in words.NUMERALS):
            continue
        after = line.key(start + at + 1) if at + 1 < len(keys) else ""
        is_first = at == 0 or (at == 1 and (keys[0] in (*LINKS, "x") or not keys[0].isalnum()))
        is_unit = after in (*_MEASURES, "times", "more") or after.removesuffix("s") in sig.units
        # A number may end a sentence as a label does: "thrown off Stage 4".
        is_named = line.words[start + at - 1].istitle()
        is_labelled = is_named or (has_number and keys[at - 1] not in LINKS)
        if word.isalpha():
            is_stray = is_first and (is_unit or at > 0 or not after)
        else:
            is_stray = is_first or is_unit or not (after or (word.isdigit() and is_labelled))
        if is_stray or (wants_number and not word.isalpha()):
            return "hold a count"
    return None


def _name(line: Line, text: Slot, start: int, end: int) -> str | None:
    sig, keys = line.sig, line.keys[start:end]
    named = [slot for slot in sig.arguments if slot.kind == "known"]
    peers = line.known(named[0]) if named else ()
    at = next((n for n, word in enumerate(keys) if word not in LINKS), 0)
    is_phrase = at == 0 and not (SMALL - LINKS).isdisjoint(keys)  # "from Mo"
    if not is_phrase and are_names(keys, [*peers, *map(line.s.name, line.s.sheets)]):
        return "be another name"
    follows_name = bool(named) and not {*peers}.isdisjoint(line.known(sig.arguments[-1]))
    is_peer = (follows_name or (named and named[0].many)) and looks_like_name(keys[at], peers)
    if is_peer and (
        at
        or not (_is_sentence(keys) or (len(keys) == 2 and keys[1].isalpha() and not follows_name))
    ):
        return "begin with another name"
    later = keys[-1:] if sig.arguments else keys
    for slot in () if named else filter(line.is_free, sig.bare):
        if any(word in words_of(name)[-1:] for name in line.known(slot) for word in later):
            return f"hold a name for --{slot.flag}"
    parts = (word for name in peers for word in words_of(name))
    return "be a misspelt name" if len(keys) == 1 and words.slips(keys[0], parts, 0.7) else None


def _symbol(line: Line, text: Slot, start: int, end: int) -> str | None:
    if "result" not in line.sig.options:
        keys = set(line.keys[start:end])
        is_stray = keys <= SYMBOLS or keys & SYMBOLS & line.sig.options.keys() - line.given
        return "hold a dice symbol" if is_stray else None
    for at in range(start, end):
        word, before = line.keys[at].lstrip("0123456789"), line.key(at - 1)
        # Where a symbol is likeliest, a misspelt or borrowed one is looked for too.
        is_edge = word and (at in (start, end - 1) or before.isdigit())
        is_like = is_edge and likely_symbol(word, 0.75 if end - start == 1 else 0.85)
        is_noun = before in words.DETERMINERS - {"a"} or line.key(at + 1) == "of"
        if (word in SYMBOLS or is_like) and not is_noun:
            return "hold a dice symbol"
    # The ledger would roll in place of a result that was mistyped.
    is_rolled = line.values.keys() & {"result", "pool", "difficulty"}
    return None if is_rolled or end - start >= SENTENCE else "be meant for the check"


def _own_word(line: Line, text: Slot, start: int, end: int) -> str | None:
    sig, keys = line.sig, line.keys[start:end]
    slots = [slot for slot in sig.slots if not slot.is_mark]
    own = [word for slot in slots for word in (slot.flag, *slot.choices) if word not in SMALL]
    if (
        "=" in keys[0]
        or LINKS.issuperset(keys)
        or (len(keys) == 1 and (keys[0] in _MEASURES or words.slips(keys[0], own, 0.66)))
    ):
        return "be meant as an option or a command"
    # It may be more of a name or a title that came before an option, or an option's own text.
    rest = next((slot for slot in sig.arguments if slot.name == sig.rest and slot.is_text), None)
    if rest and not line.breaks_at(start) and (rest.kind != "name" or len(keys) < SENTENCE):
        return f"be more of the {rest.name}"
    unfilled = (s for s in slots if s.kind == "prose" and line.is_free(s) and not sig.arguments)
    return next((f"be meant for --{slot.flag}" for slot in unfilled), None)

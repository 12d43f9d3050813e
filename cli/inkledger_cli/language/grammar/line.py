"""One attempt at reading a line: its words, what they have given so far, and its doubts."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

from inkledger import BadUsage
from inkledger.core import limits
from inkledger.core.lifetimes import State
from inkledger_cli.language.grammar.signature import Found, Signature, Slot
from inkledger_cli.language.grammar.words import SMALL, is_dash, key, slips, stray_secret
from inkledger_cli.language.script import Quoted, as_words, literal, option_name, prose

_SHOWN = 40


class Line:
    """Where words can be read in two ways, `picks` says which; past its end, the first."""

    def __init__(self, sig: Signature, state: Callable[[], State], picks: Sequence[bool]) -> None:
        self.sig, self._state, self._picks = sig, state, picks
        self.typed: Sequence[str] = ()
        self.words: list[str] = []  # those between two dashed options, which are being read
        self.keys: list[str] = []
        self.values: dict[str, Any] = {}
        self.given: set[str] = set()  # the slots that are taken, or will be by a dashed option
        self.forks: list[str] = []  # why each pick was needed
        self.doubts: list[str] = []  # why this reading may be offered, but not carried out
        self.strangers: list[tuple[Slot, str]] = []  # words that their slot does not know
        self.texts: list[str] = []  # the words that no declaration accounts for
        self.text_at = limits.TEXT  # where they begin, if that is before any dashed option
        self.leftover: list[str] = []  # those of them that no argument takes

    @cached_property
    def s(self) -> State:
        return self._state()

    def split(self, typed: Sequence[str]) -> list[tuple[Slot | None, list[str]]]:
        """The words before any dashed option, and then each option with the words after it."""
        if len(typed) > limits.TEXT:
            raise BadUsage(f"The line has over {limits.TEXT:,} words.", "Shorten it.")
        self.typed = typed
        parts: list[tuple[Slot | None, list[str]]] = [(None, [])]
        for at, word in enumerate(typed):
            if (
                key(word) == "--"
                and at + 2 == len(typed)
                and self._lacks_argument(parts, typed[-1])
            ):
                parts[-1][1].append(literal(typed[-1]))  # the command line's way to quote one word
                break
            name = option_name(word)
            if name is None or (isinstance(word, Quoted) and name not in self.sig.options):
                parts[-1][1].append(word)
                continue
            slot, words = self._option(word, name)
            if "=" in word and slot.kind == "flag":
                raise self.usage(f"--{slot.flag} takes no value.")
            parts.append((slot, [literal(word.partition("=")[2])] if "=" in word else words))
            self.given.add(slot.name)
        flags = {slot.flag for slot, _ in parts if slot}
        if flags >= {"secret", "no-secret"}:
            raise BadUsage("The line has both --secret and --no-secret.", "Keep one.")
        if "no-secret" in flags:
            self.given.add("secret")
        if "note" in self.sig.options and self.free("secret"):
            self._find_stray_secret(parts)
        return parts

    def _lacks_argument(self, parts: list[tuple[Slot | None, list[str]]], last: str) -> bool:
        """Whether a `--` here comes before an argument, and is not a dash in running text."""
        loose = sum(len(words) - bool(slot and slot.kind != "flag") for slot, words in parts)
        return loose < len(self.sig.arguments) and "secret" not in last.lower()

    def _option(self, word: str, name: str) -> tuple[Slot, list[str]]:
        """An option by its name, the start of its name, or one of its choices."""
        sig = self.sig
        if slot := sig.options.get(name):
            return slot, []
        if name in ("c", "campaign"):
            raise BadUsage(f'"{word}" goes before the command.', "Type it first.")
        if slot := sig.choosers.get(name):
            return slot, [name]
        close = [flag for flag in sig.options if flag.startswith(name)]
        if len(close) == 1 and word.startswith("--") and name not in SMALL:
            return sig.options[close[0]], []
        cause = f'`{sig.path}` has no option "{word[:_SHOWN]}".'
        if not (close := close or slips(name, sig.options, 0.7)):
            raise self.usage(cause, "If it is text, put it in quotes.")
        self.doubts.append(cause)
        return sig.options[close[0] if not close[1:] or self.either(cause) else close[1]], []

    def _find_stray_secret(self, parts: list[tuple[Slot | None, list[str]]]) -> None:
        for _, words in parts:
            for at, word in enumerate(words):
                if (left := stray_secret(word)) is None:
                    continue
                if self.either(cause := f'"{word[:_SHOWN]}" may be meant as the option --secret.'):
                    words[at : at + 1] = as_words([left]) if left else []
                    self.keep(self.sig.options["secret"], True)
                elif self.typed[1:]:  # by itself it is all the text there is, as on a sign
                    self.doubts.append(cause)
                self.given.add("secret")
                return

    def read(self, words: list[str]) -> None:
        self.words, self.keys = words, [key(word) for word in words]

    def either(self, cause: str) -> bool:
        """Whether this attempt takes the first of two readings. Another will take the second."""
        if self.sig.only_reads:
            return True
        self.forks.append(cause)
        return len(self.forks) > len(self._picks) or self._picks[len(self.forks) - 1]

    def option_or_text(self, at: int, found: Found) -> str:
        """The doubt about a phrase that has both readings."""
        return f"{self.show(at, found.stop)} could be meant for --{found.slot.flag}, or be text."

    def keep(self, slot: Slot, *values: Any) -> None:
        self.given.add(slot.name)
        if slot.many:
            self.values[slot.name] = (*self.values.get(slot.name, ()), *values)
        elif slot.kind == "result" and slot.name in self.values:
            self.values[slot.name] += f", {values[0]}"
            if self.values[slot.name].count(",") > limits.DICE:
                raise self.usage(f"The result has over {limits.DICE} terms.", "Count each symbol.")
        else:
            self.values[slot.name] = values if slot.arity > 1 else values[0]

    def take(self, found: Found) -> int:
        """Keep what was found, and return where it stops."""
        if found.doubt:
            self.doubts.append(found.doubt)
        self.keep(found.slot, *found.values)
        return self.take(found.also) if found.also else found.stop

    def is_free(self, slot: Slot) -> bool:
        return slot.repeats or slot.name not in self.given

    def free(self, flag: str) -> Slot | None:
        """The option of that name, if the command has one that can still take a value."""
        slot = self.sig.options.get(flag)
        return slot if slot and self.is_free(slot) else None

    @property
    def waiting(self) -> list[Slot]:
        """The arguments that have no value yet."""
        return [slot for slot in self.sig.arguments if slot.name not in self.given]

    @property
    def due(self) -> Slot | None:
        """The argument that must take words which nothing else does."""
        return next((slot for slot in self.waiting if slot.required or slot.is_text), None)

    def spare(self, slot: Slot) -> int:
        """How many words the other arguments cannot do without."""
        return sum(each.required for each in self.waiting if each is not slot)

    def known(self, slot: Slot) -> Collection[str]:
        return [*slot.known(self.s, self.values)] if slot.known else ()

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def breaks_at(self, at: int) -> bool:
        """Whether the words end here, or punctuation or a quote parts them."""
        if at == len(self.words) or not self.keys[at]:
            return True
        before, word = self.words[at - 1] if at else "", self.words[at]
        is_closed = before[-1:] in tuple(",;:.!)") or (at > 0 and not self.keys[at - 1])
        return is_closed or is_dash(word) or word[0] == "(" or (at > 0 and is_dash(before))

    def text(self, start: int, end: int) -> str:
        """Those words as a text, without the comma or dash that parts it from what follows."""
        words = self.words[start:end]
        if end < len(self.words) and self.keys[end - 1]:
            last = words.pop()
            words += [] if is_dash(last) and words else [last.rstrip(",;:") or last]
        return prose(words)

    def show(self, start: int, end: int | None = None) -> str:
        text = prose(self.words[start : end or start + 1])
        return f'"{text[:_SHOWN]}{"…" * (len(text) > _SHOWN)}"'

    def usage(self, cause: str, advice: str = "") -> BadUsage:
        return BadUsage(cause, f"{advice} For example: inkledger {self.sig.example}".strip())

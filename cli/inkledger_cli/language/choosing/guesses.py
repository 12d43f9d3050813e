"""The commands that a line may mean: by name, or by a subject and a verb in any place."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from inkledger.core.lifetimes import State
from inkledger.core.names import words_of
from inkledger.core.records import unpair
from inkledger_cli.language.grammar.naming import are_names
from inkledger_cli.language.grammar.words import SENTENCE, SMALL, inflects, key, number, slips
from inkledger_cli.language.registry import NAMES, PATHS, USUAL, VERBS, WRITES
from inkledger_cli.language.script import option_name
from inkledger_cli.language.topics import READING

_FARTHEST = 8  # words of names and numbers before a verb
Lazy = Callable[[], State]


class Guess(Struct, frozen=True):
    path: str
    words: list[str]
    doubt: str = ""
    named: int = 0  # how many of its words stood before the verb, and so cannot be text
    is_loose: bool = False  # the line began with neither a command nor a subject


def guesses(words: list[str], state: Lazy) -> list[list[Guess]]:
    """Rival lists. In each, only the first guess that reads cleanly counts."""
    return [*by_name(words, state)] or [*_after_a_name(words, state)] or [*_misspelt(words, state)]


def by_name(words: list[str], state: Lazy) -> Iterator[list[Guess]]:
    """For a line that begins with a command, a subject or a verb."""
    keys = [key(word) for word in words[:3]]
    names = [" ".join(keys[:n]).replace("-", " ") for n in range(len(keys) + 1)]
    length = max((n for n, name in enumerate(names) if name in NAMES), default=0)
    named = [Guess(path, words[length:]) for path in NAMES.get(names[length], ())]
    subjects = VERBS.get(keys[0], {})
    if keys[1:] and keys[1] in subjects and (words[1].islower() or not named):  # add npc
        yield [Guess(subjects[keys[1]], words[2:]), *named]
    elif keys[0] in USUAL and length < min(len(words), 2):
        yield from _of_subject(keys[0], words[1:], state)
    elif named:
        yield named
    else:  # a verb alone
        yield from ([Guess(path, words[1:], is_loose=True)] for path in subjects.values())


def _of_subject(subject: str, words: list[str], state: Lazy) -> Iterator[list[Guess]]:
    own = {verb: paths[subject] for verb, paths in VERBS.items() if subject in paths}
    usual = [Guess(path, words, _why_not_usual(path, words, state)) for path in USUAL[subject]]
    if not usual or not (words or PATHS[usual[0].path].topic.section == READING.section):
        return
    first = key(words[0]) if words else ""
    if (close := slips(first, own)) and not are_names([first], state().names.values()):
        doubt = f'There is no command "{subject} {first}".'
        yield from ([Guess(own[verb], words[1:], doubt)] for verb in close)
        usual = [replace(guess, doubt=doubt) for guess in usual]
    for at, word in enumerate(takewhile(lambda word: not option_name(word), words[:_FARTHEST])):
        count = number(word) if key(word).startswith(("+", "-", "−")) else None
        if count and (path := own.get("-" if count < 0 else "+")):
            is_counted = any(slot.kind == "number" for slot in WRITES[path].signature.arguments)
            kept = [str(abs(count))] if is_counted or abs(count) > 1 else []
            usual.insert(0, Guess(path, [*words[:at], *kept, *words[at + 1 :]], named=at))
        elif count and usual[0].path == own.get("-"):
            usual = [replace(usual[0], doubt=f"`{usual[0].path}` takes away, and {word} adds.")]
        for verb, path in own.items() if key(word)[:1].isalpha() else ():
            head, *tail = verb.split()
            end = at + 1 + len(tail)
            if not inflects(key(word), head) or [*map(key, words[at + 1 : end])] != tail:
                continue
            # After the number, or borrowed and inflected, a verb may well begin a sentence.
            is_late = at and number(words[at - 1]) is not None and words[end:]
            is_story = key(word) != head and words[end + 1 :] and not path.startswith(subject)
            if not is_story and (not is_late or path == own.get("-")):
                doubt = f'"{word}" could be `{path}`, or begin the note.' if is_late else ""
                yield [Guess(path, [*words[:at], *words[end:]], doubt, at)]
    for path in {path: None for path in own.values() if path in WRITES}:  # fall pip looks down
        choices = (c for slot in WRITES[path].signature.arguments for c in slot.choices)
        if any(f"-{choice}-" in f"-{'-'.join(map(key, words[:5]))}-" for choice in choices):
            yield [Guess(path, words)]
    yield usual


def _why_not_usual(path: str, words: list[str], state: Lazy) -> str:
    """A verb that the subject lacks must become neither its note nor part of a new name."""
    words = [*takewhile(lambda word: not option_name(word), words)]
    if path not in WRITES or not words:
        return ""
    kinds = [slot.kind for slot in WRITES[path].signature.arguments]
    keys, doubt = [key(word) for word in words], f"The line needs a verb, if it is `{path}`."
    if kinds[:1] not in (["known"], ["number"]) and words[0].islower() and keys[0]:
        is_verb = keys[0] in VERBS or keys[0] in NAMES
        if not words[1:] or (is_verb and (len(words) < SENTENCE or kinds == ["name"])):
            return doubt  # `chaos up`, `npc list`
    if kinds[-1:] != ["name"] or not len(kinds) < len(words) < len(kinds) + SENTENCE:
        return ""
    # `npc kill gus` and `gear pip loses rope` name what is there already.
    s = state()
    names = (
        [unpair(each)[1] for each in (*s.condition, *s.bits)] if kinds[1:] else [*s.names.values()]
    )
    names += [item for sheet in s.sheets.values() for item in sheet.items if kinds[1:]]
    ends = {words_of(name)[-1:] for name in names}
    return doubt if any((word,) in ends for word in keys[2 * (len(kinds) - 1) :]) else ""


def _after_a_name(words: list[str], state: Lazy) -> Iterator[list[Guess]]:
    """`tess rolls charm`. Where a command asks who did it, that is who stands first."""
    heads = {name.split()[0] for name in (*NAMES, *VERBS)}
    for at in range(1, min(len(words), _FARTHEST)):
        name, word = words[:at], key(words[at])
        stems = (head for head in sorted(heads) if inflects(word, head))
        verb = word if word.split("-")[0] in heads else next(stems, "")
        if verb and are_names(name, state().names.values()):
            for rivals in by_name([verb, *words[at + 1 :]], state):
                yield [_done_by(name, guess) for guess in rivals]
            return


def _done_by(name: list[str], guess: Guess) -> Guess:
    if guess.path in WRITES and "by" in WRITES[guess.path].flags:
        return replace(guess, words=[*guess.words, "--by", *name], is_loose=True)
    return replace(guess, words=[*name, *guess.words], named=len(name), is_loose=True)


def _misspelt(words: list[str], state: Lazy) -> Iterator[list[Guess]]:
    first = key(words[0])
    if first in USUAL:
        return
    doubt = f'There is no command "{words[0][:60]}".'
    known = [name for name in (*USUAL, *PATHS) if " " not in name]
    begun = [name for name in known if len(first) > 2 and name.startswith(first)]
    for name in () if first in SMALL else begun[:2] or slips(first, known, 0.65):
        for rivals in by_name([name, *words[1:]], state):
            yield [replace(guess, doubt=doubt) for guess in rivals]
    if len(words) >= SENTENCE:
        yield [Guess("note", words, doubt)]

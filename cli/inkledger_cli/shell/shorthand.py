"""What the shell lets a GM leave out. Each shorthand becomes an ordinary command's words."""

from difflib import get_close_matches
from itertools import takewhile

from inkledger.lifetimes import State
from inkledger.names import fold
from inkledger_cli.commands import GROUPS, PATHS, WRITES
from inkledger_cli.script import Quoted

# A first word, the command that it stands for, how many words that takes, and what the rest are.
SHORTHANDS = {
    "gag": ("gag spend", 1, "--note"),
    "chaos": ("chaos spend", 0, "--note"),
    "favor": ("favor award", 1, "--note"),
    "strain": ("strain gain", 2, "--note"),
    "bond": ("bond shift", 3, "--note"),
    "xp": ("xp grant", 2, "--note"),
    "hit": ("hit", 2, "--note"),
    "r": ("roll", 2, "--result"),
    "bit": ("bit use", 0, ""),
    "cut": ("scene", 0, ""),
    "n": ("note", 0, ""),
    "s": ("status", 0, ""),
    "u": ("undo", 0, ""),
}
_FREE_TEXT = (
    "--note",
    "--override",
    "--result",
    "--change",
    "--want",
    "--look",
    "--effect",
    "--text",
)

HELP = """
Shorthand in this shell:
  gag pip swaps the plans      gag spend Pip --note "swaps the plans"
  chaos, favor pip, strain pip 2, bond pip mo +1, xp pip 5, hit pip 7     likewise
  r pip charm 2 success, bane  roll Pip Charm --result "2 success, bane"
  bit pip double               bit use Pip "Double Take"
  cut, n, s, u                 scene, note, status, undo
Text needs no quotes. Tab completes, Up recalls, and Ctrl-D or quit leaves."""


def head(words: list[str], s: State) -> list[str]:
    """The words with their first spelled out, if it is shorthand here."""
    first = words[0].lower()
    if first not in SHORTHANDS or (first in GROUPS and _means_a_subcommand(first, words[1:], s)):
        return words
    return [*SHORTHANDS[first][0].split(), *words[1:]]


def _means_a_subcommand(group: str, rest: list[str], s: State) -> bool:
    """A mistyped `chaos generate` must not spend a point with the typo as its note."""
    if not rest:
        return group != "chaos"
    word, own = fold(rest[0]), [p.split()[1] for p in PATHS if p.startswith(group + " ")]
    if word in own or word in ("--help", "-h"):
        return True
    if group != "chaos" and any(fold(name).startswith(word) for name in s.names.values()):
        return False
    begun = len(word) > 1 and any(name.startswith(word) for name in own)
    return word.isdigit() or begun or bool(get_close_matches(word, own, 1, 0.75))


def expand(typed: list[str], s: State) -> list[str]:
    words, first = head(typed, s), typed[0].lower()
    if first in ("amend", "insert") and len(words) > 2 and words[1].isdigit():
        return [*words[:2], *expand(words[2:], s)]
    path, takes, rest = SHORTHANDS.get(first, ("", 0, ""))
    if rest and words[: len(path.split())] == path.split():
        start = len(path.split())
        words = _with_whole_names(words, start, takes, s)
        plain = list(takewhile(lambda word: not word.startswith("--"), words[start:]))
        if len(plain) > takes:
            words = [*words[: start + takes], rest, *words[start + takes :]]
    return _with_free_text(words)


def _with_whole_names(words: list[str], start: int, count: int, s: State) -> list[str]:
    """`gag big mo` names Big Mo, and is not Big's token with the note "mo"."""
    known, words = {fold(name) for name in s.names.values()}, list(words)
    for index in range(start, start + count):
        for end in range(min(len(words), index + 5), index + 1, -1):
            if fold(name := " ".join(words[index:end])) in known:
                words[index:end] = [name]
                break
    return words


def _with_free_text(words: list[str]) -> list[str]:
    """An unquoted value runs on to the next option, once the command has its arguments."""
    leading = list(takewhile(lambda word: not word.startswith("--"), words))
    depth = 2 if words[0].lower() in GROUPS else 1
    write = WRITES.get(" ".join(words[:depth]).lower())
    if write and len(leading) - depth < write.needs:
        return words
    free = (*_FREE_TEXT, "--shtick") if words[0].lower() == "toon" else _FREE_TEXT
    joined = leading
    for word in words[len(leading) :]:
        quoted = isinstance(word, Quoted) or isinstance(joined[-1] if joined else "", Quoted)
        if joined[-2:-1] and joined[-2] in free and not quoted and not word.startswith("--"):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined

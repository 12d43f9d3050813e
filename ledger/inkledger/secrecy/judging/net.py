"""Finding a secret's name in prose. It is a safety net, so it errs toward hiding."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from inkledger.core.accents import unaccented

# fmt: off
# Alone, these name nobody.
_TITLES = frozenset("""
    the a an of and mr mrs ms miss dr doctor professor sir lady lord madame captain aunt uncle
""".split())  # noqa: SIM905
# These are parts of many names and of more sentences, so they tell only with a capital.
_COMMON = frozenset("""
    big little small great old young new good bad evil mad wild fat thin tall short long high low
    black white red green blue grey gray brown pink gold golden silver iron dark night first second
    last other one two three man boy girl kid baby king queen prince princess count mayor general
    major chief inspector officer agent judge mother father brother sister master mister secret
    mystery real true false from with for who that this in on at to it up no not all
""".split())  # noqa: SIM905
# fmt: on
_UNSPACED = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")  # and every script that is set wide
_SHORT = 4  # letters; a longer word is seldom a part or a stem of another by chance
_LONG = 7  # and one as long as this is hardly ever inside another


class _Letters(dict[int, str]):
    """For `str.translate`: it keeps letters and digits, and puts a space for all else."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        is_space = category[0] not in "LMN" or "MODIFIER LETTER" in unicodedata.name(char, "")
        is_unseen = category == "Cf" or char == "\N{ARABIC TATWEEL}"
        self[code] = plain = "" if is_unseen else " " if is_space else char
        return plain


_LETTERS = _Letters()


def _words(text: str) -> list[str]:
    plain = unaccented(unicodedata.normalize("NFKC", text).translate(_LETTERS))
    return [part for word in plain.split() for part in _parts(word)]


def _parts(word: str) -> list[str]:
    """A word ends with no space at a number, and at the scripts from Thai on, as in Zed的."""
    if word.isascii() and word.isalpha():
        return [word]
    return ["".join(run) for _, run in groupby(word, lambda c: (c.isdigit(), c >= "\u0e00"))]


class Net:
    """The names that are secret. A public name, or a word that one has, gives nothing away."""

    def __init__(self, secret: tuple[tuple[str, bool], ...], public: tuple[str, ...]) -> None:
        """Each secret name comes with whether any one word of it gives it away."""
        self._public = sorted((_folded(name) for name in public), key=len, reverse=True)
        harmless = _TITLES | {word for name in self._public for word in name}
        self.names = [
            _name(name, harmless if any_word else None)
            for name, any_word in secret
            if _folded(name) not in self._public
        ]
        self.named_in = lru_cache(maxsize=4096)(self._named_in)

    def _named_in(self, text: str) -> tuple[str, ...]:
        words = _words(text)
        if found := [name for name in self.names if name.is_in(text, words)]:
            words = self._without_public_names(words)
        return tuple(name.name for name in found if name.is_in(text, words))

    def _without_public_names(self, words: list[str]) -> list[str]:
        """Unless a secret name has that one inside it."""
        left, folded = list(words), [word.casefold() for word in words]
        for name in self._public:
            whole = "".join(name)
            if not whole or any(whole in secret.whole for secret in self.names):
                continue
            for start in range(len(words)):
                if folded[start : start + len(name)] == name:
                    left[start : start + len(name)] = "|" * len(name)
                elif _is_unspaced(whole):
                    left[start] = left[start].replace(whole, "|")
        return left


net = lru_cache(maxsize=64)(Net)


class Concordance:
    """Texts by their words, so that a name need not be looked for in each."""

    def __init__(self) -> None:
        self._with_word: dict[str, list[str]] = {}
        self._run_together: dict[str, str] = {}

    def add(self, text: str) -> None:
        if text not in self._run_together:
            words = _words(text)
            self._run_together[text] = "".join(words).casefold()
            for word in words:
                self._with_word.setdefault(word, []).append(text)

    def naming(self, search: Net) -> list[str]:
        """Returns the texts in which that net finds a name."""
        likely: dict[str, None] = {}
        for name in search.names:
            stem = name.whole[:-1]
            likely |= {text: None for text, run in self._run_together.items() if stem in run}
            for word in filter(name.word_tells, self._with_word):
                likely |= dict.fromkeys(self._with_word[word])
        return list(filter(search.named_in, likely))


class _Name:
    def __init__(self, name: str, harmless: frozenset[str] | None) -> None:
        """Without the `harmless` words to set aside, only the whole name tells."""
        self.name, words = name, _folded(name)
        self.whole, self._parts = "".join(words), len(words)
        self._telling = {self.whole: True}  # each word, and whether it tells without a capital
        spelt_out = _folded(unicodedata.normalize("NFD", name).replace("\u0308", "e"))  # Mueller
        for spelling in (words, spelt_out) if harmless else ():
            for word in (*spelling, *_halves(spelling[-1] if spelling else "")):
                is_last = word == spelling[-1]  # where a letter is no initial, as in Madame X
                is_word = len(word) > 1 or _is_unspaced(word) or (is_last and word.isalpha())
                if is_word and word not in (harmless or ()):
                    self._telling.setdefault(word, _is_distinctive(word, is_last))
        self._tells = lru_cache(maxsize=8192)(self.word_tells)

    def is_in(self, text: str, words: list[str]) -> bool:
        if not self.whole:  # a name of symbols alone
            return self.name in text
        return any(map(self._tells, words)) or self._is_split_over(words)

    def word_tells(self, word: str) -> bool:
        folded, capital = word.casefold(), not word[0].islower()
        return any(
            (any_case or capital) and _is_form(folded, key, capital=capital)
            for key, any_case in self._telling.items()
        )

    def _is_split_over(self, words: list[str]) -> bool:
        if len(self.whole) <= _SHORT and self._parts == 1 and not _is_unspaced(self.whole):
            return False
        stem = self.whole[:-1]
        if stem not in "".join(words).casefold():
            return False
        runs = _runs(words, len(self.whole) + 2)
        return any(stem in run and _is_form(run, self.whole, capital=False) for run in runs)


_name = lru_cache(maxsize=4096)(_Name)


def _runs(words: list[str], letters: int) -> Iterator[str]:
    """Neighbouring words run together, until they have so many letters."""
    for start, run in enumerate(words):
        for word in words[start + 1 : start + letters]:
            if len(run) >= letters and not _is_unspaced(run):
                break
            run += word
            yield run.casefold()


def _halves(word: str) -> tuple[str, ...]:
    """A family name and a given one, which Chinese, Japanese and Korean write as one word."""
    is_full_name = len(word) in (3, 4) and all(
        unicodedata.name(char, "").startswith(("CJK", "HANGUL")) for char in word
    )
    return (word[:2], word[-2:]) if is_full_name else ()


def _folded(name: str) -> list[str]:
    return [word.casefold() for word in _words(name)]


def _is_distinctive(word: str, is_last: bool) -> bool:
    if word in _COMMON or (word.endswith("ing") and not is_last):  # as in Flying Dutchman
        return is_last and len(word) >= _SHORT
    return len(word) >= _SHORT - is_last


def _is_unspaced(word: str) -> bool:
    return any(
        unicodedata.east_asian_width(char) == "W"
        or unicodedata.name(char, "").startswith(_UNSPACED)
        for char in word
        if not char.isascii()
    )


def _is_form(word: str, key: str, *, capital: bool) -> bool:
    """Whether a word is `key`, or `key` with another ending. A capital makes that likelier."""
    if word in _numbers(key) or (len(key) >= _LONG and key in word):
        return True
    if capital and _is_declined(word, key):
        return True
    if key.isascii():  # "the bell" is not Bella
        return len(key) > _SHORT and (capital or key in word) and _share_a_stem(word, key)
    if unicodedata.bidirectional(key[0]) in ("R", "AL"):  # these add letters in front too
        return word[1:] == key or _has_stem(word, key) or _is_joined(word, key)
    # Folding may have taken a letter that the stemmers go by, as it makes й into и.
    other_ending = len(key) > _SHORT and word.startswith(key[:-1]) and len(word) < len(key) + 3
    return other_ending or _is_joined(word, key) or _share_a_stem(word, key)


def _is_declined(word: str, key: str) -> bool:
    """The last letter changes, as in Яги and Anny, or the one before it goes, as in Marka."""
    if len(key) > 2 and key[-1] in "аяьи":
        return word.startswith(key[:-1]) and 0 <= len(word) - len(key) <= 1
    if len(key) > 2 and key[-1] == "a" and re.fullmatch(f"{key[:-1]}[aeiouy]{{1,2}}", word):
        return True
    has_fleeting_vowel = len(key) > _SHORT and key[-2] in "eoео"
    ending = word.removeprefix(key[:-2] + key[-1])
    return has_fleeting_vowel and ending != word and 0 < len(ending) <= 3


def _is_joined(word: str, key: str) -> bool:
    """Scripts without capitals join words to a name."""
    return key in word and key.upper() == key and (len(key) >= _SHORT or _is_unspaced(key))


@cache
def _numbers(key: str) -> frozenset[str]:
    """Its singular and its plurals."""
    from inflection import pluralize, singularize

    one = singularize(key)
    plurals = [key + "s", key + "es", pluralize(key)]
    plurals += re.sub("(?<=...)f$", "ves", key), re.sub("(?<=....)us$", "i", key)
    return frozenset((key, *plurals, one if len(one) > 2 else key))


def _share_a_stem(word: str, key: str) -> bool:
    return word.startswith(key[: max(3 + key.isascii(), len(key) - 2)]) and _has_stem(word, key)


def _has_stem(word: str, key: str) -> bool:
    """In any language, since a table may play in several."""
    return any(stemmer.stemWord(word) in (key, stemmer.stemWord(key)) for stemmer in _stemmers())


@cache
def _stemmers() -> list[Any]:
    import Stemmer

    return [Stemmer.Stemmer(language, 0) for language in Stemmer.algorithms()]

"""Words for the GM to copy into their own shell."""

import re
import sys


def shell_word(word: str) -> str:
    if sys.platform != "win32":
        import shlex

        return shlex.quote(word)
    from subprocess import list2cmdline

    # That quotes for the program alone, and cmd would act on these signs first.
    spelt = list2cmdline([word])
    return f'"{spelt}"' if re.search("[&|<>^(),;]", word) and spelt[0] != '"' else spelt

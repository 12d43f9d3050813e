"""A GM at a terminal, for tests that are written in the GM's own language."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import platformdirs
import pytest

from inkledger import Campaign
from inkledger_cli.language.dispatch import attempt
from inkledger_cli.language.script import split
from inkledger_cli.output.console import Console

WINDOWS = sys.platform == "win32"
PROGRAM = [sys.executable, "-m", "inkledger_cli"]
CAST = """
toon add Pip --player Ana --might 3 --willpower 2 --shtick "Takes the long way" --want "Top billing"
toon add Mo --player Ben --might 2 --willpower 3
toon add Dottie --player Cy --might 1 --willpower 1
"""


def windows_lacks(what):
    """A mark that skips a test on Windows, and says what is missing there."""
    return pytest.mark.skipif(WINDOWS, reason=f"Windows lacks {what}")


needs_modes = windows_lacks("POSIX permissions")
needs_symlinks = windows_lacks("symbolic links for ordinary users")
needs_pty = windows_lacks("POSIX pseudo-terminals")


def move_user_folders(monkeypatch, home):
    """Put the user's cache, state, data and settings under `home`, for child processes too."""
    home = os.path.abspath(home)
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", os.path.join(home, kind.lower()))
    for name in ("WIN_PD_OVERRIDE_LOCAL_APPDATA", "WIN_PD_OVERRIDE_APPDATA", "APPDATA"):
        monkeypatch.setenv(name, home)  # platformdirs reads the first two, and click the last


def user_folder(kind):
    """Where inkledger keeps the user's "cache", "state" or "data"."""
    return getattr(platformdirs, f"user_{kind}_path")("inkledger", appauthor=False)


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Gm:
    """Runs commands in this process. Each opens the campaign afresh, as a new process would."""

    def __init__(self, location):
        self.location = str(location)

    def attempt(self, line):
        words = split(line) if isinstance(line, str) else [str(word) for word in line]
        out, err = (
            io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in "12"
        )
        console = Console(self.location)
        with redirect_stdout(out), redirect_stderr(err):
            try:
                status = attempt(console, words)
            finally:
                console.close()
        return Reply(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def __call__(self, *lines):
        """Each line must be accepted. Returns the last reply."""
        for text in lines:
            for line in text.strip().splitlines() if isinstance(text, str) else [text]:
                reply = self.attempt(line)
                assert reply.status == 0, f"{line}\n{reply.err}"
        return reply

    def entry(self, line):
        """Runs a writing command and returns its entry's number."""
        self(line)
        return self.head.number

    def refused(self, line, status=1):
        """The line must fail and write nothing. Returns what the GM is told."""
        before = self.head
        reply = self.attempt(line)
        assert reply.status == status, f"{line}\n{reply}"
        assert self.head == before
        return reply.err

    def spawn(self, *words, **options):
        """The same in a real process."""
        command = [*PROGRAM, "-c", self.location, *map(str, words)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        return Reply(done.returncode, done.stdout, done.stderr)

    @property
    def head(self):
        with Campaign.open(self.location) as campaign:
            return campaign.head

    def tracks(self, at=None):
        return self(["get", "--json", *(["--at", at] if at else [])]).json

    def __getitem__(self, track):
        return self.tracks()[track]

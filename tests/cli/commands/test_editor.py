"""The GM's editor is started as git starts it."""

import sys
from pathlib import Path

import pytest

from inkledger_cli.commands import editing
from tests.support import WINDOWS, move_user_folders, user_folder

SCRIPT = """
import pathlib, sys
text = pathlib.Path(sys.argv[-1])
text.write_bytes(text.read_bytes().replace(b"Pip 1", b"Pip 3"))
"""


@pytest.fixture(autouse=True)
def home(gm, monkeypatch):
    gm("xp grant Pip 1")
    move_user_folders(monkeypatch, "the GM's & $HOME")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))
    monkeypatch.setenv("PYTHON", sys.executable)  # cmd would not read a launcher as UTF-8
    monkeypatch.delenv("VISUAL", raising=False)
    Path("ed.py").write_text(SCRIPT, "utf-8")


def launcher(folder):
    path = Path(folder, "ed.cmd" if WINDOWS else "ed").absolute()
    path.parent.mkdir()
    path.write_text('@"%PYTHON%" ed.py %*\n' if WINDOWS else '#!/bin/sh\n"$PYTHON" ed.py "$@"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("folder", "editor"),
    [
        ("bin", "~/bin/{name}"),
        ("bin", "~/bin/{name} --wait"),
        ("bin", "%TOOL% --wait" if WINDOWS else "$TOOL --wait"),
        ("O'Hara's tools", "{path}"),
        ("O'Hara's tools", '"{path}" --wait'),
        ("Program Files", "'{path}' --wait"),
    ],
)
def test_the_editor_may_be_any_command_or_path(gm, monkeypatch, folder, editor):
    path = launcher(folder)
    monkeypatch.setenv("TOOL", str(path.relative_to(Path.cwd())))
    monkeypatch.setenv("EDITOR", editor.format(path=path, name=path.name))
    gm("edit")
    assert gm["Pip:xp"] == 3 and not list(user_folder("state").glob("*.txt"))


def test_a_percent_sign_in_the_texts_path_reaches_the_editor(gm, monkeypatch):
    move_user_folders(monkeypatch, "100% the GM's")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" ed.py')
    gm("edit")
    assert gm["Pip:xp"] == 3


def test_an_editor_that_fails_is_named_and_nothing_is_written(gm, monkeypatch):
    monkeypatch.setenv("EDITOR", "unused")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" missing.py')
    assert "missing.py, failed with status 2" in gm.refused("edit")


@pytest.mark.parametrize("is_at_once", [True, False])
def test_only_an_editor_that_returns_at_once_keeps_its_file(gm, monkeypatch, is_at_once):
    monkeypatch.setattr(editing, "AT_ONCE", 10_000 * is_at_once)
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" -c pass')
    reply = gm("edit")
    assert "Nothing was written" in reply.out
    assert ("--wait" in reply.out, "edit --file" in reply.err) == (is_at_once, is_at_once)
    assert len(list(user_folder("state").glob("*.txt"))) == is_at_once

import os
import re
import shlex
import shutil
import subprocess
from glob import glob
from pathlib import Path

import pytest

from tests.expected import assert_expected
from tests.manual import ROOT
from tests.support import PROGRAM, WINDOWS, Gm


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path_factory):
    """The suggestions name the program only if it is on the PATH."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / ("inkledger.exe" if WINDOWS else "inkledger")).touch(0o700)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def inkledger(*words):
    return subprocess.run([*PROGRAM, *words], capture_output=True, encoding="utf-8")


def test_the_demo_plays_a_season_shows_an_undo_and_writes_the_players_recap():
    done = inkledger("demo")
    assert done.returncode == 0, done.stderr
    assert "Undoes entry" in done.stdout
    assert sorted(glob("*")) == ["demo-season-1.html", "demo-season-1.md", "demo.inkledger"]
    gm, recap = Gm("demo.inkledger"), Path("demo-season-1.md").read_text("utf-8")
    assert recap == gm("verify", "recap season 1").out
    assert "has been talking" not in recap
    assert "has been talking" in gm("recap season 1 --gm").out
    assert "  inkledger status" in done.stdout


def test_every_suggestion_works_in_the_order_given():
    gm = Gm("my show.inkledger")
    suggestions = [shlex.split(line) for line in gm("demo --json").json["try_next"]]
    assert len(suggestions) > 5
    for words in suggestions:
        assert words[:3] == ["inkledger", "-c", gm.location]
        assert gm(words[3:] + ["--help"] * (words[3] == "serve")).out


@pytest.mark.parametrize("name", ["Pip's show.inkledger", "Ink&Mayhem.inkledger"])
def test_off_the_path_a_suggestion_still_runs_in_the_systems_own_shell(monkeypatch, name):
    folders = (f for f in os.get_exec_path() if not shutil.which("inkledger", path=f))
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    first = next(iter(Gm(name)("demo --json").json["try_next"]))
    assert b"Gag" in subprocess.run(first, shell=True, capture_output=True, check=True).stdout


def test_a_campaign_is_never_overwritten(gm):
    assert "never overwritten" in gm.refused("demo")
    assert not list(Path().glob("demo-*"))


@pytest.mark.parametrize("mine", ["demo-season-1.md", "demo-season-1.html"])
def test_a_users_file_is_never_overwritten(mine):
    Path(mine).write_text("mine")
    recaps = Gm("demo.inkledger")("demo --json").json["recaps"]
    assert recaps == ["demo-season-1-take-2.md", "demo-season-1-take-2.html"]
    assert Path(mine).read_text() == "mine"


def test_beside_another_campaign_the_suggestions_name_the_demo(gm):
    before = gm.head
    assert "inkledger -c inkledger-demo/demo.inkledger status" in inkledger("demo").stdout
    assert gm.head == before
    assert "Test Pictures" in inkledger("status").stdout
    assert sorted(os.listdir()) == ["inkledger-demo", "test.inkledger"]


def test_the_readmes_first_command_prints_clean_prose():
    first = re.search("```sh\n(.*)", (ROOT / "README.md").read_text("utf-8"))[1]
    program, *words = first.split(" && ")[-1].split()
    assert os.path.basename(program) == "inkledger"
    done = inkledger(*words)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.replace("\n", "").isprintable()
    assert_expected(__file__, "demo.txt", done.stdout)
    assert_expected(__file__, "demo-season-1.md", Path("demo-season-1.md").read_text("utf-8"))

"""A later release, made in a copy of the source by the architecture doc's steps for a rule."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.manual import ROOT
from tests.support import CAST, Gm

DOC = (ROOT / "docs/reference/architecture.md").read_text("utf-8")
RULE, ROW, WRITE, PHRASE = map(textwrap.dedent, re.findall(r"(?s)```py\n(.*?) *```", DOC))
ROOTS = ("ledger", "projections", "cli")
PHRASES = "projections/inkledger_projections/recap/phrases.py"
PAGE = """
from inkledger import Campaign
from inkledger_cli.web.players.page import tv_page
from inkledger_cli.web.players.public import Public
from inkledger_projections.table import table_view
with Campaign.open("old.inkledger") as campaign:
    print(tv_page(Public(campaign.history())).html, table_view(campaign.state).toons[0].moves)
"""


def put_after(path, line, text):
    source = Path("next", path).read_text("utf-8")
    assert line in source
    Path("next", path).write_text(source.replace(line, line + text, 1), "utf-8")


def run(*words):
    path = os.pathsep.join(str(Path("next", root).absolute()) for root in ROOTS)
    environment = {**os.environ, "PYTHONPATH": path, "PYTHONIOENCODING": "utf-8"}
    return subprocess.run(
        [sys.executable, *words], env=environment, capture_output=True, encoding="utf-8"
    )


def later(*words):
    done = run("-m", "inkledger_cli", "-c", "old.inkledger", *words)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def next_release(own_folder):
    for root in ROOTS:
        shutil.copytree(ROOT / root, f"next/{root}", ignore=shutil.ignore_patterns("__pycache__"))
    Path("next/ledger/inkledger/rules/bouquets.py").write_text(RULE, "utf-8")
    Path("next/cli/inkledger_cli/language/writes/bouquets.py").write_text(WRITE, "utf-8")
    row = textwrap.indent(ROW, "    ")
    put_after("ledger/inkledger/core/lifetimes.py", "    # Vehicles\n", row)


def declare_the_phrase():
    put_after(PHRASES, "from inkledger.rules import (\n", "    bouquets,\n")
    put_after(PHRASES, "    # The GM's own words\n", PHRASE)


def test_a_rule_of_four_files_shows_everywhere():
    gm = Gm("old.inkledger")
    gm("init Test", CAST, "session start")
    forgetful = run("-c", "import inkledger_projections.recap")
    assert "BouquetCaught" in forgetful.stderr.splitlines()[-1]
    declare_the_phrase()
    assert later("bouquet", "pip") == "6  Pip catches a bouquet.   Pip Bouquets 0 → 1\n"
    assert "Pip catches a bouquet" in later("why", "pip", "bouquets")
    assert "bouquet" in later("log", "--toon", "Pip")
    assert "bouquet" not in later("log", "--toon", "Mo")
    assert re.search(r"(?s)The books balance.*Bouquets.*Pip", later("audit"))
    assert "caught" in later("query", "SELECT * FROM postings WHERE account = 'bouquets'")
    assert "A bouquet landed on Pip." in later("recap", "session")
    assert re.search("(?s)bouquets 1.*catch a bouquet", run("-c", PAGE).stdout)
    refusal = gm.attempt("status")
    assert (refusal.status, "newer release" in refusal.err) == (3, True)


def test_a_new_row_follows_the_table_through_the_resets_of_format_1():
    declare_the_phrase()
    shutil.copy(ROOT / "tests/ledger/storage/golden/format1/campaign.sqlite", "old.inkledger")
    before = json.loads(later("audit", "--json"))["findings"]
    assert [found for found in before if found["kind"] == "rules"] == []
    later("insert", "60", "bouquet", "Pip")
    postings = json.loads(later("why", "Pip", "bouquets", "--json"))
    assert [(p["after"], p["kind"], p["season"]) for p in postings] == [
        (1, "earned", 2),
        (0, "reset", 3),
    ]
    audit = json.loads(later("audit", "--json"))
    assert audit["balances"]
    assert [found["entry"] for found in audit["findings"] if found not in before] == [621]
    assert "Sound" in later("verify")

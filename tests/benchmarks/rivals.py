"""The plain-text accountants and the tutorial's ledger, on as many entries."""

import datetime
import random
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.timing import Samples

BASELINE = [sys.executable, Path(__file__).with_name("baseline.py")]


def write_journals(folder, entries, seed):
    """Two postings a transaction, and one date for every 150, as a campaign has."""
    rng, first = random.Random(seed), datetime.date(2000, 1, 7)
    accounts = [f"Assets:Toon{index}" for index in range(4)]
    with open(folder / "j.ledger", "w") as ledger, open(folder / "j.beancount", "w") as beancount:
        beancount.writelines(f"{first} open {name}\n" for name in [*accounts, "Assets:Chaos"])
        for index in range(entries):
            day = first + datetime.timedelta(index // 150 * 7)
            postings = f"  {rng.choice(accounts)}  {rng.randint(1, 9)} GAG\n  Assets:Chaos\n\n"
            ledger.write(f"{day} entry {index}\n{postings}")
            beancount.write(f'{day} * "entry {index}"\n{postings}')


def time_rivals(folder, entries, seed, rounds):
    """A tool that is not installed is left out. The slow ones run once, and not past 100,000."""
    write_journals(folder, entries, seed)
    found = defaultdict(Samples)
    bean = shutil.which("bean-check") or shutil.which(
        "bean-check", path=Path(sys.executable).parent
    )
    for _ in range(3 * rounds if shutil.which("ledger") else 0):
        found["ledger balance"].process("ledger", "-f", folder / "j.ledger", "balance")
    if entries <= 100_000 and shutil.which("hledger"):
        found["hledger balance"].process("hledger", "-f", folder / "j.ledger", "balance")
    if entries <= 100_000 and bean:
        Samples().process(bean, folder / "j.beancount")  # fills its cache
        found["bean-check, cached"].process(bean, folder / "j.beancount")
    found["baseline seed"].process(*BASELINE, folder / "baseline.db", "seed", entries)
    found["baseline status"].process(*BASELINE, folder / "baseline.db", "status")
    return dict(found)

"""Guided creation as questions. It only types the ordinary commands for the GM."""

import click

from inkledger import LedgerError, Receipt
from inkledger.readings import STARTING_SLOTS
from inkledger_cli.app import bad_usage
from inkledger_cli.desk import Desk
from inkledger_cli.params import leaf
from inkledger_cli.script import split
from inkledger_cli.text.receipts import receipt_lines
from inkledger_cli.tree import locate
from inkledger_cli.writing import Request, Writing

_PURCHASES = {"raise": ["toon", "raise"], "skill": ["skill", "set"], "talent": ["talent", "add"]}
_SPENDING = """Spend the XP at your table's prices, one purchase a line. A blank line goes on.
  raise Might --xp 30
  skill Pratfall 2 --xp 10
  talent Hardy --xp 5 --elasticity 2"""


class _Draft:
    """Rehearsed after each answer, so that no lock is held while the GM thinks."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.requests: list[Request] = []

    def play(self, requests: list[Request], *, dry_run: bool) -> list[Receipt]:
        with self.desk.campaign.batch(dry_run=dry_run):
            return [request.execute(self.desk.campaign) for request in requests]

    def offer(self, *words: str, typed: str = "") -> bool:
        try:
            try:
                command, rest = locate([*words, *split(typed)])
                assert isinstance(command, Writing)
                request = command.read(rest)
            except click.UsageError as error:
                raise bad_usage(error) from None
            receipt = self.play([*self.requests, request], dry_run=True)[-1]
        except LedgerError as error:
            self.desk.complain(error)
            return False
        self.requests.append(request)
        self.desk.warn(next(receipt_lines(receipt)).partition("  ")[2])
        return True


def _ask(question: str, *, needed: bool = False) -> str:
    answer: str = click.prompt(question, None if needed else "", show_default=False, err=True)
    return answer.strip()


def _begin(draft: _Draft) -> str:
    while True:
        name = _ask("Name", needed=True)
        words = ["toon", "create", name]
        for label in ("Player", "Shtick", "Want", "Type"):
            words += [f"--{label.lower()}", answer] if (answer := _ask(label)) else []
        for label in ("Might", "Willpower"):
            words += [f"--{label.lower()}", _ask(f"The Type's {label}", needed=True)]
        for stat in _ask("Its other scores, such as Savvy=2 Intellect=3").replace(",", " ").split():
            words += ["--stat", stat]
        if move := _ask("Move one point? Type from and to, such as Might Savvy").split():
            words += ["--move", *move]
        for bonus in _ask("A Wildcard's bonus goes to").split():
            words += ["--wildcard", bonus]
        if draft.offer(*words):
            return name


@leaf("toon wizard", scriptable=False)
@click.option("--dry-run", is_flag=True, help="Show the receipts; write nothing.")
def wizard(desk: Desk, dry_run: bool, as_json: bool) -> None:
    """Create a toon from 80 XP by answering questions. Nothing is written until the end."""
    draft, s = _Draft(desk), desk.campaign.state
    name = _begin(draft)
    for line in _SPENDING.splitlines():
        desk.warn(line)
    while answer := _ask("Buy"):
        what, _, rest = answer.partition(" ")
        if what.lower() in _PURCHASES:
            draft.offer(*_PURCHASES[what.lower()], name, typed=rest)
        else:
            desk.warn("Begin with raise, skill or talent.")
    slot = 1
    while slot <= STARTING_SLOTS and (bit := _ask(f"Bit {slot} of {STARTING_SLOTS}, by name")):
        slot += draft.offer(
            "bit", "add", name, bit, typed=_ask("Its options, such as --limit scene")
        )
    for other in map(s.name, s.toons()):
        for a, b in ((name, other), (other, name)):
            while strength := _ask(f"Bond from {a} to {b}, -1 to +1"):
                if draft.offer("bond", "set", a, b, strength):
                    break
    draft.offer("toon", "finish", name)
    receipts = draft.play(draft.requests, dry_run=dry_run)
    desk.show(receipts, as_json, lambda _: (line for r in receipts for line in receipt_lines(r)))
    if dry_run:
        desk.warn("Dry run: nothing was written.")

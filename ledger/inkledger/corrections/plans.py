"""A plan is what a correction asks of the past: what leaves, what enters and what moves.

Every correction makes one, and `walk` then sees whether it can hold.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from inkledger.core.decider import Command, Context, bind
from inkledger.core.fields import clean, find_threads
from inkledger.core.lifetimes import State
from inkledger.core.texts import tidy_text
from inkledger.corrections.scopes import in_range
from inkledger.corrections.standing import MARKS, Standing, difference, overlaid, standings
from inkledger.entries import Amend, Entry, Insert, Moved, Position, Redo, Undo, Unread
from inkledger.errors import Refused
from inkledger.history.in_force import History
from inkledger.rules.journal import Note
from inkledger.rules.sessions import StartSession
from inkledger.secrecy.judging.words import SecretNames

RULE = "Corrections"


class Plan:
    def __init__(self, history: History, entry: Entry, now: State, context: Context) -> None:
        self.history, self.now, self.context = history, now, context
        self.entry = entry  # the correction itself, with its command as it will be stored
        self.out: dict[int, Entry] = {}  # what leaves its place, as it stands
        self.drafts: dict[int, Entry] = {}  # what enters a place, to be decided there
        self.typed: dict[int, Amend | Insert | Unread] = {}  # to be bound when the walk gets there
        self.steps: dict[int, int] = {}  # which step of an edit typed each of those
        self.struck: list[int] = []
        self.restored: list[int] = []
        self.reversed: list[int] = []  # corrections that it takes back, struck or not
        self.added: list[int] = []
        self.layers: list[Amend | Moved] = []
        self.roots: set[int] = set()  # further positions from which the correction must be found
        self.told: dict[int, tuple[int, str]] = {}  # how a refusal names an entry from elsewhere
        self.hidden: dict[int, tuple[int, ...]] = {}  # those hidden there, and on whose account
        self.former_secrets: SecretNames = {}  # and its secret characters' names, old or new
        self.remarks: list[str] = []
        self.unbound: dict[int, Command] = {}  # each typed command, before the ledger filled it in
        self._found: dict[int, Standing] = {}

    def look_up(self, numbers: Iterable[int]) -> None:
        """Far quicker than asking for each standing in turn."""
        self._found.update(standings(self.history, set(numbers) - self._found.keys()))

    def standing(self, number: int) -> Standing:
        if number not in self._found:
            self.look_up([number])
        return self._found[number]

    def in_force(self, number: int) -> Entry:
        """An entry of play, as the plan leaves it so far."""
        if number in self.drafts:
            return self.drafts[number]
        found = self.standing(number)
        if found.original.correction:
            command = found.original.command
            hint = f"Use `undo {number}`, or name one of the entries that `log {number}` lists."
            if isinstance(command, Amend):
                hint = f"Name entry {command.entry} instead."
            elif isinstance(command, Undo | Redo):
                hint = f"Use `undo {number}`."
            raise Refused(RULE, f"entry {number} is itself a correction", hint)
        if found.current is None or number in self.out:
            raise already_undone(number, found)
        return found.current

    def between(self, first: int, last: int | None) -> list[Entry]:
        """The entries in force from one to another, in the order of play."""
        if last is None:
            return [self.in_force(first)]
        found = list(in_range(self.history, first, last))
        self.look_up(entry.number for entry in found)
        return found

    def put(self, old: Entry, new: Entry | None) -> None:
        """Take an entry in force from its place, for the sake of a new version or of none."""
        if old.number == 1 and (new is None or new.inserted_at):
            hint = "To rename the campaign, use `set title`."
            raise Refused(RULE, "entry 1 opens the ledger, and always stands first", hint)
        if old.number not in self.drafts:
            self.out[old.number] = old
        if new:
            self.drafts[old.number] = new
        else:
            self.drafts.pop(old.number, None)

    def lay(self, entry: Entry, layer: Amend | Moved) -> None:
        """Change an entry's marks or place, for as long as this correction stands."""
        self.layers.append(layer)
        self.put(entry, overlaid(entry, layer))

    def add(self, draft: Entry, position: Position) -> int:
        number = self.entry.number + len(self.added)
        self.added.append(number)
        self.drafts[number] = replace(
            draft, number=number, inserted_at=position, format=0, verdict=None, verdicts=None
        )
        return number

    def insert(self, step: Insert | Unread, position: Position) -> int:
        blank = Entry(0, self.entry.at, Note(""), by=self.entry.by)
        number = self.add(blank, position)
        self.typed[number] = step
        return number

    def amend(self, step: Amend | Unread, number: int) -> None:
        entry = self.in_force(number)
        self.put(entry, entry)
        self.typed[number] = step

    def draft(self, number: int, s: State) -> Entry:
        """Names mean whom they mean in the corrected history, so each is read only in its place."""
        if step := self.typed.get(number):
            step = step.read(s) if isinstance(step, Unread) else step
            draft = self.drafts[number]
            if isinstance(step, Amend):
                self.drafts[number] = self._amended(draft, step, s)
            elif step:
                self.drafts[number] = self._inserted(draft, step, s)
            del self.typed[number]  # a second walk must not roll its dice again
        return self.drafts[number]

    def _amended(self, entry: Entry, amend: Amend, s: State) -> Entry:
        is_alone = isinstance(self.entry.command, Amend)
        tags = self._threads(amend.threads, s), self._threads(amend.no_threads, s)
        amend = replace(amend, override=amend.override or self.entry.override)
        amend = clean(s, replace(amend, threads=tags[0], no_threads=tags[1]))
        if amend.note:
            amend = replace(amend, note=tidy_text(amend.note, "note"))
        if amend.tell:
            amend = replace(amend, tell=tidy_text(amend.tell, "sentence"))
        if self.entry.secret and amend.secret is None:
            amend = replace(amend, secret=True)  # a secret entry's words never reach the players
        if is_alone and amend.note and not amend.command and isinstance(entry.command, Note):
            override = amend.override or entry.override
            amend = replace(amend, command=Note(amend.note), note=None, override=override)
        if amend.command:
            if entry.number == 1 and type(amend.command) is not type(entry.command):
                raise Refused(RULE, "entry 1 opens the ledger", "Amend it with `init TITLE`.")
            context = replace(self.context, amending=entry.command)
            self.unbound[entry.number] = amend.command
            amend = replace(amend, command=bind(s, amend.command, context, self.now))
        if is_alone:
            if amend.secret and (reveal := self.now.revealed.get(str(entry.number))):
                hint = (
                    f"`undo {reveal}` hides it. To let the players have this, leave out --secret."
                )
                raise Refused("Secrets", f"entry {entry.number} is revealed", hint, entry=reveal)
            self.entry = replace(self.entry, command=amend)
            return overlaid(entry, amend)
        # A line is typed whole, but what it leaves alone must not mask an earlier amendment.
        least = difference(entry, overlaid(entry, amend))
        if least != Amend(entry.number):
            self.layers.append(least)
        return overlaid(entry, least)

    def _threads(self, typed: tuple[str, ...], s: State) -> tuple[str, ...]:
        """An entry may be tagged with a thread that was opened later, or by this very plan."""
        if not typed:
            return ()
        both = State(names={**self.now.names, **s.names}, thread={**self.now.thread, **s.thread})
        return find_threads(both, typed)

    def _inserted(self, blank: Entry, insert: Insert, s: State) -> Entry:
        command, own = insert.command, self.entry
        if isinstance(command, StartSession) and not command.date and s.date:
            command = replace(command, date=s.date)
            self.remarks.append(
                f"Entry {blank.number} takes its date, {s.date}, from the session before it."
            )
        self.unbound[blank.number] = command
        insert = replace(
            clean(s, replace(insert, threads=self._threads(insert.threads, s))),
            command=bind(s, command, self.context, self.now),
            secret=insert.secret or own.secret,
            override=insert.override or own.override,
        )
        if isinstance(own.command, Insert):
            self.entry = replace(own, command=insert)
        marks = ("command", "public", "threads", *MARKS)
        return replace(blank, **{mark: getattr(insert, mark) for mark in marks})


def already_undone(number: int, found: Standing) -> Refused:
    cause, hint = f"entry {number} is undone", f"Bring it back with `redo {number}`."
    return Refused(RULE, cause, hint, entry=found.struck.get(number))

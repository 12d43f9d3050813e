"""The walk behind every correction.

The law: afterwards every track reads as if the history had been typed that way from the start,
and nothing stored is changed. Two states go through the later entries, and each is decided again:

                           on the corrected state
                           same as on the stored    different     refused
    the stored state accepts       keep             restate       blocker
    the stored state refuses        -               restate       keep, and flag

Comparing the two sides, and not with what was stored, keeps a since-changed rule from rewriting
history. The walk ends once the states agree, for nothing can differ after that.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from operator import attrgetter

from msgspec.structs import replace

from inkledger.core.decider import Event
from inkledger.core.dice.pools import in_words
from inkledger.core.lifetimes import State
from inkledger.core.tracks import within_bounds
from inkledger.corrections.letting_stand import excuse
from inkledger.corrections.plans import Plan
from inkledger.corrections.standing import standing
from inkledger.corrections.uncorrected import Uncorrected
from inkledger.entries import Amend, Entry, Flag
from inkledger.errors import BadUsage, LedgerError, Refused
from inkledger.history import snapshots
from inkledger.history.in_force import MISFITS, History
from inkledger.history.steps import advance, redecide
from inkledger.rules.checks import Check, Modifier, Rolled

_COMPARE_EVERY = 32  # whole states are dearer to compare than to advance
_typed_against = attrgetter("sheets", "dice", "rolled_with", "chase")


class Walk:
    """Making one walks the plan. With a `reason`, later play stands wherever it can."""

    def __init__(self, plan: Plan, reason: str | None = None) -> None:
        self.history, self.plan, self.reason = plan.history, plan, reason
        self.was = dict(plan.out)  # what stood before, for each entry struck or revised
        self.revised: list[Entry] = []
        self.stored_before: dict[int, State] = {}  # for each entry that it changes in any way
        self.corrected_before: dict[int, State] = {}  # for each of the plan's drafts
        self.flags: list[Flag] = []
        self.blockers: list[tuple[Entry, Refused]] = []  # later play; the walk goes on without it
        self.faults: list[tuple[Entry, LedgerError]] = []  # the plan's own entries
        self.stood: list[int] = []
        self.adjustments: list[int] = []
        self.overrules: list[Amend] = []
        self.snapshots: dict[int, bytes] = {}
        self.then: list[tuple[State, State]] = []  # both states, just after each change
        self._may_flag = False
        roots = plan.roots | {e.position[0] for e in (*plan.out.values(), *plan.drafts.values())}
        self.reach, self.settled = min(roots), self.history.known + 1
        start, self.state = self.history.checkpoint(self.reach - 1)
        self._stored = Uncorrected(self.history, start, self.state.copy())
        self._run(start, max(roots))

    def _run(self, start: int, last: int) -> None:
        plan, stored = self.plan, self._stored
        entries: Iterable[Entry] = self.history.entries(start)
        pending = {entry.position for entry in (*plan.out.values(), *plan.drafts.values())}
        vacant = pending - {entry.position for entry in plan.out.values()}
        if arrivals := [draft for draft in plan.drafts.values() if draft.position in vacant]:
            arrivals.sort(key=lambda entry: entry.position)
            entries = merge(entries, arrivals, key=lambda entry: entry.position)
        wait = due = _COMPARE_EVERY
        for item in self._onward(entries, start):
            if pending and item.position in pending:
                pending.remove(item.position)
                self._change(item)
                self.then.append((stored.state.copy(), self.state.copy()))
            elif not self.then:
                advance(self.state, item)
                stored.behind.append(item)
            else:
                if (new := self._follow(item, item)) is not item and new:
                    self.was[item.number] = item
                    self.revised.append(new)
                # Never on a snapshot's own position, where inserts may still be to come.
                if (due := due - 1) > 0 or pending or not item.position[0] % snapshots.EVERY:
                    continue
                if item.position[0] >= last and _agree(stored.state, self.state):
                    self.settled, self.state = item.position[0] + 1, plan.now
                    break
                due = wait = wait + wait // 4  # the longer they differ, the likelier it is for good

    def _onward(self, entries: Iterable[Entry], start: int) -> Iterator[Entry]:
        """Yields the entries, and takes each snapshot as it falls due."""
        for item in snapshots.with_positions(entries, start, self.history.known):
            if not isinstance(item, int):
                yield item
                continue
            if item >= self.reach:
                self.snapshots[item] = snapshots.pack(self.state)
            self._stored.reach(item)

    def _change(self, entry: Entry) -> None:
        """An entry leaves this position, or enters it, or one takes the place of the other."""
        plan, number = self.plan, entry.number
        old, draft = plan.out.get(number), plan.drafts.get(number)
        old = old if old and old.position == entry.position else None
        if old or number not in plan.out:
            self.stored_before[number] = self._stored.state.copy()
        if draft and draft.position == entry.position:
            self.corrected_before[number] = self.state.copy()
            try:
                draft = plan.draft(number, self.state)
            except (Refused, BadUsage) as fault:
                self.faults.append((draft, fault))
            if old and (draft.command, draft.override) == (old.command, old.override):
                # New marks alone reopen no ruling.
                new = self._follow(replace(draft, events=old.events), old)
                self.revised += [new] if new and new != old else []
                return
            if number not in plan.typed and (new := self._enter(draft)):
                self.revised.append(new)
            elif old:
                self._keep(old)  # so that one bad line does not make the next ones look bad
        self._stored.behind += [old] if old else []
        self._compare_terms()

    def _enter(self, draft: Entry) -> Entry | None:
        before, trial = self.state, self.state.copy()
        outcome = redecide(draft, trial)
        is_typed = draft.number in self.plan.steps
        if isinstance(outcome, Refused):
            new = outcome if is_typed else self._excuse(draft, outcome)
            if isinstance(new, Refused):
                # Play that a merge brings in blocks as ours would, so a cascade can undo it.
                is_play = draft.number in self.plan.told
                (self.blockers if is_play else self.faults).append((draft, new))
                self.was.update([(draft.number, draft)] * is_play)
                return None
            return new
        self.state = trial
        old = self.plan.out.get(draft.number)
        if old and old.position != draft.position and not is_typed:
            self._flag_dice(old, before, moved=True)
        return replace(draft, events=outcome)

    def _follow(self, entry: Entry, old: Entry) -> Entry | None:
        """The entry as it now stands, if it can."""
        before, trial = self.state, self.state.copy()
        outcome = redecide(entry, trial)
        if outcome == entry.events:  # by far the commonest case, and it needs no second opinion
            self.state = trial
            if self._may_flag:
                self._flag(entry, before, is_same=True)
            self._stored.behind.append(old)
            return entry
        new = self._settle(entry, outcome, trial)
        if not isinstance(outcome, Refused):
            self._flag(entry, before)
        self._stored.behind.append(old)
        self._compare_terms()
        return new

    def _settle(
        self, entry: Entry, outcome: tuple[Event, ...] | Refused, trial: State
    ) -> Entry | None:
        stored = self.stored_before[entry.number] = self._stored.state.copy()
        as_stored = redecide(entry, stored.copy())
        if isinstance(outcome, Refused):
            if isinstance(as_stored, Refused) and self._keep(entry):
                self.flags.append(Flag(entry.number, "rules"))
                return entry
            new = self._excuse(entry, outcome)
        elif outcome != as_stored:
            self.state, new = trial, replace(entry, events=outcome)
        else:
            new = (
                entry
                if self._keep(entry)
                else Refused("Bounds", "it would put a value out of range")
            )
        if isinstance(new, Refused):
            self.blockers.append((entry, new))
            self.was.setdefault(entry.number, entry)
            return None
        return entry if new == entry else new

    def _keep(self, entry: Entry) -> bool:
        trial = self.state.copy()
        try:
            advance(trial, entry)
            if not within_bounds(self.state, trial):
                return False
        except MISFITS:
            return False
        self.state = trial
        return True

    def _excuse(self, entry: Entry, refusal: Refused) -> Entry | Refused:
        """The entry as it can be let stand, or else why it cannot."""
        names = self.plan.now.names
        for who, _ in entry.command.cast():
            if who in names and who not in self.state.names:
                return Refused("Cast", f"{names[who]} is not in the cast at that point")
        if not self.reason:
            return refusal
        own = self.plan.entry
        number = own.number + len(self.plan.added) + len(self.adjustments)
        blank = Entry(number, own.at, own.command, secret=own.secret)
        excused = excuse(entry, refusal, self.state, self.reason, blank)
        if isinstance(excused, Refused):
            return excused
        for adjustment in excused.adjustments:
            self.adjustments.append(adjustment.number)
            self.revised.append(adjustment)
            root = adjustment.position[0]
            self.reach = min(self.reach, root)
            if not root % snapshots.EVERY and root < entry.position[0]:
                self.snapshots[root] = snapshots.pack(excused.adjusted)
        if excused.adjustments and entry.number in self.corrected_before:
            self.corrected_before[entry.number] = excused.adjusted
        if excused.entry.override != entry.override:
            self.overrules.append(Amend(entry.number, override=self.reason))
        self.stood.append(entry.number)
        self.state = excused.state
        return excused.entry

    def _compare_terms(self) -> None:
        """While sheets, dice or the chase differ, an entry with the same events may be flagged."""
        self._may_flag = _typed_against(self._stored.state) != _typed_against(self.state)

    def _flag(self, entry: Entry, before: State, is_same: bool = False) -> None:
        command = entry.command
        if not is_same or getattr(command, "dice", None):  # its events have its modifiers
            self._flag_dice(entry, before)
        if (base := command.builds_on(before)) and base != command.builds_on(self._stored.state):
            self.flags.append(Flag(entry.number, "overwrites"))

    def _flag_dice(self, entry: Entry, before: State, moved: bool = False) -> None:
        if not isinstance(check := entry.command, Check):
            return
        due = dice_due(check, before)
        is_new = due != check.dice and (moved or due != dice_due(check, self._stored.state))
        if is_new and check.is_rolled and due != dice_rolled(self.history, entry):
            self.flags.append(Flag(entry.number, "modifiers"))


def _agree(a: State, b: State) -> bool:
    """In order too, which `==` overlooks: a session's start lists the cast as they joined."""
    return a == b and snapshots.pack(a) == snapshots.pack(b)


def dice_due(check: Check, s: State) -> str:
    """What a check is due in this state: its whole pool if it had one, or else its modifiers."""
    if not check.is_rolled:
        return ""
    with suppress(Refused):
        if check.dice and (pool := check.pool_due(s)):
            return in_words(pool)
    return _in_words(check.modifiers(s, check.terms().who))


def dice_rolled(history: History, entry: Entry) -> str:
    """The same, for what the check really had."""
    if dice := getattr(entry.command, "dice", None):
        return str(dice)
    as_typed = standing(history, entry.number).as_typed
    return _in_words(m for e in as_typed.events if isinstance(e, Rolled) for m in e.modifiers)


def _in_words(modifiers: Iterable[Modifier]) -> str:
    return ", ".join(map(str, modifiers)) or "no extra dice"

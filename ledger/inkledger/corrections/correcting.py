"""One path for every correction: a plan, a walk, and the entries to store or the ways through."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from inkledger.core.decider import Context
from inkledger.core.fields import clean
from inkledger.core.lifetimes import State
from inkledger.core.records import counted
from inkledger.corrections.disclosure import review
from inkledger.corrections.editing import take_steps
from inkledger.corrections.figures import figures
from inkledger.corrections.plans import RULE, Plan
from inkledger.corrections.receipts import correction_receipt
from inkledger.corrections.undoing import redo, undo
from inkledger.corrections.verdicts import Rejudged
from inkledger.corrections.walk import Walk
from inkledger.entries import (
    Amend,
    Cause,
    Correcting,
    Correction,
    Edit,
    Entry,
    Insert,
    Merge,
    Moved,
    MoveEntry,
    Redo,
    Undo,
    Verdict,
)
from inkledger.errors import Blocked, LedgerError, Refused, Unchanged, Way
from inkledger.history.in_force import History
from inkledger.history.receipts import Receipt
from inkledger.secrecy.knowledge import Knowledge
from inkledger.secrecy.writing import LiveSecrets


class Corrected(Struct, frozen=True):
    entries: list[Entry]  # the lines that it adds, and then the correction
    state: State
    snapshots: dict[int, bytes]
    known: Knowledge | None  # the players' state
    receipt: Receipt


def correct(
    history: History, entry: Entry, context: Context, live: LiveSecrets, dry_run: bool
) -> Corrected:
    command, now = entry.command, history.state
    assert isinstance(command, Correcting)
    # An edit's steps are not stored, since its `Correction` says what they came to.
    plan = Plan(history, replace(entry, command=clean(now, _stepless(command))), now, context)
    _fill(plan, command)
    kept, tied, verdicts = set[int](), dict[int, Cause](), dict[int, Verdict]()
    while True:  # once more for each round of entries that must be hidden too
        walked = _walk(plan)
        if refusal := _refusal(walked, command):
            raise refusal
        *lines, own = _stored(walked)
        judged = Rejudged(walked, own, live, tied, verdicts)
        disclosure, verdicts = review(judged), judged.verdicts.new
        if not disclosure.keep and not disclosure.retellings:
            break
        kept.update(disclosure.keep)
        for number in disclosure.keep:
            plan.lay(plan.in_force(number), Amend(number, secret=True))
        tied |= disclosure.retellings
        plan.roots.update(plan.standing(n).position[0] for n in tied if n <= history.known)
    assert own.correction is not None
    done = replace(
        own.correction,
        settled=judged.settled,
        revised=tuple(judged.revised.values()),
        former_secrets=disclosure.former_secrets,
    )
    own = replace(own, correction=done)
    entries = [*(judged.revised.get(line.number, line) for line in lines), own]
    receipt = correction_receipt(own, judged, disclosure, kept, dry_run)
    return Corrected(entries, walked.state, judged.snapshots(), judged.known, receipt)


def _stepless(command: Correcting) -> Correcting:
    return replace(command, steps=()) if isinstance(command, Edit) else command


def _fill(plan: Plan, command: Correcting) -> None:
    if isinstance(command, Merge):
        from inkledger.corrections.merge import merge

        merge(plan, command)
    elif isinstance(command, Undo):
        undo(plan, command)
    elif isinstance(command, Redo):
        redo(plan, command)
    else:
        assert isinstance(command, Amend | Insert | MoveEntry | Edit)
        take_steps(plan, command.steps if isinstance(command, Edit) else [command])


def _walk(plan: Plan) -> Walk:
    command = plan.entry.command
    assert isinstance(command, Correcting)
    if not (plan.out or plan.drafts or plan.roots):
        raise _unchanged(plan)
    walked = Walk(plan, command.let_stand)
    if not (plan.struck or plan.restored or walked.revised or walked.faults or walked.blockers):
        raise _unchanged(plan)
    return walked


def _unchanged(plan: Plan) -> Unchanged:
    command = plan.entry.command
    if isinstance(command, Merge):
        return Unchanged(RULE, f"{command.other} has nothing to add", " ".join(plan.remarks))
    if isinstance(command, Amend):
        hint = "Retype the command, or give a mark such as --note after the entry's number."
        return Unchanged(RULE, f"that would leave entry {command.entry} as it is", hint)
    if isinstance(command, MoveEntry):
        cause = f"entry {command.entry} comes just after entry {command.after} already"
        return Unchanged(RULE, cause, "`log` shows the order of play.")
    return Unchanged(RULE, "that would leave the history as it is")


def _stored(walked: Walk) -> list[Entry]:
    """Each new line gets a row, so that it has a number. The correction's own row comes last."""
    plan = walked.plan
    entry, added = plan.entry, (*plan.added, *walked.adjustments)
    if isinstance(command := entry.command, Insert):
        if walked.adjustments:
            entry = replace(
                entry, command=Edit(let_stand=command.let_stand, cascade=command.cascade)
            )
        else:
            added = ()  # a lone line goes by its correction's number
    layers = [*plan.layers, *walked.overrules]
    done = Correction(
        walked.reach,
        walked.settled,
        (*plan.struck, *(blocker.number for blocker, _ in walked.blockers)),
        tuple(plan.restored),
        tuple(walked.revised),
        tuple(walked.flags),
        added=added,
        amended=tuple(layer for layer in layers if isinstance(layer, Amend)),
        moved=tuple(layer for layer in layers if isinstance(layer, Moved)),
        stood=tuple(walked.stood),
    )
    revised = plan.drafts | {new.number: new for new in walked.revised}
    last = replace(entry, number=entry.number + len(added), correction=done)
    histories = plan.history, plan.history.under(last, walked.state, walked.snapshots)
    found = figures(done, walked.was, histories, (walked.stored_before, walked.corrected_before))
    last = replace(last, correction=replace(done, figures=found))
    return [*(revised[number] for number in added), last]


def _may_cascade(walked: Walk) -> bool:
    return not walked.faults and not any(e.command.is_boundary for e, _ in walked.blockers)


def _refusal(walked: Walk, command: Correcting) -> LedgerError | None:
    plan = walked.plan
    if not walked.faults and (not walked.blockers or (command.cascade and _may_cascade(walked))):
        return None
    if walked.faults and not isinstance(command, Edit | MoveEntry | Merge):
        draft, fault = walked.faults[0]
        if draft.number not in plan.typed:
            fault.message = f"At that point in the history — {fault.message}"
        return fault
    faults = {plan.steps[e.number]: why for e, why in walked.faults if e.number in plan.steps}
    blockers = [
        _blocker(plan, entry, why)
        for entry, why in (*walked.faults, *walked.blockers)
        if entry.number not in plan.steps or not faults.get(plan.steps[entry.number])
    ]
    later = "" if walked.faults or plan.told else "later "
    count = counted(len(faults) + len(blockers), f"{later}entry", f"{later}entries")
    ways = list(_ways(walked, command))
    return Blocked(f"{count} could not stand", _hint(walked, ways), blockers, ways, faults)


def _blocker(plan: Plan, entry: Entry, why: LedgerError) -> tuple[int, str, str]:
    """An entry from another copy goes by its number there, since it has none here yet."""
    number, sentence = plan.told.get(entry.number) or (entry.number, entry.sentence(plan.now.names))
    if isinstance(why, Refused) and why.entry in plan.told:
        why = Refused(why.rule, f"{why.cause} (entry {plan.told[why.entry][0]} of the other copy)")
    return number, sentence, str(why)


def _ways(walked: Walk, command: Correcting) -> Iterator[Way]:
    """Each has been walked, so each will work."""
    troubles = [why for _, why in (*walked.blockers, *walked.faults) if isinstance(why, Refused)]
    if not command.let_stand and any(why.overridable or why.shortfall for why in troubles):
        lenient = Walk(walked.plan, "a reason")
        if lenient.stood and _may_cascade(lenient):
            rest = counted(len(lenient.blockers), "entry", "entries")
            summary = f"Let what can stand, and undo {rest}" if lenient.blockers else "Let it stand"
            yield Way(summary, let_stand=True, cascade=bool(lenient.blockers))
    if _may_cascade(walked):
        yield Way(f"Undo {'it' if len(walked.blockers) == 1 else 'them'} too", cascade=True)


def _hint(walked: Walk, ways: list[Way]) -> str:
    if ways:
        return " ".join(f"{way.summary}: add {' '.join(way.words)}." for way in ways)
    if walked.plan.told:
        return "Undo or amend them in either copy, and merge again."
    if boundaries := [e.number for e, _ in walked.blockers if e.command.is_boundary]:
        return (
            f"A cascade never strikes a session or season boundary, as entry {boundaries[0]} is. "
            "`edit` can change them all in one step."
        )
    return "`edit` can change them all in one step."

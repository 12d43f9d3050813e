"""Plans for undo and redo. Each strikes some entries and corrections, and restores others."""

from collections.abc import Iterable, Iterator, Sequence

from inkledger.corrections.plans import RULE, Plan, already_undone
from inkledger.entries import Amend, Entry, Redo, Undo
from inkledger.errors import Refused
from inkledger.history.in_force import History, root

_PAGE = 32


def undo(plan: Plan, command: Undo) -> None:
    if command.entry is not None and command.last is not None:
        switch(plan, [entry.number for entry in plan.between(command.entry, command.last)], ())
        return
    number = latest_in_force(plan.history) if command.entry is None else command.entry
    found, stored = plan.standing(number), plan.history.stored(number)
    if found.current is None:
        raise already_undone(number, found)
    if stored.correction:
        _reverse(plan, stored)
    else:
        switch(plan, [number], ())


def redo(plan: Plan, command: Redo) -> None:
    history, number = plan.history, command.entry
    if number is None:
        _reverse(plan, last_undo(history))
        return
    found = plan.standing(number)
    named = found.original
    if by := found.struck.get(number):
        striker = history.stored(by)
        assert striker.correction is not None
        is_its_subject = (
            isinstance(striker.command, Undo) and striker.correction.struck[0] == number
        )
        if named.correction or is_its_subject:
            _reverse(plan, striker)
            return
    elif named.correction and isinstance(named.command, Undo) and named.correction.struck:
        _reverse(plan, named)
        return
    elif named.correction and isinstance(named.command, Undo | Redo):
        done = named.correction.restored
        plan.look_up(done)
        if again := [n for n in done if plan.standing(n).current is None]:
            switch(plan, (), again)
            return
        if isinstance(named.command, Undo):
            _reverse(plan, named)
            return
    if found.current:
        raise _in_force(number)
    switch(plan, (), [number])


def _reverse(plan: Plan, correction: Entry) -> None:
    """Take back as much of a correction as still stands."""
    done = correction.correction
    assert done is not None
    is_switch = isinstance(correction.command, Undo | Redo)
    itself = [correction.number] if correction.layers() or done.added or not is_switch else []
    brought = [*itself, *done.restored, *done.added]
    plan.look_up([*brought, *done.struck])
    strike = [number for number in brought if plan.standing(number).current]
    added = set(done.added)  # a merge's cascade may have struck some, which never stood
    restore = [n for n in done.struck if n not in added and not plan.standing(n).current]
    if not strike and not restore:
        if done.restored:
            raise already_undone(done.restored[0], plan.standing(done.restored[0]))
        raise _in_force(done.struck[0])
    plan.reversed.append(correction.number)
    switch(plan, strike, restore)


def switch(plan: Plan, strike: Sequence[int], restore: Sequence[int]) -> None:
    """A correction among them takes its layers with it, or brings them back."""
    plan.look_up([*strike, *restore])
    named = [plan.standing(number).original for number in (*strike, *restore)]
    layered = [
        layer.entry
        for entry in named
        if entry.correction or entry.inserted_at  # an insert goes by its correction's number
        for layer in plan.history.stored(entry.number).layers()
    ]
    plan.look_up(layered)
    plan.struck += strike
    plan.restored += restore
    plan.roots.update(root(entry) for entry in named if entry.correction)
    leaving, coming = set(strike), set(restore)
    touched = [*(entry.number for entry in named if not entry.correction), *layered]
    for number in dict.fromkeys(touched):
        found = plan.standing(number)
        draft = found.draft(leaving, coming)
        if found.current:
            plan.put(found.current, None if number in leaving else draft)
        elif number in coming:
            plan.drafts[number] = draft
        elif isinstance(named[0].command, Amend) and named[0].command.entry == number:
            raise already_undone(number, found)
        else:
            plan.roots.add(found.position[0])


def _in_force(number: int) -> Refused:
    return Refused(RULE, f"entry {number} is in force", "`log --all` shows what is undone.")


def latest_in_force(history: History) -> int:
    """The action that a bare `undo` takes back. It reads no further back than it must."""
    start, width = history.known, _PAGE
    while start:
        start, width = max(0, history.known - width), width * 4
        if actions := _actions(history.store.entries(start, history.known)):
            if actions[-1].number == 1:
                break
            return actions[-1].number
    raise Refused(RULE, "there is nothing to undo", "`log --all` shows what is undone.")


def _actions(rows: Iterable[Entry]) -> list[Entry]:
    """The stack that `undo` walks down. An undo of its top pops that, and any other is pushed."""
    stack, is_struck = list[Entry](), dict[int, bool]()
    for row in rows:
        command = row.command
        # What an undo did with nothing on the stack depends on earlier rows.
        if isinstance(command, Undo) and (not stack or _takes_back(command, stack[-1])):
            del stack[-1:]
        elif not row.inserted_at:
            stack.append(row)
        if row.correction:
            is_struck |= _switched(row)
            while stack and not _stands(stack[-1], is_struck):
                stack.pop()
    return stack


def _takes_back(undo: Undo, latest: Entry) -> bool:
    return undo.entry in (None, latest.number) and undo.last in (None, latest.number)


def _stands(action: Entry, is_struck: dict[int, bool]) -> bool:
    command = action.command
    if isinstance(command, Undo | Redo):
        return any(is_struck[number] == struck for number, struck in _switched(action).items())
    is_moot = isinstance(command, Amend) and is_struck.get(command.entry)
    return not (is_moot or is_struck.get(action.number))


def last_undo(history: History) -> Entry:
    """The undo that a bare `redo` reverses."""
    later: set[int] = set()
    for entry in _corrections_backwards(history):
        if isinstance(entry.command, Undo) and _switched(entry).keys() - later:
            return entry
        later.update(_switched(entry))
    raise Refused(RULE, "there is nothing to redo", "`redo` brings back what `undo` took.")


def _corrections_backwards(history: History) -> Iterator[Entry]:
    before = history.known + 1
    while numbers := history.store.corrections_before(before, _PAGE):
        yield from history.store.some(numbers)
        before = numbers[-1]


def _switched(entry: Entry) -> dict[int, bool]:
    """True for each entry that a correction struck, and False for each that it restored."""
    assert entry.correction is not None
    done = entry.correction
    return dict.fromkeys(done.struck, True) | dict.fromkeys(done.restored, False)

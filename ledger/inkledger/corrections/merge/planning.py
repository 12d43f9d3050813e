"""The plan for a merge: all that the other copy has done since the two last agreed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing

from msgspec.structs import replace

from inkledger.corrections.editing import following
from inkledger.corrections.merge.alike import likely_doubles, newcomer, pairs, sessions
from inkledger.corrections.merge.copies import Copy, Numbering, fork_of, last_agreed
from inkledger.corrections.merge.order import Order, out_of_order
from inkledger.corrections.merge.synopses import Shifts, shifts_of, with_its_short
from inkledger.corrections.merge.versions import amended, changes, combined, in_full
from inkledger.corrections.plans import RULE, Plan
from inkledger.corrections.standing import difference
from inkledger.corrections.undoing import switch
from inkledger.corrections.walk import Walk
from inkledger.entries import Amend, Entry, Merge, Moved, Position
from inkledger.errors import Damaged, Refused
from inkledger.history.in_force import History
from inkledger.rules.journal import Noted
from inkledger.secrecy.judging.words import typed_words
from inkledger.secrecy.knowledge import SecretName
from inkledger.secrecy.secrets import Secrets
from inkledger.secrecy.verdicts import former_names
from inkledger.storage import open_store


def merge(plan: Plan, command: Merge) -> None:
    """Fill the plan. The other copy is only read."""
    with closing(open_store(command.other)) as store:
        name = os.path.basename(store.path) if store.path else store.label
        try:
            head = store.head()
            merging = _Merging(plan, History(store, head.number), name)
            twins = merging.fill(command)
        except Damaged as damage:
            damage.hint = f"`verify` each copy, {name} first. {damage.hint}"
            raise
    if _is_beside(store.path, own := plan.history.store.path):
        kept = os.path.basename(own or "")
        plan.remarks.append(
            f"Once merged, keep {kept}. Delete {name}, or move it to another folder."
        )
    stored = replace(plan.entry.command, other=name, head=tuple(head), twins=twins)
    plan.entry = replace(plan.entry, command=stored)


def _is_beside(other: str | None, own: str | None) -> bool:
    """Whether the other copy is a second campaign file in this one's folder."""
    if not (own and other and other.lower().endswith(".inkledger")):
        return False
    return os.path.dirname(own) == os.path.dirname(other) and not os.path.samefile(own, other)


def _numbered(entry: Entry, number: int) -> Entry:
    return entry if entry.number == number else replace(entry, number=number)


class _Merging:
    """Entries go by our numbers. Until one that we lack has ours, it goes by minus its own."""

    def __init__(self, plan: Plan, other: History, name: str) -> None:
        self.plan, self.other, self.name = plan, other, name
        fork = fork_of(plan.history, other, name)
        here, there = Copy(plan.history, fork), Copy(other, fork)
        self.origins, self.numbering = there.origins, Numbering(here, there, fork)
        self.start = min(here.reach, there.reach)  # before this position, nothing differs
        self.ours = {e.number: e for e in plan.history.entries(self.start - 1)}
        agreed = self._shared(last_agreed(here, there, self.numbering, self.start - 1))
        self.agreed = {e.number: e for e in agreed if e.number}
        theirs = self._shared(other.entries(self.start - 1))
        self.theirs = {self.numbering[e.number] or -e.number: e for e in theirs}
        self.only_ours = self.ours.keys() - self.theirs.keys() - self.agreed.keys()
        # What both copies recorded: our number, and their entry. Earlier merges found these.
        earlier = {*here.matched.values(), *(self.numbering[n] for n in there.matched.values())}
        self.twins = {n: self.theirs[n] for n in earlier - self.agreed.keys() if n in self.theirs}

    def _shared(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yields our own object for each equal entry, so that the common past is held once."""
        return (own if (own := self.ours.get(e.number, e)) == e else e for e in entries)

    def fill(self, command: Merge) -> tuple[tuple[str, int], ...]:
        """Returns the origin and our number of each entry that is found to be one of ours."""
        self._require_revealed_words_alike()
        undone = self._undone()
        theirs = [_numbered(entry, number) for number, entry in self.theirs.items()]
        order = Order(self.agreed, list(self.ours.values()), theirs, undone)
        same = {other.number: own.number for own, other in order.boundaries}
        same |= self._newcomers(order.entries)
        self.twins |= {own: self.theirs[other] for other, own in same.items()}
        self.numbering.update((-other, own) for other, own in same.items() if other < 0)
        # A newcomer whom both added joins at the earlier of the two places.
        merged = {(n := same.get(e.number, e.number)): _numbered(e, n) for e in order.entries}
        self._switch(merged, undone)
        keyed = {same.get(number, number): entry for number, entry in self.theirs.items()}
        new = self._place(list(merged.values()), shifts_of(self.other, keyed, merged))
        taken = [*new.values()]
        for number in sorted(merged):
            other = self.twins.get(number) or self.theirs.get(number)
            if number > 0 and other and self._settle(self._now(number), other):
                taken.append(other)
        for number in order.moved_apart:
            self._say(f"Both copies moved entry {number}. It stays where this one has it.")
        self._point_out_doubles(merged, new, command)
        self._keep_hidden(taken)
        return tuple((self.origins[-other], own) for other, own in same.items() if other < 0)

    def _require_revealed_words_alike(self) -> None:
        """A reveal in one copy must not publish words that only the other has, as a secret."""
        here, there = Secrets(self.plan.history), Secrets(self.other)
        for number in self.agreed.keys() & self.ours.keys() & self.theirs.keys():
            ours, theirs = self.ours[number], self.theirs[number]
            is_out_here = ours.number in here.out
            if is_out_here == (theirs.number in there.out):
                continue
            unrevealed, secrets = (theirs, there) if is_out_here else (ours, here)
            is_reworded = {*typed_words(unrevealed)} - {*typed_words(self.agreed[number])}
            if is_reworded and secrets.causes(unrevealed):
                cause = f"entry {number} was revealed in one copy, and reworded in the other"
                raise Refused(RULE, cause, "Undo the reveal or the amendment, and merge again.")

    def _undone(self) -> set[int]:
        """What one copy has undone and the other has not. Our amendment outweighs their undo."""
        return {
            number
            for number, was in self.agreed.items()
            if number not in self.ours
            or (number not in self.theirs and not changes(was, self.ours[number]))
        }

    def _newcomers(self, entries: list[Entry]) -> dict[int, int]:
        ours = [(e.number, newcomer(e)) for e in entries if e.number in self.only_ours]
        theirs = [(e.number, newcomer(self.theirs[e.number])) for e in entries if e.number < 0]
        return {other: own for own, other in pairs(ours, theirs, sessions(entries))}

    def _switch(self, merged: dict[int, Entry], undone: set[int]) -> None:
        """Undo what they undid, and bring back what they did."""
        back = [number for number in merged if number > 0 and number not in self.ours]
        switch(self.plan, [number for number in self.ours if number not in merged], back)
        for number in self.agreed:
            if number in merged and number in undone:
                self._say(f"One copy undid entry {number}. It stays, since the other played on.")
            elif number in merged and number not in self.theirs:
                self._say(f"Set aside: {self.name} undid entry {number}, which was amended here.")
            elif number not in merged and self._is_amended_there(number):
                self._set_aside(f"entry {number} was undone here", self.theirs[number])

    def _is_amended_there(self, number: int) -> bool:
        theirs = self.theirs.get(number)
        return bool(theirs and changes(self.agreed[number], self.numbering.renumbered(theirs)))

    def _place(self, merged: list[Entry], shifts: Shifts) -> dict[int, Entry]:
        """Add their new entries, and move the fewest of ours. Returns theirs, by our numbers."""
        plan = self.plan
        stands = {
            n: (self.ours.get(n) or plan.drafts[n]).position for e in merged if (n := e.number) > 0
        }
        moving = out_of_order(merged, sorted(stands, key=stands.__getitem__))
        before = plan.history.before((self.start,))
        after, places = before.position if before else (), dict[int, Position]()
        for rank, entry in enumerate(merged, -len(merged)):
            if entry.number < 0 or entry.number in moving:
                places[entry.number] = following(plan, after, rank)
            else:
                after = stands[entry.number]
        for number in sorted(moving):
            plan.lay(self._now(number), Moved(number, places[number]))
            plan.roots.add(stands[number][0])  # one that is brought back is looked for there
        # In the order of writing, so that none refers to an entry with a higher number.
        arrivals = (self.theirs[n] for n in sorted(places.keys() - moving, reverse=True))
        new = dict(enumerate(arrivals, plan.entry.number))
        self.numbering.update((entry.number, number) for number, entry in new.items())
        names = self.other.state.names
        for number, entry in new.items():
            # The walk gives it events of its own. One that a cascade undoes keeps these words.
            told = (Noted(replace(entry, note=None).sentence(names)),)
            draft = replace(self.numbering.renumbered(with_its_short(entry, shifts)), events=told)
            plan.add(replace(draft, origin=self.origins[entry.number]), places[-entry.number])
            plan.told[number] = entry.number, f"In {self.name}: {entry.sentence(names)}"
        return new

    def _settle(self, ours: Entry, other: Entry) -> bool:
        """Make one version of an entry that both have. Returns whether ours changes."""
        number, theirs = ours.number, self.numbering.renumbered(other)
        if number in self.twins:
            both, is_whole = combined(ours, theirs)
            self._say(f"Both copies recorded entry {number}, and it counts once.")
            if not is_whole:
                self._set_aside("its options differ there", other)
        elif not changes(ours, theirs):
            return False
        elif merged := amended(self.agreed.get(number) or self._original(number), ours, theirs):
            both = merged
        elif theirs.secret > ours.secret:  # so that no merge takes a secret's mark off
            both = replace(ours, **changes(ours, theirs))
            why = f"both copies amended entry {number}, and {self.name} has it secret"
            self._say(f"Set aside, as {why}. Here it was: {in_full(ours, self.plan.now.names)}")
        else:
            both = ours
            self._set_aside(f"both copies amended entry {number}", other)
        self._lay(ours, both)
        return both != ours

    def _now(self, number: int) -> Entry:
        """As the plan leaves it so far."""
        return self.plan.drafts.get(number) or self.ours[number]

    def _original(self, number: int) -> Entry:
        return self.plan.standing(number).original

    def _lay(self, old: Entry, new: Entry) -> None:
        plan, number = self.plan, old.number
        amend = difference(old, new)
        if old.public > new.public:  # only retyping takes that mark off
            amend = replace(amend, command=new.command, override=new.override)
        if amend != Amend(number):
            plan.lay(old, amend)
        if new.public > (old := self._now(number)).public:
            plan.lay(old, Amend(number, secret=False))

    def _point_out_doubles(
        self, merged: dict[int, Entry], new: dict[int, Entry], command: Merge
    ) -> None:
        plan = self.plan
        numbers = (self.numbering[-number] if number < 0 else number for number in merged)
        entries = [self._now(number) for number in numbers]
        doubles = likely_doubles(entries, self.only_ours - self.twins.keys(), new)
        blockers = Walk(plan, command.let_stand).blockers if doubles and command.cascade else ()
        gone = {entry.number for entry, _ in blockers}
        for own, other in doubles:
            if own not in gone and other not in gone:
                sentence = new[other].sentence(self.other.state.names)
                self._say(
                    f"Entry {other} may be entry {own} again: {sentence} If so, `undo {other}`."
                )

    def _keep_hidden(self, taken: list[Entry]) -> None:
        """Tell the plan what was hidden in the other copy, so that it stays hidden here."""
        ours, secrets = self.numbering.__getitem__, Secrets(self.other)
        for entry in taken:
            if secrets.verdicts.of(entry).causes and (causes := secrets.causes(entry)):
                sources = (number for cause in causes for number in cause.entries)
                self.plan.hidden[ours(entry.number)] = tuple(map(ours, sources))
        # A present name too, since the entry or amendment that gives it may be set aside.
        known = secrets.known(self.other.state)
        names = {**former_names(self.other), **(known.names if known else {})}
        self.plan.former_secrets = {
            name: SecretName(ours(x.source), True) for name, x in names.items() if x.any_word
        }

    def _set_aside(self, why: str, theirs: Entry) -> None:
        told = in_full(theirs, self.other.state.names)
        self._say(f"Set aside, as {why}. In {self.name}, entry {theirs.number} is: {told}")

    def _say(self, remark: str) -> None:
        self.plan.remarks.append(remark)

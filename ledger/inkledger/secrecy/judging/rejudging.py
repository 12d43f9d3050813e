"""Judging a run of entries again, as a reveal, a correction and an upgrade each must."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from inkledger.core.decider import evolve
from inkledger.core.fields import Reference, fields_of
from inkledger.core.lifetimes import State
from inkledger.entries import GAME_COMMANDS, Entry, Position, Told, Verdict
from inkledger.history import snapshots
from inkledger.history.in_force import MISFITS, misfit
from inkledger.history.moments import Moment
from inkledger.rules.reveals import Reveal
from inkledger.rules.synopses import WriteSynopsis
from inkledger.secrecy.judging.judge import Judge
from inkledger.secrecy.judging.screening import given_again
from inkledger.secrecy.judging.words import beside
from inkledger.secrecy.knowledge import Knowledge, follow, learned, players_state, step
from inkledger.secrecy.verdicts import Verdicts, as_json


class Rejudging:
    """Judges from each of some positions on, until the players' state is again the stored one."""

    def __init__(self, judge: Judge, starts: Iterable[int]) -> None:
        self.judge, self.verdicts, self.history = judge, judge.verdicts, judge.verdicts.history
        self.starts = sorted(starts)
        self.is_about_secrets = True  # it may change which entries are hidden

    def verdict(self, entry: Entry, s: State, known: Knowledge | None) -> Verdict:
        raise NotImplementedError

    def agrees(self, position: int, s: State, known: Knowledge | None) -> bool:
        """Whether stored verdicts hold again from this snapshot on."""
        return as_json(known) == self.verdicts.stored_knowledge(position)

    def run(self, until: Position | None = None) -> Knowledge | None:
        """Returns the players' state just before `until`, or at the end."""
        first, end = self.starts[0], until[0] if until else self.history.last + 1
        at, s, known = self.verdicts.checkpoint(first - 1)
        items = self._items(at)
        while (item := next(items, None)) is not None:
            if not isinstance(item, int):
                if until and item.position >= until:
                    break
                try:
                    is_due = item.position[0] >= first
                    verdict = self.verdict(item, s, known) if is_due else self.verdicts.of(item)
                    known = step(s, known, item, verdict)
                except MISFITS:
                    raise misfit(item) from None
            elif item >= first and self.agrees(item, s, known):
                stops = self._every_stop if self.is_about_secrets else self.starts
                first = stops[index] if (index := bisect(stops, item)) < len(stops) else end + 1
                if (ahead := self.verdicts.checkpoint(min(first, end) - 1))[0] > item:
                    at, s, known = ahead
                    items = self._items(at)
        return known

    def _items(self, after: int) -> Iterator[Entry | int]:
        return snapshots.with_positions(self.history.entries(after), after, self.history.last)

    @cached_property
    def _every_stop(self) -> list[int]:
        """The starts, and entries that hang on another in a way that no state shows."""
        kinds = (k for k in GAME_COMMANDS if fields_of(k, Reference) or k is WriteSynopsis)
        others = self.history.of_kind(*kinds, written_after=self.starts[0] - 1)
        tied = (entry for entry in others if beside(entry) or self.verdicts.of(entry).mentions)
        return sorted({*self.starts, *(entry.position[0] for entry in tied)})


class Refolding(Rejudging):
    """The history before a reveal, as it would be had the revealed entries never been secret."""

    def __init__(
        self, verdicts: Verdicts, revealing: set[int], public: State, wanted: Iterable[int] = ()
    ) -> None:
        """`revealing` is the reveal's own secrets, and `public` the players' state before it."""
        self.told: dict[int, Verdict] = {}  # the hidden entries that the players can now be told
        self.moments: dict[int, Moment | None] = dict.fromkeys(wanted)
        starts = [entry.position for entry in verdicts.in_force({*revealing, *self.moments})]
        # An earlier reveal changed the players' state only from its own place on.
        self._spans: list[tuple[int, int]] = []  # from each of its secrets up to that place
        for reveal in reversed(verdicts.in_force(public.revealed.values())):
            if starts and reveal.position > min(starts):
                secrets = reveal.command.secrets if isinstance(reveal.command, Reveal) else ()
                places = [entry.position for entry in verdicts.in_force(secrets)]
                self._spans += ((place[0], reveal.position[0]) for place in places)
                starts += places
        judge = Judge(verdicts, {*revealing, *map(int, public.revealed)})
        super().__init__(judge, (position[0] for position in starts))

    def agrees(self, position: int, s: State, known: Knowledge | None) -> bool:
        """Never ahead of another reveal, which would go on to teach the players without ours."""
        is_ahead = any(secret <= position < reveal for secret, reveal in self._spans)
        return not is_ahead and super().agrees(position, s, known)

    def verdict(self, entry: Entry, s: State, known: Knowledge | None) -> Verdict:
        stored = self.verdicts.of(entry)
        verdict = self.judge.verdict(entry, stored, s, known)
        if stored.causes and not verdict.causes:
            self.told[entry.number] = verdict
        if bool(stored.causes) != bool(verdict.causes):
            verdict = replace(verdict, names=())
        if entry.number in self.moments:
            evolve(after := s.copy(), entry.events, entry.number)
            then = follow(known and known.copy(), s, after, entry, verdict)
            states = players_state(known, s).copy(), players_state(then, after)
            self.moments[entry.number] = Moment(entry, *states)
        return verdict


def judged(
    judge: Judge,
    entry: Entry,
    found: Verdict,
    s: State,
    known: Knowledge | None,
) -> Verdict:
    """Returns an entry's verdict, with what it brings out if it is a reveal."""
    if not isinstance(entry.command, Reveal):
        return judge.verdict(entry, found, s, known)
    found = replace(found, names=())
    if known is None:
        return judge.verdict(entry, found, s, known)
    verdicts, public = judge.verdicts, players_state(known, s)
    revealing, refolded = set[int](), known
    wider = set(entry.command.secrets)
    while wider != revealing:  # what comes out may be a reveal that was hidden itself
        revealing = wider
        refolding = Refolding(verdicts, revealing, public)
        refolded = (refolding.run(entry.position) or Knowledge(s)) if refolding.starts else known
        wider = revealing | {int(n) for n in refolded.state.revealed if n not in public.revealed}
    # Its own words may name what it lets out.
    verdict = refolding.judge.verdict(entry, found, s, refolded)
    judge.is_hidden[entry.number] = bool(verdict.causes)
    if verdict.causes:
        return verdict
    earlier = verdicts.out(public)
    out = {n: Told(n, told.events) for n, told in refolding.told.items() if n not in earlier}
    # A name that it tells is public from here on, though another secret gave it first.
    others = {name: x for name, x in known.names.items() if x.source not in out}
    names = {name for each in verdicts.in_force(out) for name in given_again(each, others, known)}
    rows = learned(known, refolded, s)
    return replace(verdict, names=tuple(sorted(names)), out=(*out.values(),), learned=rows)

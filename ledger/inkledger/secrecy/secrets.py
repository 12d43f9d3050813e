"""The one object that answers "is this hidden, and why?" for every receipt, page and recap."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from inkledger.core.lifetimes import State
from inkledger.core.records import counted, listed, unpair
from inkledger.entries import Cause, Entry, Verdict, Withheld
from inkledger.history import snapshots
from inkledger.history.in_force import History
from inkledger.history.moments import Moment
from inkledger.rules.journal import Note, Noted
from inkledger.rules.reveals import Reveal
from inkledger.secrecy.judging.judge import Judge
from inkledger.secrecy.judging.rejudging import Refolding
from inkledger.secrecy.judging.words import typed_words
from inkledger.secrecy.knowledge import Knowledge, follow, path, players_state, step, value_at
from inkledger.secrecy.loading import verdicts_of
from inkledger.secrecy.shown import Shown, without_words
from inkledger.secrecy.verdicts import MARKED, Verdicts

_REMEMBERED = 2000  # of the players' states, each by the entry that it follows
_LISTED = 10  # entries
_UNTOLD = Note("")
_WHY = {
    "marked": MARKED,
    "involves": "it involves {name}, a secret of {entries}",
    "names": "it names {name}, a secret of {entries}",
    "relies": "it relies on the secret of {entries}",
    "beside": "it is beside {entries}, which is hidden",
    "retells": "it retells {entries}, which is hidden",
}


def entries_in_words(numbers: Iterable[int]) -> str:
    each = [str(number) for number in numbers if number]
    return f"{'entries' if each[1:] else 'entry'} {listed(each)}" if each else "an earlier entry"


def some_entries(numbers: Sequence[int]) -> str:
    """Names the first few, and counts the rest."""
    rest = len(numbers) - _LISTED
    return entries_in_words(numbers[:_LISTED]) + f", and {counted(rest, 'other')}" * (rest > 0)


def in_words(causes: Iterable[Cause]) -> str:
    return "; ".join(
        _WHY[cause.kind].format(name=cause.name, entries=entries_in_words(cause.entries))
        for cause in causes
    )


class Secrets:
    """A history that stops short counts the reveals up to there, but every secret since."""

    def __init__(self, history: History, verdicts: Verdicts | None = None) -> None:
        self.history, self.verdicts = history, verdicts or verdicts_of(history)
        self._known: dict[int, Knowledge | None] = {}
        self._withheld: dict[tuple[int, ...], _Withheld] = {}
        self._last = State(), State()

    # Entries

    def why(self, entry: Entry) -> str | None:
        """Returns why the players have not been told an entry; None if they have by now."""
        return in_words(causes) if (causes := self.causes(entry)) else None

    def causes(self, entry: Entry) -> tuple[Cause, ...]:
        causes = self.verdicts.of(entry).causes
        if causes and entry.number not in self.out:
            return tuple(c for c in causes if not self.out.issuperset(c.entries)) or causes
        return self.words_withheld(entry) if entry.number in self.verdicts.withheld else ()

    def words_withheld(self, entry: Entry) -> tuple[Cause, ...]:
        return tuple(dict.fromkeys(words.cause for words in self._at_the_end.of(entry)))

    def is_told(self, entry: Entry) -> bool:
        """Whether the players have it, in its place or through a reveal, if not all its words."""
        is_hidden = self.verdicts.of(entry).causes and entry.number not in self.out
        return not is_hidden and (entry.command.outlasts_its_words or not self.causes(entry))

    def is_withheld(self, text: str | None) -> bool:
        return text in self._at_the_end.texts

    @cached_property
    def out(self) -> frozenset[int]:
        """The hidden entries that reveals have brought out."""
        return self.verdicts.out(self.history.state)

    @cached_property
    def _at_the_end(self) -> "_Withheld":
        return self._withheld_at(self.history.state)

    def _withheld_at(self, public: State) -> "_Withheld":
        if (key := tuple(public.revealed.values())) not in self._withheld:
            self._withheld[key] = _Withheld(self.verdicts, public)
        return self._withheld[key]

    def changed_since(self, other: "Secrets") -> set[int]:
        """Returns the entries that a reveal or a new secret hides in only one of the two."""
        words = {words.entry for words in self._at_the_end.every ^ other._at_the_end.every}
        revealed = self.history.state.revealed.keys() ^ other.history.state.revealed.keys()
        return {*words, *map(int, revealed), *(self.out ^ other.out)}

    # States

    def known(self, s: State) -> Knowledge | None:
        """Returns what the players knew when the true state was `s`. It is not to be changed."""
        if s.entry and s.entry not in self._known:
            self._replay_around(s.entry)
        return self._known.get(s.entry)

    def _replay_around(self, number: int) -> None:
        """Remembers the players' state after each entry between two snapshots."""
        history, verdicts = self.verdicts.history, self.verdicts
        if number == self.history.state.entry and not self.history.stop:
            upto = history.last  # which spares looking up where it stands
        else:
            entry = verdicts.entry(number)
            upto = entry.position[0] if entry else history.last
        start, s, known = verdicts.checkpoint(upto - 1)
        self._make_room()
        self._known[s.entry] = known and known.copy()
        upto = min(history.last, upto + -upto % snapshots.EVERY)
        for item in snapshots.with_positions(history.entries(start, upto), start, upto):
            if isinstance(item, int):
                verdicts.remember(item, s, known)
            else:
                known = step(s, known, item, verdicts.of(item))
                self._known[item.number] = known and known.copy()
        self._known.setdefault(number, known)  # a rehearsed entry follows the last

    def _make_room(self) -> None:
        if len(self._known) > _REMEMBERED:
            self._known.clear()

    def public(self, s: State) -> State:
        """Returns the players' state when the true one was `s`, with nothing taken out."""
        return players_state(self.known(s), s)

    @cached_property
    def _shown(self) -> Shown:
        return Shown(self.history.store.holder_of_verdicts() or self.history.newest + 1)

    def shown(self, s: State) -> State:
        """Returns a true state as the players are shown it."""
        if s is not self._last[0]:
            public = self.public(s)
            self._last = s, self._shown(public, s, self._withheld_at(public).texts)
        return self._last[1]

    def why_value(self, s: State, field: str, key: str = "") -> str | None:
        """Returns why the players do not know a field of the state, or one key in it."""
        where, shown = path(field, key), self.shown(s)
        if (value := value_at(s, where)) in (None, value_at(shown, where)):
            return None
        if roots := self.roots(s, field, key):
            return f"hidden with {entries_in_words(roots)}"
        if type(value) is str and self.is_withheld(value):
            return "it names a secret"
        owner = unpair(key)[0] if field != "names" else ""
        is_stranger = owner in s.names and owner not in shown.names
        return self.why_value(s, "names", owner) if is_stranger else None

    def roots(self, s: State, field: str, key: str = "") -> list[int]:
        """Returns the latest unrevealed secrets that changed that value."""
        changed: Mapping[str, tuple[int, ...]] = known.roots if (known := self.known(s)) else {}
        own = [path(field, key)] if key else [p for p in changed if unpair(p)[0] == field]
        return sorted({root for where in own for root in changed.get(where, ())} - self.out)

    # What the players are told

    def told(self, moment: Moment) -> Moment:
        """Returns a moment as the players get it. One that they are not told has no events."""
        entry, verdict = moment.entry, self.verdicts.of(moment.entry)
        before, known = self.shown(moment.before), self.known(moment.before)
        if entry.number not in self._known:
            known = follow(known and known.copy(), moment.before, moment.after, entry, verdict)
            self._make_room()
            self._known[entry.number] = known
        after, known = self.shown(moment.after), self._known[entry.number]
        withheld = self._withheld_at(known.state if known else moment.after)
        return Moment(self._as_told(entry, verdict, withheld, after), before, after)

    def _as_told(self, entry: Entry, verdict: Verdict, withheld: "_Withheld", s: State) -> Entry:
        bare = Entry(entry.number, entry.at, _UNTOLD, inserted_at=entry.inserted_at)
        command, is_hidden = verdict.command or entry.command, bool(verdict.causes)
        if entry.adjustment or (is_hidden and not verdict.command):
            return bare
        events = [shown for event in verdict.events_of(entry) if (shown := event.for_players())]
        if withheld.texts and not entry.public:
            if withheld.of(entry) and not command.outlasts_its_words:
                return bare
            named = (e for e in events if all(w in s.names or ":" not in w for w in e.cast()))
            events = [shown for event in named if (shown := without_words(event, withheld.texts))]
            command = without_words(command, withheld.texts) or bare.command
            said = (None if text in withheld.texts else text for text in (entry.note, entry.tell))
            entry = replace(entry, **dict(zip(("note", "tell"), said, strict=True)))
        if is_hidden or not events:  # a secret cut moves the clock, but is no news
            return replace(bare, command=command, events=tuple(events) * command.is_boundary)
        threads = entry.threads and tuple(t for t in entry.threads if t in self._threads)
        marks = {"tell": entry.tell, "omit": entry.omit, "by": entry.by, "threads": threads}
        return replace(
            bare, command=command, events=tuple(events), note=entry.note, star=entry.star, **marks
        )

    @cached_property
    def _threads(self) -> frozenset[str]:
        """A tag shows once its thread is public, though the entry came before."""
        return frozenset(self.shown(self.history.state).thread)

    def brought_out(self, reveal: Moment) -> Iterator[Moment]:
        """Yields the entries that a reveal brings out, as the players get them."""
        verdicts, position = self.verdicts, reveal.entry.position
        assert isinstance(reveal.entry.command, Reveal)
        was, now = self.public(reveal.before), self.public(reveal.after)
        told = {each.entry: each.events for each in verdicts.of(reveal.entry).out}
        out, withheld = verdicts.out(now), self._withheld_at(now)
        freed = {words.entry for words in self._withheld_at(was).every - withheld.every}
        kept_back = self._withheld_at(was).texts
        entries = [
            entry
            for entry in verdicts.in_force({*told, *freed})
            if entry.position < position and (entry.note or not isinstance(entry.command, Reveal))
            if entry.number in out or not verdicts.of(entry).causes
            if entry.number in told or entry.command.words_are_news or entry.note in kept_back
        ]
        if not entries:
            return
        secrets = {int(number) for number in now.revealed if number not in was.revealed}
        refolding = Refolding(verdicts, secrets, was, (entry.number for entry in entries))
        refolding.run(min(position, (entries[-1].position[0] + 1,)))
        for entry in entries:
            then = refolding.moments[entry.number]
            assert then is not None
            after = replace(then.after, names={**then.after.names, **now.names})
            before, after = (
                self._shown(s, reveal.after, withheld.texts) for s in (then.before, after)
            )
            own = refolding.told.get(entry.number) or verdicts.of(entry)
            verdict = Verdict(events=told.get(entry.number, own.events))
            if entry.number in told and not (entry.note or entry.tell):
                old = verdicts.of(entry).events or ()  # as much of a boundary as they were told
                verdict = Verdict(events=tuple(e for e in verdict.events_of(entry) if e not in old))
            seen = self._as_told(entry, verdict, withheld, after)
            if isinstance(seen.command, Reveal):  # it was hidden itself, and only its note is news
                words = seen.note or ""
                seen = replace(seen, command=Note(words), events=(Noted(words),), note=None)
            if seen.events:
                yield Moment(seen, before, after)


class _Withheld:
    """The words that are kept from the players, given the reveals that they have seen."""

    def __init__(self, verdicts: Verdicts, public: State) -> None:
        judge, self._by_entry = Judge(verdicts), dict[int, list[Withheld]]()
        for entry in verdicts.in_force(verdicts.withheld):
            own = () if entry.public else verdicts.withheld[entry.number]
            standing = set(typed_words(entry))
            for words in own:
                if standing.intersection(words.texts) and not judge.is_seen(words.cause, public):
                    self._by_entry.setdefault(entry.number, []).append(words)
        self.every = {words for own in self._by_entry.values() for words in own}
        self.texts = {text for words in self.every for text in words.texts}

    def of(self, entry: Entry) -> list[Withheld]:
        return self._by_entry.get(entry.number, [])

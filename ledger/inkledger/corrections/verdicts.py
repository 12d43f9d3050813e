"""The verdicts that a correction changes. It stores them as it stores restated events.

States and verdicts are compared as JSON, since the order of the cast counts and `==` overlooks it.
"""

from collections.abc import Mapping
from functools import cached_property

from msgspec.json import encode
from msgspec.structs import replace

from inkledger.core.fields import new_names
from inkledger.core.lifetimes import State
from inkledger.core.names import caseless
from inkledger.corrections.walk import Walk
from inkledger.entries import Cause, Entry, Verdict, Withheld
from inkledger.history import snapshots
from inkledger.history.in_force import History
from inkledger.rules.reveals import Reveal
from inkledger.secrecy.judging.judge import Judge
from inkledger.secrecy.judging.rejudging import Rejudging, judged
from inkledger.secrecy.judging.screening import with_mentions, with_names, with_what_was_filled_in
from inkledger.secrecy.judging.words import (
    EarlierWords,
    SecretNames,
    beside,
    cast_names,
    named_in,
    typed_words,
)
from inkledger.secrecy.knowledge import ACCOUNTS, Knowledge, SecretName
from inkledger.secrecy.verdicts import PUBLIC, as_json
from inkledger.secrecy.writing import LiveSecrets


class Rejudged(Rejudging):
    """Making one judges all that a walk can have changed. `tied` are further causes, by entry."""

    def __init__(
        self,
        walked: Walk,
        correction: Entry,
        live: LiveSecrets,
        tied: Mapping[int, Cause],
        last_round: Mapping[int, Verdict],
    ):
        self.walked, self.plan, self.live, self.tied = walked, walked.plan, live, tied
        self.old = live.verdicts(walked.history)
        verdicts = live.verdicts(walked.history.under(correction, walked.state, walked.snapshots))
        self.was = dict(walked.was)  # what stood before, for each entry struck or revised
        self.revised = {entry.number: entry for entry in walked.revised}
        self._restored = set(self.plan.restored)
        self.settled, self.known = walked.settled, live.known
        self.names: dict[int, Mapping[str, str]] = {}  # as the players knew them, for each draft
        touched = [*self.was.values(), *walked.revised]
        # A reveal rests on all that was played since its secrets, so any change may move it.
        moved = walked.history.revisions(walked.reach, walked.history.last)
        later = (n for n in walked.state.revealed.values() if n >= walked.reach or n in moved)
        reveals = verdicts.in_force(later)
        places = (entry.position[0] for entry in (*touched, *reveals, *verdicts.in_force(tied)))
        super().__init__(Judge(verdicts), {walked.reach, *(n for n in places if n >= walked.reach)})
        # Prose may come before the entry that it retells, so that one's verdict is needed early.
        retold = {number for cause in tied.values() for number in cause.entries}
        verdicts.new |= {number: last_round[number] for number in retold & last_round.keys()}
        # Words that were read before are read again only for the names that these bear on.
        self._stirred = {*self.plan.drafts}
        self._stirred.update(told.entry for entry in touched for told in self.old.of(entry).out)
        self._stirred_names = {caseless(name) for e in touched for name in self.old.of(e).names}
        self.is_about_secrets = any(
            self.old.of(each) != PUBLIC or beside(each)
            for e in touched
            for each in (e, self.last_stood(e))
        )
        if live.known or live.former or self.is_about_secrets or self.plan.hidden:
            self.known = self.run()
        self.revised = {n: replace(entry, verdicts=None) for n, entry in self.revised.items()}

    def agrees(self, position: int, s: State, known: Knowledge | None) -> bool:
        is_same = super().agrees(position, s, known)
        self.verdicts.remember(position, s, known)
        if not is_same:
            self.settled = max(self.settled, position + 1)
            return False
        at, stored = self.walked.history.checkpoint(position)
        was, now = (encode(replace(each, **ACCOUNTS)) for each in (stored, s))
        return at == position and was == now

    def verdict(self, entry: Entry, s: State, known: Knowledge | None) -> Verdict:
        number, current = entry.number, self.last_stood(entry)
        stored = self.old.of(current)
        verdict = judged(self.judge, entry, self._found(entry, stored, s, known), s, known)
        is_new = number in self.plan.drafts and (
            number not in self.was
            or (current.command, current.secret) != (entry.command, entry.secret)
        )
        if is_new or bool(verdict.causes) != bool(stored.causes):
            if not isinstance(entry.command, Reveal):
                verdict = replace(verdict, names=())
            verdict = with_names(verdict, entry, s, known, lambda: self._earlier)
            self._stirred.add(number)
        self._stirred_names.update(map(caseless, {*stored.names} - {*verdict.names}))
        if bool(verdict.causes) != bool(stored.causes) or verdict.withheld != stored.withheld:
            self.is_about_secrets = True
        if isinstance(entry.command, Reveal):
            self._stirred.update(
                {told.entry for told in stored.out} - {t.entry for t in verdict.out}
            )
        if number in self.plan.drafts:
            self.names[number] = (known.state if known else s).names
        if number in self.revised or (verdict is not stored and encode(verdict) != encode(stored)):
            self.verdicts.record(entry, verdict)
            if number not in self.revised:
                self.was[number] = entry
            is_implied = verdict == PUBLIC and number not in self.live.older
            self.revised[number] = replace(entry, verdict=None if is_implied else verdict)
            self.settled = max(self.settled, entry.position[0] + 1)
        return verdict

    def last_stood(self, entry: Entry) -> Entry:
        """Returns an entry as it was before this correction, or before it was struck."""
        if entry.number in self._restored:
            return self.plan.standing(entry.number).latest
        return self.was.get(entry.number, entry)

    def _found(self, entry: Entry, found: Verdict, s: State, known: Knowledge | None) -> Verdict:
        """Returns what its words name. That is a fact, so it is kept unless the words are new."""
        number, names = entry.number, known.names if known else {}
        current = self.was.get(number)
        is_reworded = bool(current and [*typed_words(current)] != [*typed_words(entry)])
        is_typed = is_reworded or number in self.plan.added
        if versions := self.taken_back.get(number):
            is_as_before = [*typed_words(versions[0])] == [*typed_words(entry)]
            found = _reverted(found, *versions[1:], is_as_before)
            if is_reworded and is_as_before:
                found, is_typed = versions[1], False
        if is_typed:
            others = tuple(words for words in found.withheld if words.entry != number)
            kept = tuple(
                c
                for c in found.mentions
                if c.kind != "names" and current and current.command == entry.command
            )
            found = Verdict(found.causes, mentions=kept, withheld=others, names=found.names)
            names = {**self._former, **names}
        if is_typed or (number in self.plan.drafts and not current):
            is_newcomer = cast_names(entry) - (cast_names(current) if current else set())
            later = self._later(entry)
            found = with_mentions(found, entry, later, s, known, only_words=not is_newcomer)
        elif names and not (current and current.position != entry.position):
            names = {
                name: x
                for name, x in names.items()
                if x.source in self._stirred or caseless(name) in self._stirred_names
            }
        found = with_mentions(found, entry, names, s, known)
        if found.mentions and not cast_names(entry):
            found = self._ahead_of_its_secret(found, entry, known.state if known else s)
        if typed := self.plan.unbound.get(number):
            found = with_what_was_filled_in(found, entry, typed, s, known)
        if (cause := self.tied.get(number)) and cause not in found.mentions:
            found = replace(found, mentions=(*found.mentions, cause))
        return found

    def _ahead_of_its_secret(self, found: Verdict, entry: Entry, public: State) -> Verdict:
        """An entry that a move has put before a secret that it names loses only those words."""
        for cause in (cause for cause in found.mentions if cause.kind == "names"):
            source = self.verdicts.entry(cause.entries[0])
            if source and source.position > entry.position:
                named = named_in(entry, {cause.name: SecretName(source.number, True)}, public)
                texts = named.get(cause.name) or (*typed_words(entry),)
                words = Withheld(entry.number, source.number, cause.name, texts)
                mentions = tuple(other for other in found.mentions if other != cause)
                found = replace(found, mentions=mentions, withheld=(*found.withheld, words))
        return found

    def _later(self, entry: Entry) -> SecretNames:
        """Returns the secret names that come after it in the order of play."""
        every = self._every_name if any(typed_words(entry)) else ()
        return {name: secret for position, name, secret in every if position > entry.position}

    @cached_property
    def _former(self) -> SecretNames:
        """The secret characters' names that are gone, or that this very correction may take."""
        present = self.live.known.names if self.live.known else {}
        touched = {name: x for name, x in present.items() if x.any_word and x.source in self.was}
        return {**self.live.former, **self.plan.former_secrets, **touched}

    @cached_property
    def _every_name(self) -> list[tuple[tuple[int, ...], str, SecretName]]:
        return [
            (source.position, name, SecretName(source.number, any_word))
            for source in self.verdicts.naming
            if (verdict := self.verdicts.of(source)).causes
            for name, any_word in new_names(source.command).items()
            if name in verdict.names and (any_word or source.secret)
        ]

    @cached_property
    def _earlier(self) -> EarlierWords:
        return EarlierWords(self.history.entries())

    @cached_property
    def reversed(self) -> list[Entry]:
        """The corrections that this one takes back, oldest first."""
        rows = self.walked.history.some(sorted({*self.plan.struck, *self.plan.reversed}))
        return [row for row in rows if row.correction]

    def before(self, correction: Entry) -> History:
        assert correction.correction is not None
        return History(self.history.store, correction.number - 1 - len(correction.correction.added))

    @cached_property
    def taken_back(self) -> dict[int, tuple[Entry, Verdict, Verdict]]:
        """Each entry that they revised, as it was before, with its verdicts before and after."""
        found = {}
        for correction in reversed(self.reversed):
            assert correction.correction is not None
            theirs = {new.number: self.old.of(new) for new in correction.correction.revised}
            for entry in self.before(correction).in_force(sorted(theirs)):
                found[entry.number] = entry, self.old.of(entry), theirs[entry.number]
        return found

    def snapshots(self) -> dict[int, bytes]:
        """Returns both states at each position that the correction outdates."""
        found, stored = {}, self.walked.history
        first = self.starts[0] + -self.starts[0] % snapshots.EVERY
        for at in range(first, min(self.settled, stored.known + 1), snapshots.EVERY):
            true = self.history.packed_snapshot(at)
            if at in self.verdicts.checkpoints:
                players = snapshots.deflate(as_json(self.verdicts.checkpoints[at]))
            else:
                players = stored.players_snapshot(at) or b""
            if true:
                found[at] = snapshots.parts(true)[0] + players
        return found


def _reverted(verdict: Verdict, before: Verdict, after: Verdict, has_old_words: bool) -> Verdict:
    """Returns a verdict as if no correction had taken it from `before` to `after`."""
    added = {*after.mentions, *after.withheld} - {*before.mentions, *before.withheld}
    dropped = (cause for cause in before.mentions if has_old_words and cause not in after.mentions)
    return replace(
        verdict,
        mentions=tuple(c for c in dict.fromkeys((*verdict.mentions, *dropped)) if c not in added),
        withheld=tuple(words for words in verdict.withheld if words not in added),
    )

"""The Python API. Every front end goes through `Campaign.execute`."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random, SystemRandom
from typing import Self

from msgspec.structs import replace

from inkledger.core.decider import Command, Context, Numbers, bind
from inkledger.core.fields import find_threads
from inkledger.core.lifetimes import State
from inkledger.core.texts import tidy_text
from inkledger.entries import CORRECTIONS, Entry
from inkledger.errors import BadUsage, Damaged, StorageError
from inkledger.history import snapshots
from inkledger.history.in_force import History
from inkledger.history.receipts import Receipt, receipt
from inkledger.history.steps import play
from inkledger.rules.founding import Init
from inkledger.rules.reveals import Reveal
from inkledger.rules.sessions import EndSession
from inkledger.secrecy.writing import LiveSecrets
from inkledger.storage import Location, new_store, open_store
from inkledger.storage.store import Head, Store

Clock = Callable[[], datetime.datetime]


def _now() -> datetime.datetime:
    return datetime.datetime.now().astimezone()


class Campaign:
    """An open campaign. It sees what other processes write. Use it from one thread at a time."""

    def __init__(self, store: Store, dice: Random | None = None, clock: Clock = _now) -> None:
        self.store = store
        self.warnings = store.warnings  # such as a backup that failed, or a file that was replaced
        self.commits = 0  # how many transactions have added entries
        self._dice, self._clock = dice or SystemRandom(), clock
        self._head = self._opening = Head(0, "")
        self._state = State()
        self._loaded: History | None = None  # with the corrections and snapshot that it has read
        self._live: LiveSecrets | None = None
        self._notices: list[str] = []  # warnings that are true only if the transaction commits
        self._in_batch = self._backup_due = False

    @classmethod
    def open(cls, location: Location, *, dice: Random | None = None, clock: Clock = _now) -> Self:
        return cls(open_store(location), dice, clock)

    @classmethod
    def create(
        cls, location: Location, title: str, *, dice: Random | None = None, clock: Clock = _now
    ) -> Self:
        """Start a campaign, and open it. Whatever is at `location` is never overwritten."""
        with cls.founding(location, dice=dice, clock=clock) as campaign:
            campaign.execute(Init(title))
        return cls.open(location, dice=dice, clock=clock)

    @classmethod
    @contextmanager
    def founding(
        cls,
        location: Location,
        *,
        dice: Random | None = None,
        clock: Clock = _now,
        dry_run: bool = False,
    ) -> Iterator[Self]:
        """A new campaign that exists only if the block ends well. Execute `Init` first."""
        with suppress(_Rehearsed), new_store(location) as store:
            campaign = cls(store, dice, clock)
            campaign._in_batch = True
            yield campaign
            if dry_run:
                raise _Rehearsed
            if not campaign._head.number:
                raise StorageError("A campaign begins with Init.")

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def head(self) -> Head:
        """The latest entry's number and hash."""
        self._refresh()
        return self._head

    @property
    def state(self) -> State:
        self._refresh()
        return self._state.copy()

    def history(self, at: str | int | None = None) -> History:
        """The history in force, now or `at` an entry number, a place such as s2e3, or a date."""
        if at is None:
            known = self.head.number
            loaded, self._loaded = self._loaded, None  # handed on once, so that none grows for ever
            return loaded or History(self.store, known, state=self._state.copy())
        from inkledger.history import places

        return places.at(History(self.store, self.store.head().number), at)

    def execute(
        self,
        command: Command,
        *,
        note: str | None = None,
        star: bool = False,
        secret: bool = False,
        override: str | None = None,
        tell: str | None = None,
        omit: bool = False,
        public: bool = False,
        by: str | None = None,
        threads: Sequence[str] = (),
        dry_run: bool = False,
        dice: Random | None = None,
        bound: bool = False,
    ) -> Receipt:
        """Append one entry, or raise a `LedgerError` and write nothing.

        `dice` are for this call alone. Seeded alike, a dry run shows the faces that will be stored.
        A `bound` command has been through `bind` already, as a player's has on the players' state.
        """
        note = tidy_text(note, "note") if note else None
        override = None if override is None else tidy_text(override, "override's reason")
        draft = Entry(0, "", command, (), note, bool(star), bool(secret), override, by=by)
        if tell or omit or public:
            tell = tidy_text(tell, "sentence") if tell else None
            draft = replace(draft, tell=tell, omit=bool(omit), public=bool(public))
        if threads:
            draft = replace(draft, threads=tuple(threads))
        if dry_run or self._in_batch:
            return self._enter(draft, dry_run, dice, bound)
        with self.batch():
            return self._enter(draft, dry_run, dice, bound)

    def preview(self, command: Command, *, override: str | None = None) -> Receipt:
        """The receipt that `execute` would give, with nothing written."""
        return self.execute(command, override=override, dry_run=True)

    @contextmanager
    def batch(self, *, dry_run: bool = False) -> Iterator[None]:
        """Every command in the block lands, or none does. Other writers wait meanwhile."""
        if self._in_batch:
            assert not dry_run
            yield
            return
        self._backup_due, self._notices = False, []
        try:
            with self.store.writing():
                self._refresh()
                self._in_batch, self._opening = True, self._head
                yield
                if dry_run:
                    raise _Rehearsed
        except _Rehearsed:
            return
        finally:
            self._in_batch = False
        self.warnings += self._notices
        self.commits += self._head != self._opening
        if self._backup_due:
            from inkledger.maintenance.backups import rotate

            self.warnings += rotate(self.store)

    def _refresh(self) -> None:
        if self._in_batch:
            return
        head = self.store.head()
        if not head.number:
            raise Damaged(1, "is missing")
        if head == self._head:
            return
        history = History(self.store, head.number)
        # One short of the head, so that the entry that the next one chains to is always checked.
        start, state = history.checkpoint(head.number - 1)
        for _ in history.replay(start, state):
            pass
        self._head, self._state, self._live = head, state, None
        self._loaded = history.until(None, state.copy())

    @property
    def _secrets(self) -> LiveSecrets:
        """The players' side of the head, which only a write needs."""
        if self._live is None:
            self._live = LiveSecrets(self._loaded or History(self.store, self._head.number))
        return self._live

    def _to_reveal(self, entries: Numbers, who: str | None, thread: str | None) -> Numbers:
        from inkledger.secrecy.revealing import to_reveal

        return to_reveal(self.history(), entries, who, thread)

    def _last_session(self, season: int) -> int | None:
        moments = self.history().during(season, watching=["stage"]) if season else ()
        return max((moment.after.session for moment in moments), default=None)

    def _enter(self, draft: Entry, dry_run: bool, dice: Random | None, bound: bool) -> Receipt:
        self._refresh()
        now, number, live = self._clock(), self._head.number + 1, self._secrets
        context = Context(dice or self._dice, now.date(), None, self._to_reveal, self._last_session)
        entry = replace(draft, number=number, at=now.isoformat(timespec="seconds"))
        if number == 1:
            if not isinstance(draft.command, Init):
                raise StorageError("A campaign begins with Init.")
            # So that `merge` can tell apart two of one title, begun in the same second.
            entry = replace(entry, origin=f"{now.microsecond:x}" if now.microsecond else None)
        if not isinstance(entry.command, CORRECTIONS):
            if entry.threads:
                entry = replace(entry, threads=find_threads(self._state, entry.threads))
            if not bound:
                entry = replace(entry, command=bind(self._state, entry.command, context))
            return self._play(entry, draft.command, dry_run)
        if entry.threads:
            hint = "Tag the entry: `amend ENTRY --thread NAME`."
            raise BadUsage("A correction has no thread.", hint)
        from inkledger.corrections.correcting import correct

        done = correct(self.history(), entry, context, live, dry_run)
        if not dry_run:
            self._append(done.entries, done.state)
            live.corrected(done.entries[-1], done.known)
            self._save_snapshots(number, done.snapshots)
        return done.receipt

    def _play(self, entry: Entry, typed: Command, dry_run: bool) -> Receipt:
        before, after, live = self._state, self._state.copy(), self._secrets
        entry = live.judged(replace(entry, events=play(after, entry)), typed, before)
        result = receipt(entry, before, after, dry_run)
        if entry.verdict:
            from inkledger.secrecy.remarks import with_revelations, with_secrecy

            known = {**after.names, **(live.known.state if live.known else before).names}
            result = with_secrecy(result, entry, entry.verdict, known, live.verdicts())
            if isinstance(entry.command, Reveal):
                result = with_revelations(result, entry, self.history(), after)
        if not dry_run:
            self._append([entry], after)
            live.add(entry, before, after)
            self._save_snapshots(entry.number, {})
            self._backup_due |= isinstance(entry.command, EndSession)
        return result

    def _append(self, entries: list[Entry], after: State) -> None:
        live, history = self._secrets, History(self.store, self._head.number)
        for position, packed in live.lacking.items():
            history.save_snapshot(position, packed)
        if not live.is_stored:  # this is the first entry in format 3
            from inkledger.secrecy.judging.upgrading import toons_now_in_sight

            self._notices = toons_now_in_sight(live.verdicts())
            entries = [replace(entries[0], verdicts=live.older), *entries[1:]]
        for entry in entries:
            self._head = self.store.append(entry, self._head.hash)
        live.is_stored, live.lacking = True, {}
        self._state, self._loaded = after, None

    def _save_snapshots(self, first: int, packed: dict[int, bytes]) -> None:
        """Saves those, and any that fall due among the entries from `first` on."""
        for position in range(
            first + -first % snapshots.EVERY, self._head.number + 1, snapshots.EVERY
        ):
            packed[position] = self._secrets.snapshot(self._state)
        for position, data in packed.items():
            snapshots.save(self.store, position, self._head, data)


class _Rehearsed(Exception):
    """Rolls back a dry run."""

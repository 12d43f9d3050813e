"""Whose eyes a view is for. A view that reads only its viewpoint cannot leak a secret.

The players' moments are those of a campaign in which no secret was ever typed, but for the numbers
that lie on the real table.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from inkledger import Campaign, Entry, History, Moment, Refused
from inkledger.core.decider import Event
from inkledger.core.fields import whole_number
from inkledger.core.lifetimes import State
from inkledger.entries import Position, full_stop
from inkledger.rules.journal import Note
from inkledger.rules.reveals import Reveal, SecretRevealed
from inkledger.secrecy.secrets import Secrets, some_entries


class Causes:
    """Why the players do not know a value. In their own view, with no `secrets`, they know all."""

    def __init__(self, secrets: Secrets | None = None) -> None:
        self._secrets = secrets

    def public(self, s: State) -> State:
        return self._secrets.public(s) if self._secrets else s

    def of(self, s: State, *path: str) -> str | None:
        """Of a field of the state, or of one key in it."""
        return self._secrets.why_value(s, *path[:2]) if self._secrets else None


class Viewpoint:
    """The GM's, in which an entry is `secret` if the players are not told it, for any cause."""

    gm = True

    def __init__(self, history: History) -> None:
        self.history = history

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.history)

    @cached_property
    def causes(self) -> Causes:
        return Causes(self.secrets if self.gm else None)

    @property
    def state(self) -> State:
        return self.history.state

    def until(self, stop: Position) -> "Viewpoint":
        """The same eyes on less of the history. What is secret now stays so."""
        return type(self)(self.history.until(stop))

    def during(self, season: int, session: int | None = None) -> Iterator[Moment]:
        return self.seen(self.history.during(season, session))

    def moments(self, position: int = 0) -> Iterator[Moment]:
        return self.seen(self.history.moments(position))

    def seen(self, moments: Iterable[Moment]) -> Iterator[Moment]:
        for moment in moments:
            entry, why = moment.entry, self.secrets.why(moment.entry)
            if why or entry.secret or isinstance(entry.command, Reveal):
                out = self._brought_out(moment)
                entry = replace(entry, secret=bool(why), events=_told(out) or entry.events)
                moment = Moment(entry, moment.before, moment.after, why, out)
            yield moment

    def words(self, entry: Entry, text: str | None) -> str | None:
        """Returns text from an entry that was found by index, if it may be shown."""
        return text

    def why(self, entry: Entry) -> str | None:
        """Returns, for the GM alone, why the players are not told an entry."""
        return self.secrets.why(entry) if self.gm else None

    def is_in_place(self, entry: Entry) -> bool:
        """Whether an entry is seen where it stands, and not only through a reveal."""
        return self.gm or (
            self.secrets.is_told(entry) and not self.secrets.verdicts.of(entry).causes
        )

    def _brought_out(self, moment: Moment) -> tuple[Moment, ...]:
        is_reveal = isinstance(moment.entry.command, Reveal)
        return tuple(self.secrets.brought_out(moment)) if is_reveal else ()


def _told(out: tuple[Moment, ...]) -> tuple[Event, ...]:
    told = tuple(full_stop(m.entry.tell or m.sentence) for m in out if not m.entry.omit)
    return (SecretRevealed(0, told),) if out else ()


class PlayersViewpoint(Viewpoint):
    """A hidden entry that moved the table's numbers is a moment with no events.

    Entry numbers, and so ids, count secret entries: they are not for show.
    """

    gm = False

    @property
    def state(self) -> State:
        return self.secrets.shown(self.history.state)

    def seen(self, moments: Iterable[Moment]) -> Iterator[Moment]:
        for moment in moments:
            told = self.secrets.told(moment)
            entry, before, after = told.entry, told.before, told.after
            if entry.events and isinstance(entry.command, Reveal):
                out = self._brought_out(moment)
                bare = Entry(entry.number, entry.at, Note(""), inserted_at=entry.inserted_at)
                entry = replace(entry, events=_told(out)) if out else bare
                told = Moment(entry, before, after, None, out)
            if entry.events or before != replace(after, scene_played=before.scene_played):
                yield told

    def words(self, entry: Entry, text: str | None) -> str | None:
        is_shown = self.secrets.is_told(entry) and (
            entry.public or not self.secrets.is_withheld(text)
        )
        return text if is_shown else None


def viewpoint(history: History, *, gm: bool) -> Viewpoint:
    """The players get none while an entry is lost, since it may have made earlier ones secret."""
    if not gm and (lost := history.lost()):
        cause = "what was lost to damage may have made other entries secret"
        hint = f"Check the GM's copy. Then retype {some_entries(lost)} with `amend`, or use `undo`."
        raise Refused("Secrets", cause, hint)
    return (Viewpoint if gm else PlayersViewpoint)(history)


def viewpoint_at(campaign: Campaign, at: str | int | None = None, *, gm: bool) -> Viewpoint:
    """For the players, even an entry number cuts the history as corrected since, not as known then.

    Otherwise an entry that was made secret afterwards would show.
    """
    if not gm and at is not None and (number := whole_number(str(at))) is not None:
        now = campaign.history()
        return viewpoint(now.until(now.stored(number).position), gm=False)
    return viewpoint(campaign.history(at), gm=gm)

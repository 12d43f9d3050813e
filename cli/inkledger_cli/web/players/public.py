"""What the players' view and the seats are made from. It holds no secret, so they leak none."""

from collections.abc import Iterator
from typing import NamedTuple

from inkledger import Campaign, Entry, History, Moment
from inkledger.entries import full_stop
from inkledger.history.steps import advance
from inkledger.rules.journal import Note
from inkledger.storage.store import Head
from inkledger_projections.table import table_view
from inkledger_projections.viewpoint import Viewpoint, viewpoint

_STORY_LINES = 30


class StoryLine(NamedTuple):
    words: str
    by: str | None = None  # the player who entered it


def _lines(moment: Moment) -> Iterator[StoryLine]:
    """What a reveal brings out gets a line each, so that a screen can show as many as fit."""
    entry, star = moment.entry, "★ " * moment.entry.star
    if entry.by and isinstance(entry.command, Note):
        yield StoryLine(f"{star}{entry.by}: {moment.sentence}")
        return
    if not moment.brings_out:
        yield StoryLine(star + moment.sentence, entry.by)
        return
    yield StoryLine(star + full_stop(": ".join(filter(None, ("A secret is out", entry.note)))))
    told = (m for m in moment.brings_out if not m.entry.omit)
    yield from (StoryLine(full_stop(m.entry.tell or m.sentence)) for m in told)


class Public:
    """The table as the players know it at one head, worked out once for all of their devices."""

    def __init__(self, history: History, earlier: "Public | None" = None) -> None:
        self.head = Head(history.known, history.head_hash)
        self.seen = seen = viewpoint(history, gm=False)
        self.state = s = seen.state
        self.table = table_view(s)
        moments = earlier._carried_on(seen) if earlier else None
        if moments is None:
            moments = list(seen.during(s.season, s.session))
        self._told: list[Moment] = [moment for moment in moments if moment.entry.events]
        latest = self._told[: -_STORY_LINES - 1 : -1]
        self.story = [line for moment in latest for line in _lines(moment)]
        self.scene = [moment for moment in self._told if moment.place == self.table.place]

    def _carried_on(self, seen: Viewpoint) -> list[Moment] | None:
        """This session's moments with those since, unless the earlier ones have changed."""
        history, before = seen.history, self.seen.history.state
        if (
            history.store.hash_at(self.head.number) != self.head.hash
            or (history.state.season, history.state.session) != (before.season, before.session)
            or seen.secrets.verdicts.withheld != self.seen.secrets.verdicts.withheld
        ):
            return None
        moments = []
        for entry in history.store.entries(self.head.number, history.known):
            if entry.correction or entry.inserted_at:
                return None
            advance(after := before.copy(), entry)
            moments.append(Moment(entry, before, before := after))
        return [*self._told, *seen.seen(moments)]

    def sentence_of(self, number: int) -> str | None:
        """An entry's words, if it is of this session and the players may see it."""
        return next((m.sentence for m in reversed(self._told) if m.entry.number == number), None)

    def corrections_since(self, number: int) -> list[Entry]:
        history = self.seen.history
        return [c for c in history.corrections(number, history.known) if c.number > number]

    def is_undone(self, number: int) -> bool:
        return self.seen.history.revisions(number, number).get(number, True) is None


class Following:
    """The latest `Public`, made again only when the ledger moves. For the players' worker."""

    def __init__(self) -> None:
        self.latest: Public | None = None

    def __call__(self, campaign: Campaign) -> Public:
        head = campaign.store.head()
        campaign.warnings.clear()  # they are for the GM, whose own page gives them
        if self.latest is None or self.latest.head != head:
            self.latest = Public(campaign.history(), self.latest)
        return self.latest

"""The one view that every format renders. Its strings are plain text, with nothing escaped."""

from typing import Literal

from inkledger_projections import View
from inkledger_projections.season import BondArc, Standing

MOST_STANDINGS = 12
SPOILERS = "The GM's copy. It holds secrets."


class Passage(View, frozen=True, tag="passage"):
    text: str
    lead: str | None = None  # a few words that run in before it, such as a scene's title
    tone: Literal["prose", "star", "secret", "item", "aside", "banner"] = "prose"


class Tug(View, frozen=True, tag="tug"):
    pools: tuple[tuple[int, int], ...]


class Track(View, frozen=True, tag="track"):
    caption: str
    leads: tuple[int, ...]  # at the start, and after each round


class Arcs(View, frozen=True, tag="arcs"):
    bonds: tuple[BondArc, ...]
    sessions: int


class Web(View, frozen=True, tag="web"):
    bonds: tuple[BondArc, ...]


class Standings(View, frozen=True, tag="standings"):
    rows: tuple[Standing, ...]


Block = Passage | Tug | Track | Arcs | Web | Standings


class Chapter(View, frozen=True):
    title: str | None
    blocks: tuple[Block, ...]
    kicker: str | None = None


class Story(View, frozen=True):
    studio: str
    title: str
    subtitle: str
    opening: str
    chapters: tuple[Chapter, ...]
    closing: str
    head: str  # the head hash, which `verify --head` checks
    gm: bool

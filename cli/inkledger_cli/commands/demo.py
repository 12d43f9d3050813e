"""A first run: a sample campaign, played, corrected and told."""

import io
import os
import sys
from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from inkledger import Campaign, Receipt, Refused, Undo
from inkledger.discovery import campaigns_in
from inkledger.rules.founding import Init
from inkledger.storage import without_passwords
from inkledger_cli.language.params import leaf
from inkledger_cli.output.console import Console
from inkledger_cli.output.layout import Heading, columns, wrapped
from inkledger_cli.output.manifest import RECAP
from inkledger_cli.output.quoting import shell_word
from inkledger_cli.output.receipts import receipt_lines
from inkledger_cli.output.saving import save_text

TITLE, LOCATION, STEM = "Wobbly Reel Pictures", "demo.inkledger", "demo-season-1"
FOLDER = "inkledger-demo/"  # a backslash would need quotes that not every shell takes
_MISTAKE = "typed by mistake"  # the note on the script's line that is then undone


class Tour(Struct, frozen=True):
    campaign: str
    highlights: list[str]
    mistake: str
    undo: Receipt
    recaps: list[str]
    try_next: dict[str, str]


class _Backstage(Console):
    """A console for a campaign that does not exist yet. Its receipts go unread."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign, self.held = campaign, io.StringIO()


@leaf("demo", scriptable=False)
def demo(console: Console, as_json: bool) -> None:
    """Play a sample season, undo a mistake, and write the recap.

    It makes demo.inkledger here, or the campaign that -c names. Beside another campaign, it takes
    a folder of its own. Nothing is overwritten.
    """
    from importlib.resources import files

    from inkledger_cli.commands.scripts import play
    from inkledger_projections.recap import SUFFIXES, render, tell
    from inkledger_projections.recap.story import Passage
    from inkledger_projections.viewpoint import viewpoint_at

    # A second campaign here would leave bare commands with no way to choose.
    folder = "" if console.chosen or campaigns_in(".") in ([], [LOCATION]) else FOLDER
    location = console.chosen or folder + LOCATION
    if os.path.lexists(location):
        hint = "Carry on with `status`, or start afresh with `demo` in an empty folder."
        raise Refused("Files", f"{location} exists and is never overwritten", hint)
    os.makedirs(folder or ".", exist_ok=True)
    with Campaign.founding(location) as campaign:
        campaign.execute(Init(TITLE))
        script = files("inkledger_cli.commands").joinpath("demo.txt").read_text("utf-8")
        play(_Backstage(campaign), script.splitlines(), "demo.txt")
    console.landed = True
    with Campaign.open(location) as campaign:
        mistake = next(m for m in campaign.history().moments() if m.entry.note == _MISTAKE)
        undo = campaign.execute(Undo(mistake.entry.number))
        story = tell(viewpoint_at(campaign, gm=False), "season", 1)
    stem = _unused_stem(folder + STEM)
    for format in ("md", "html"):
        save_text(console, stem + SUFFIXES[format], RECAP, render(story, format))
    tour = Tour(
        without_passwords(location),
        [x.wording for x in story.chapters[0].blocks if isinstance(x, Passage)],
        f"{mistake.entry.number}  {mistake.sentence}",
        undo,
        [f"{stem}.md", f"{stem}.html"],
        _suggestions(location, console.named),
    )
    console.show(tour, as_json, _lines, paged=False)


def _unused_stem(stem: str) -> str:
    stems = (stem if n == 1 else f"{stem}-take-{n}" for n in count(1))
    return next(s for s in stems if not any(os.path.lexists(s + end) for end in (".md", ".html")))


def _program() -> list[str]:
    """Straight after the README's first command, the program is not on the PATH."""
    import shutil

    if shutil.which("inkledger"):
        return ["inkledger"]
    if beside := shutil.which("inkledger", path=os.path.dirname(sys.executable)):
        return [beside.removeprefix(os.path.join(os.getcwd(), ""))]
    return [sys.executable, "-m", "inkledger_cli"]


def _suggestions(location: str, named: str | None) -> dict[str, str]:
    words = _program()
    if named or campaigns_in(".") != [location]:
        words += ["-c", without_passwords(location)]
    program = " ".join(map(shell_word, words))
    ideas = {
        "status": "the table at a glance",
        'gag spend Ferris --note "a stepladder"': "play on",
        "undo": "take that back",
        "why Duchess bond Otto": "how a Bond got where it is",
        "recap previously": "to read aloud",
        "recap thread flags": "one thread of the plot",
        "recap prep": "your page for next time",
        "serve": "the GM's screen",
    }
    return {f"{program} {command}": why for command, why in ideas.items()}


def _lines(tour: Tour) -> Iterator[str]:
    yield Heading(f"{TITLE} has played a season, kept in {tour.campaign}")
    for highlight in tour.highlights:
        yield from wrapped(highlight, "  ★ ")
    yield ""
    yield Heading("Season 2 is under way, and the GM has slipped")
    yield f"  {tour.mistake}"
    yield f"  $ inkledger undo {tour.mistake.split()[0]}"
    yield from (f"  {line}" for line in receipt_lines(tour.undo))
    yield ""
    yield Heading("The players' recap of Season 1")
    yield f"  {tour.recaps[1]} (open it in a browser) and {tour.recaps[0]}"
    yield ""
    yield Heading("Try next")
    yield from (f"  {line}" for line in columns(("", ""), tour.try_next.items()))
    yield ""
    yield 'For your own campaign, in a folder of its own: inkledger init "Your Title"'

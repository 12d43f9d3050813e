"""Recaps: to read and reword in a dialog, to open as a page, or to save."""

import io
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Struct
from msgspec.structs import asdict
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from inkledger import Campaign, History
from inkledger.core.file_names import file_stem
from inkledger_cli.web.queries import Query, read
from inkledger_cli.web.rendering import render
from inkledger_cli.web.server.auth import RECAP_HEADERS
from inkledger_projections.recap import SUFFIXES, Format, Scope, recap, synopsis_of, tell
from inkledger_projections.recap.formats.html import Html
from inkledger_projections.recap.wiki import wiki
from inkledger_projections.viewpoint import viewpoint


class _Which(Struct):
    scope: Scope
    season: int | None = None
    session: int | None = None
    who: str | None = None
    thread: str | None = None


class _Edition(Struct, kw_only=True):
    format: Format = "md"
    gm: bool = False


def shelf(history: History, _: Query) -> str:
    s = history.state
    toons, threads = ({each: s.name(each) for each in some} for some in (s.toons(), s.thread))
    return render("shelf", toons=toons, threads=threads, begun=s.season)


def proofs(history: History, query: Query) -> str:
    """The players' copy if they have one, in which each line leads to the entry behind it."""
    which = read(query, _Which)
    subject, seen = which.who or which.thread, viewpoint(history, gm=which.scope == "prep")
    if subject and subject not in seen.state.names:
        seen = viewpoint(history, gm=True)
    story = tell(
        seen, which.scope, which.season, which.session, toon=which.who, thread=which.thread
    )
    synopsis, omitted = None, []
    if which.scope in ("session", "season"):
        which.season, which.session = story.season, story.session or None
        synopsis = synopsis_of(seen, story.season, story.session)
        omitted = [m for m in history.during(story.season, which.session) if m.entry.omit]
    return render(
        "recaps", which=asdict(which), story=story, words=Html(), synopsis=synopsis, omitted=omitted
    )


def edition(query: Query, campaign: Campaign) -> Response:
    which, asked = read(query, _Which), read(query, _Edition)
    scope, season, session = which.scope, which.season, which.session
    text = recap(
        campaign, scope, season, session, toon=which.who, thread=which.thread, **asdict(asked)
    )
    if "open" in query and asked.format == "html":
        return HTMLResponse(text, headers=RECAP_HEADERS)
    place = "".join(f"{mark}{n}" for mark, n in (("-s", season), ("e", session)) if n)
    subject = which.who or which.thread
    name = f"-{file_stem(campaign.state.name(subject))}" if subject else ""
    return _saved(text, f"{scope}{place}{name}{'-gm' * asked.gm}{SUFFIXES[asked.format]}")


def wiki_archive(query: Query, campaign: Campaign) -> Response:
    asked, packed = read(query, _Edition), io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, text in wiki(viewpoint(campaign.history(), gm=asked.gm), asked.format).items():
            archive.writestr(name, text)
    return _saved(packed.getvalue(), f"wiki{'-gm' * asked.gm}.zip")


class Wiki:
    """Its pages link to one another, so they are made together and kept until the ledger moves."""

    def __init__(self) -> None:
        self._kept: dict[bool, tuple[str, dict[str, bytes]]] = {}

    def page(self, gm: bool, name: str, campaign: Campaign) -> Response:
        history = campaign.history()
        head, pages = self._kept.get(gm, ("", {}))
        if head != history.head_hash:
            pages = wiki(viewpoint(history, gm=gm), "html")
            self._kept[gm] = history.head_hash, pages
        if name not in pages:
            return PlainTextResponse("The wiki has no such page now.", 404)
        kind = "text/css" if name.endswith(".css") else "text/html"
        return Response(pages[name], headers=RECAP_HEADERS, media_type=kind)


def _saved(content: str | bytes, name: str) -> Response:
    quoted = quote(name)
    said = f'filename="{name}"' if quoted == name else f"filename*=utf-8''{quoted}"
    headers = {"content-disposition": f"attachment; {said}"}
    kind = "text/plain" if isinstance(content, str) else "application/zip"
    return Response(content, headers=headers, media_type=kind)

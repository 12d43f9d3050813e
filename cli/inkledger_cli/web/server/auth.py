"""Every request passes here first. The key at the start of its path decides which realm it enters.

The GM's key moves into a cookie, since GMs share their screens. A browser sends a host's cookies to
all of its ports, so this one is bound to a path that another program there cannot guess.
"""

import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from secrets import compare_digest
from urllib.parse import quote

from msgspec import Struct
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inkledger_cli.web.server.network import LOOPBACK, Reach

LARGEST_REQUEST = 256_000
_COOKIE, _COOKIE_SECONDS = "inkledger", 400 * 86_400  # the longest that browsers allow
_NO_KEY = "This address is not open. Ask the GM for yours."
# With no key, a browser cannot load the pages' styles.
_NO_KEY_PAGE = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Not open</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="max-width: 24rem; margin: 20vh auto; padding: 1rem; background: #f6ecd4;
font: 1.1rem/1.5 Georgia, serif"><h1>No seat here</h1><p>{_NO_KEY}</p>
<p>The GM’s own is printed in the terminal that runs inkledger.</p>"""
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
    "x-inkledger": "1",  # by which a page tells this server's refusal from a proxy's error
}
# A recap carries its own style, and has no script.
RECAP_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    )
}


class Realm(Struct, frozen=True):
    key: str
    app: ASGIApp
    gm: bool = False
    largest: int = 0  # the bytes that a post may hold; with none, it only reads
    uploads: Mapping[str, int] = {}  # the paths that take more

    @property
    def home(self) -> str:
        """What its pages' paths begin with."""
        return f"gm-{sha256(self.key.encode()).hexdigest()[:12]}" if self.gm else self.key


class Auth:
    """`realms` is asked at every request, so a key that is replaced stops working at once."""

    def __init__(
        self, realms: Callable[[], Iterable[Realm]], reach: Reach, warn: Callable[[str], None]
    ) -> None:
        self.realms, self.reach, self.warn = realms, reach, warn

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._answerer(scope)(scope, receive, send_guarded)
        except Exception as error:  # the page has had its 500, and the screen goes on serving
            if os.environ.get("INKLEDGER_TRACEBACK"):
                traceback.print_exc()
            self.warn(f"Error: inkledger hit a fault of its own: {error!r}.")

    def _answerer(self, scope: Scope) -> ASGIApp:
        request, address = HTTPConnection(scope), scope["server"][0]
        headers = request.headers
        own = self.reach.origin(address, headers.get("host", ""))
        if own is None:
            return _no(403, "This screen does not answer to that host name.")
        first, slash, rest = scope["path"][1:].partition("/")
        realm = self._realm(first, request.cookies.get(_COOKIE, ""))
        for_gm = own != self.reach.public and (address == LOOPBACK or self.reach.share_gm)
        if realm is None or (realm.gm and not for_gm):
            is_page = "text/html" in headers.get("accept", "")
            return HTMLResponse(_NO_KEY_PAGE, 403, RECAP_HEADERS) if is_page else _no(403, _NO_KEY)
        reading = scope["method"] in ("GET", "HEAD")
        if headers.get("origin", own if reading else None) != own:
            return _no(403, "That request did not come from this screen's own pages.")
        if not reading and not realm.largest:
            return _no(403, "The players' view only reads.")
        if "transfer-encoding" in headers:
            return _no(411, "A request must state its length.")
        largest = realm.uploads.get(rest, realm.largest)
        if int(headers.get("content-length", 0)) > largest:
            return _no(413, f"That is too large: it may hold {largest:,} bytes at most.")
        if reading and (not slash or first != realm.home):
            return _sent_home(realm, rest, scope["query_string"].decode("latin-1"))
        scope["root_path"] = f"/{first}"
        return realm.app

    def _realm(self, first: str, cookie: str) -> Realm | None:
        for realm in self.realms():
            key = cookie if realm.gm and first == realm.home else first
            if compare_digest(realm.key.encode(), key.encode()):
                return realm
        return None


def _sent_home(realm: Realm, path: str, query: str) -> Response:
    home = f"/{realm.home}"
    response = RedirectResponse(f"{home}/{quote(path)}{query and '?'}{query}", 303)
    if realm.gm:
        # Strict would lose it when the address is opened from another app's link.
        response.set_cookie(
            _COOKIE, realm.key, _COOKIE_SECONDS, path=home, httponly=True, samesite="lax"
        )
    return response


def _no(status: int, why: str) -> Response:
    """The connection stays open: closing it on an unread post can lose this reply on Windows."""
    return PlainTextResponse(why, status)

"""A seat's application. It answers the same addresses as the GM's Session page, and no others."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from inkledger import BadUsage, Campaign, LedgerError, Moment, Refused, StorageError
from inkledger.core.printable import printable
from inkledger.history.receipts import changes, remarks
from inkledger_cli.web.answers import Answer, Taps
from inkledger_cli.web.forms.submissions import read_submission, read_values
from inkledger_cli.web.players.page import Page, complain, live, spelled_out
from inkledger_cli.web.players.public import Following, Public
from inkledger_cli.web.queries import read
from inkledger_cli.web.replies import answered, status
from inkledger_cli.web.seats import last_move, moves, pages
from inkledger_cli.web.seats.allowances import Allowance, TooFast
from inkledger_cli.web.seats.requests import Request as Asked
from inkledger_cli.web.seats.requests import Requests, fields_of
from inkledger_cli.web.server.assets import assets
from inkledger_cli.web.server.auth import RECAP_HEADERS
from inkledger_cli.web.server.workers import Workers
from inkledger_projections.recap import recap
from inkledger_projections.viewpoint import viewpoint

LARGEST_POST = 16_000
LOADS, POSTS, RECAPS = (200, 50.0), (30, 1 / 3), (30, 1 / 3)  # at once, and then each second

Job = Callable[[Campaign, str, bytes], str]


class _Recap(Struct):
    scope: Literal["session", "season", "studio", "previously", "toon", "thread"]
    toon: str | None = None
    thread: str | None = None
    season: int | None = None
    session: int | None = None


class SeatApp:
    """One for the whole table. `of` gives it as one player's."""

    def __init__(
        self, workers: Workers, public: Following, requests: Requests, warn: Callable[[str], None]
    ) -> None:
        self._workers, self._public, self._requests, self._warn = workers, public, requests, warn
        self._loads, self._posts, self._recaps = (Allowance(*a) for a in (LOADS, POSTS, RECAPS))
        self._taps: dict[str, Taps] = {}
        self._pages: dict[str, tuple[Public, tuple[Asked, ...], Page]] = {}
        routes = [
            *live(workers, lambda campaign, request: self._page(campaign, _player(request))),
            Route("/form", self._form),
            Route("/shelf", self._shelf),
            Route("/recap", self._recap),
            self._posting("/do", self._do),
            Route("/words", self._words_form),
            self._posting("/words", self._reword),
            self._posting("/take-back", self._take_back),
            self._posting("/clear", self._clear),
        ]
        self._app = Starlette(routes=routes + assets(), exception_handlers={LedgerError: _complain})

    def of(self, player: str) -> ASGIApp:
        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                self._loads.spend(player)
            except TooFast as error:
                await _complain(Request(scope), error)(scope, receive, send)
            else:
                await self._app({**scope, "player": player}, receive, send)

        return app

    def _page(self, campaign: Campaign, player: str) -> Page:
        public, asked = self._public(campaign), self._requests.of(player)
        if self._pages.get(player, ())[:2] != (public, asked):
            self._pages[player] = public, asked, pages.seat_page(public, player, asked)
        return self._pages[player][2]

    async def _form(self, request: Request) -> Response:
        def form(campaign: Campaign) -> str:
            return pages.form(self._public(campaign).state, _player(request), request.query_params)

        return HTMLResponse(await self._workers.players.run(form))

    async def _words_form(self, request: Request) -> Response:
        def form(campaign: Campaign) -> str:
            last = last_move.last_move(self._public(campaign), _player(request))
            return spelled_out("seat_words", last=last)

        return HTMLResponse(await self._workers.players.run(form))

    async def _shelf(self, _: Request) -> Response:
        return HTMLResponse(await self._workers.stories.run(lambda c: pages.shelf(c.history())))

    async def _recap(self, request: Request) -> Response:
        self._recaps.spend(_player(request))
        moves.check_words(request.query_params)
        asked = read(request.query_params, _Recap)

        def told(campaign: Campaign) -> str:
            scope = asked.scope, asked.season, asked.session
            return recap(campaign, *scope, toon=asked.toon, thread=asked.thread, format="html")

        return HTMLResponse(await self._workers.stories.run(told), headers=RECAP_HEADERS)

    def _posting(self, path: str, job: Job) -> Route:
        async def endpoint(request: Request) -> Response:
            player, values = _player(request), QueryParams()
            try:
                values = read_values(body := await request.body())
                if path == "/do":
                    moves.permitted(values)
                taps = self._taps.setdefault(player, Taps())

                def once(campaign: Campaign) -> Answer:
                    return taps.once(values, lambda: self._carry_out(campaign, job, player, body))

                return answered(await self._workers.writing.run(once))
            except LedgerError as error:
                action, _ = moves.SEAT_ACTIONS.get(values.get("do", ""), (None, None))
                html = spelled_out("refusal", error=_safe(error), action=action)
                return answered(Answer("refused", html), _status(error))
            except ClientDisconnect:
                return Response(status_code=400)

        return Route(path, endpoint, methods=["POST"])

    def _carry_out(self, campaign: Campaign, job: Job, player: str, body: bytes) -> Answer:
        self._posts.spend(player)
        try:
            with campaign.batch():
                if campaign.warnings:  # the file was replaced, so the tap may mean something else
                    raise Refused("Seats", "the ledger has changed", "Look, then try again.")
                return Answer("done", job(campaign, player, body))
        finally:
            while campaign.warnings:
                self._warn(campaign.warnings.pop(0))

    def _do(self, campaign: Campaign, player: str, body: bytes) -> str:
        sent = read_submission(body)
        action, seat = moves.permitted(sent.values)
        told = moves.rehearse(viewpoint(campaign.history(), gm=False).state, player, sent)
        if seat.asks:
            fields = fields_of(told.entry.command, moves.allowed(action, seat), told.entry.note)
            self._requests.ask(player, action.path, fields, told.sentence)
            return _receipt(f"Asked of the GM: {told.sentence}")
        moves.enter(campaign, player, told)
        moved = [change for change in changes(told.before, told.after) if not change.quiet]
        return _receipt(told.sentence, moved=moved, remarks=remarks(told.entry))

    def _named_move(self, campaign: Campaign, player: str, values: QueryParams) -> Moment:
        public = Public(campaign.history(), self._public.latest)
        return last_move.named_move(public, player, values.get("move", ""))

    def _reword(self, campaign: Campaign, player: str, body: bytes) -> str:
        moves.check_words(values := read_values(body))
        move = self._named_move(campaign, player, values)
        note = last_move.reword(campaign, player, move, values.get("note", ""))
        return _receipt(replace(move.entry, note=note).sentence(move.after.names))

    def _take_back(self, campaign: Campaign, player: str, body: bytes) -> str:
        move = self._named_move(campaign, player, read_values(body))
        last_move.take_back(campaign, player, move)
        return _receipt(f"Taken back: {move.sentence}")

    def _clear(self, _: Campaign, player: str, body: bytes) -> str:
        """Withdraws a request, or puts its answer away."""
        values = read_values(body)
        own = {str(request.number): request for request in self._requests.of(player)}
        if (request := own.get(values.get("request", ""))) is None:
            return ""
        if request.answer and "answered" not in values:
            raise Refused("Requests", "the GM has just answered that one", "Look for the answer.")
        self._requests.remove(request)
        return "" if request.answer else _receipt(f"Withdrawn: {request.words}")


def _player(request: Request) -> str:
    return str(request.scope["player"])


def _receipt(sentence: str, **more: object) -> str:
    return spelled_out("seat_receipt", sentence=sentence, **{"moved": (), "remarks": (), **more})


def _safe(error: LedgerError) -> LedgerError:
    if isinstance(error, Refused):
        return moves.for_a_player(error)
    if isinstance(error, BadUsage | TooFast):
        return error
    # The reason may name a file or an entry.
    return StorageError("That cannot be saved just now.", "Tell the GM.")


def _status(error: LedgerError) -> int:
    return 429 if isinstance(error, TooFast) else status(error)


def _complain(request: Request, error: Exception) -> Response:
    if not isinstance(error, Refused | BadUsage | TooFast):
        return complain(request, error)
    return PlainTextResponse(printable(_safe(error).message), _status(error))

"""What a seat is shown. All of it is made from `Public`, and goes by names."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace
from starlette.datastructures import QueryParams

from inkledger import History, Refused
from inkledger.core.decider import Move, decide
from inkledger.core.lifetimes import State
from inkledger.core.limits import NUMBER
from inkledger.history.places import shorts
from inkledger.rules.bits import LEARN_XP, SLOT_XP, SWAP_XP, BuyBitSlot, LearnBit, SwapBit
from inkledger.rules.rolls import Roll
from inkledger_cli.web.forms.actions import BY_TAG
from inkledger_cli.web.forms.building import Form, form_for
from inkledger_cli.web.players.page import Page, spelled_out, stamped
from inkledger_cli.web.players.public import Public
from inkledger_cli.web.seats import moves
from inkledger_cli.web.seats.last_move import last_move
from inkledger_cli.web.seats.requests import Request
from inkledger_projections.studio import SheetView, sheet_view
from inkledger_projections.viewpoint import viewpoint

_PRICES: dict[type, int] = {LearnBit: LEARN_XP, SwapBit: SWAP_XP, BuyBitSlot: SLOT_XP}
_ASKED = [(a, s.toon, _PRICES.get(a.command)) for a, s in moves.SEAT_ACTIONS.values() if s.asks]
_ROLL_FIRST = ("skill", "difficulty", "characteristic")
# By a posting's account and kind. A spent token becomes Chaos too, which goes without saying.
_COSTS = {
    ("gag", "gag spent"): "{} Gag",
    ("chaos", "generated"): "{} Chaos",
    ("gag", "granted"): "gives {} Gag",
}


class _Toon(Struct, frozen=True):
    sheet: SheetView
    moves: tuple[Move, ...]
    costs: dict[str, str]  # by the move's label


class _Asked(Struct, frozen=True):
    request: Request
    answer: str | None
    words: str


def seat_page(public: Public, player: str, requests: Sequence[Request] = ()) -> Page:
    s = public.state
    return stamped(
        "seat",
        player=player,
        table=public.table,
        toons=[_toon(s, toon) for toon in moves.toons_of(s, player)],
        last=last_move(public, player),
        asked=_ASKED,
        requests=[_asked(public, request) for request in reversed(requests)],
        story=public.story,
    )


def _toon(s: State, toon: str) -> _Toon:
    sheet = sheet_view(s, toon)
    own = [move for move in sheet.card.moves if BY_TAG[move.command].path in moves.SEAT_ACTIONS]
    named = (replace(m, given=tuple((k, s.names.get(v, v)) for k, v in m.given)) for m in own)
    return _Toon(sheet, tuple(named), {move.label: _cost(s, move) for move in own})


def _cost(s: State, move: Move) -> str:
    """What a one-tap move does to the pools, found by trying it with tokens to spare."""
    action, given = BY_TAG[move.command], dict(move.given)
    if any(field.required and name not in given for name, field in action.fields.items()):
        return ""
    try:
        events = decide(replace(s, gag=NUMBER), action.command(**given), 1, override=True)  # type: ignore[arg-type]
    except Refused:
        return ""
    totals: Counter[tuple[str, str]] = Counter()
    for posting in (posting for event in events for posting in event.postings(s)):
        totals[posting.account, posting.kind] += abs(posting.amount)
    return ", ".join(words.format(totals[kind]) for kind, words in _COSTS.items() if totals[kind])


def _asked(public: Public, request: Request) -> _Asked:
    """In the words of the entry that answered it, if the players may see that, or else as asked."""
    number = request.entry.number if request.entry else None
    if number and (sentence := public.sentence_of(number)):
        return _Asked(request, request.answer, sentence)
    # A changed one may have been entered as a secret, whose undoing is no news.
    is_undone = number and request.answer == "accepted" and public.is_undone(number)
    answer, asked = "undone" if is_undone else request.answer, request.submission
    try:
        moves.bound(public.state, asked.command)
    except Refused:  # it names something that the players no longer know of
        return _Asked(replace(request, reason=""), answer, f"{asked.action.title}.")
    return _Asked(request, answer, "You asked for: " * (answer == "changed") + request.words)


def form(s: State, player: str, query: QueryParams) -> str:
    action, seat = moves.permitted(query)
    settled = {name: query[name] for name in action.args if name in query}
    toon = moves.own_toon(s, player, query.get(seat.toon, "")) if seat.toon else ""
    if seat.toon:
        settled[seat.toon] = s.name(toon)
    needs = ("result",) if action.command is Roll and not s.dice else seat.needs
    made = form_for(s, action, settled, query, moves.allowed(action, seat), needs)
    made = replace(made, submit="Ask the GM" if seat.asks else "Record")
    return spelled_out("form", form=_roll_form(s, toon, made) if action.command is Roll else made)


def _roll_form(s: State, toon: str, made: Form) -> Form:
    """Leads with the toon's own skills, best first, and then what the ledger needs to roll."""
    controls = {control.field.name: replace(control, help="") for control in made.foremost}
    if skills := controls.get("skill"):
        own = sorted(sheet_view(s, toon).skills.items(), key=lambda item: -item[1].rank)
        ranked = {name: f"{name} {skill.rank}" for name, skill in own}
        others = (option for option in skills.options if option[0] not in ranked)
        controls["skill"] = replace(skills, options=(*ranked.items(), *others))
    first = [controls.pop(name) for name in _ROLL_FIRST if name in controls]
    folded = (*made.folded, *filter(None, [controls.pop("pool", None)]))  # the sheet gives it
    submit = "Roll for me" if s.dice else made.submit
    return replace(made, foremost=(*first, *controls.values()), folded=folded, submit=submit)


def shelf(history: History) -> str:
    """Links to every recap. The clock is public, so a short's number gives nothing away."""
    s = viewpoint(history, gm=False).state
    played = groupby(shorts(history), lambda short: short.season)
    seasons = {season: [short.session for short in each] for season, each in played}
    return spelled_out("seat_shelf", s=s, seasons=seasons)

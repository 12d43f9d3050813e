"""The Season view: its shorts, and what built up across them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from inkledger import Moment
from inkledger.core.lifetimes import State
from inkledger.core.records import ENSEMBLE, pair, unpair
from inkledger.history.places import nowhere
from inkledger.rules.bonds import BondFormed
from inkledger.rules.journal import StudioEventRecorded
from inkledger.rules.seasons import BondLockedIn, PermanentChangeMade
from inkledger.rules.shtick import WantProgressed, WantResolved
from inkledger_projections import View
from inkledger_projections.folds.threads import ThreadArc, thread_arcs, thread_steps
from inkledger_projections.session import Beat
from inkledger_projections.viewpoint import Causes, Viewpoint

# In each of these, `hidden` is why the players cannot see it, or all that went into it.


class Short(View, frozen=True):
    session: int
    title: str | None
    date: str | None
    absent: tuple[str, ...]
    starred: tuple[Beat, ...]
    hidden: str | None = None  # its title


class BondStep(View, frozen=True):
    session: int
    strength: int
    words: str | None
    secret: bool = False
    when: str = ""
    hidden: str | None = None


class BondArc(View, frozen=True):
    who: str
    other: str
    start: int  # as the season opened, or as the Bond was formed
    end: int
    steps: tuple[BondStep, ...]
    hidden: str | None = None


class WantStep(View, frozen=True):
    session: int
    words: str
    secret: bool = False
    when: str = ""
    hidden: str | None = None


class WantArc(View, frozen=True):
    who: str
    want: str
    steps: tuple[WantStep, ...]
    resolved: bool
    hidden: str | None = None


class Standing(View, frozen=True):
    toon: str
    favor: int
    billing: str | None
    hidden: str | None = None


class StudioEvent(View, frozen=True):
    entry: int
    season: int
    session: int
    text: str
    kind: str | None
    secret: bool = False
    hiatus: bool = False
    hidden: str | None = None


class SeasonView(View, frozen=True):
    season: int
    title: str | None
    finished: bool
    shorts: tuple[Short, ...]
    bonds: tuple[BondArc, ...]  # every Bond, moved or not
    wants: tuple[WantArc, ...]
    favor: tuple[Standing, ...]  # highest first
    studio: tuple[StudioEvent, ...]
    changes: tuple[str, ...]  # the Finale's permanent change
    hiatus: tuple[Beat, ...]
    played: int  # its shorts, with any from before the ledger
    hidden: str | None  # its title
    finale_hidden: str | None
    threads: tuple[ThreadArc, ...] = ()  # those that it touched, or left open


def season_view(seen: Viewpoint, season: int) -> SeasonView:
    moments, causes = season_moments(seen, season), seen.causes
    end = moments[-1].after
    finale = next((m for m in moments if m.after.stage == "hiatus"), None)
    return SeasonView(
        end.season,
        end.season_title,
        end.stage == "hiatus",
        _shorts(moments, causes),
        tuple(bond_arcs(moments, causes).values()),
        tuple(want_arcs(moments, causes).values()),
        tuple(standings(moments, causes).values()),
        tuple(_studio_events(moments)),
        tuple(
            event.text if isinstance(event, PermanentChangeMade) else event.tell(end.names)
            for event in (finale.entry.events if finale else ())
            if isinstance(event, PermanentChangeMade | BondLockedIn)
        ),
        tuple(Beat.of(m) for m in moments if m.before.stage == m.after.stage == "hiatus"),
        end.session,
        causes.of(end, "season_title"),
        finale.hidden if finale else None,
        thread_arcs(thread_steps(moments, gm=seen.gm), end, seen),
    )


def season_moments(seen: Viewpoint, season: int) -> list[Moment]:
    moments = list(seen.during(season)) if season > 0 else []
    if not moments:
        raise nowhere(seen.history, season, None, None)
    return moments


def when(s: State) -> str:
    """Says where in its season a step was taken."""
    if s.stage == "hiatus":
        return "in Hiatus"
    if not s.session:
        return "before the first short"
    return f"{'in' if s.stage == 'playing' else 'after'} Short {s.session}"


def _studio_events(moments: Sequence[Moment]) -> Iterator[StudioEvent]:
    for m in moments:
        for event in m.entry.events:
            if isinstance(event, StudioEventRecorded):
                s, number = m.after, m.entry.number
                marks = m.entry.secret, s.stage == "hiatus", m.hidden
                yield StudioEvent(number, s.season, s.session, event.text, event.kind, *marks)


def _shorts(moments: Sequence[Moment], causes: Causes) -> tuple[Short, ...]:
    last: dict[int, State] = {}
    starred: dict[int, list[Beat]] = {}
    for moment in moments:
        if "playing" in (moment.before.stage, moment.after.stage):
            last[moment.after.session] = moment.after
        if moment.entry.star and moment.before.stage != "hiatus":
            starred.setdefault(moment.after.session, []).append(Beat.of(moment))
    return tuple(
        Short(
            number,
            s.session_title,
            s.date,
            tuple(s.name(toon) for toon in s.toons() if toon not in s.attending),
            tuple(starred.get(number, ())),
            causes.of(s, "session_title"),
        )
        for number, s in last.items()
    )


def bond_arcs(moments: Sequence[Moment], causes: Causes) -> dict[str, BondArc]:
    """Returns every Bond's path, by its key and in the order of the cast."""
    starts, end = dict(moments[0].before.bond), moments[-1].after
    steps: dict[str, list[BondStep]] = {}
    for moment in moments:
        before, s, entry = moment.before.bond, moment.after, moment.entry
        if before is s.bond:
            continue
        formed = bool(entry.events) and all(isinstance(e, BondFormed) for e in entry.events)
        for key, strength in s.bond.items() - before.items():
            # What is entered on joining a campaign is how things stood, and no turn of events.
            if s.stage == "joined" or (formed and key not in starts):
                starts[key] = strength
            elif strength != before.get(key, starts.setdefault(key, 0)):
                marks = entry.secret, when(s), moment.hidden
                steps.setdefault(key, []).append(BondStep(s.session, strength, entry.note, *marks))
    arcs = bonds_as_they_stand(end, causes)
    for key, own in steps.items():
        if arc := arcs.get(key):
            cause = arc.hidden or next((step.hidden for step in own if step.hidden), None)
            arcs[key] = replace(arc, start=starts[key], steps=tuple(own), hidden=cause)
    return arcs


def bonds_as_they_stand(s: State, causes: Causes) -> dict[str, BondArc]:
    order = {who: index for index, who in enumerate(s.names)}
    return {
        key: BondArc(s.name(a), s.name(b), s.bond[key], s.bond[key], (), causes.of(s, "bond", key))
        for a, b in sorted(map(unpair, s.bond), key=lambda two: (order[two[0]], order[two[1]]))
        if (key := pair(a, b))
    }


def want_arcs(moments: Sequence[Moment], causes: Causes) -> dict[tuple[str, str], WantArc]:
    """Returns every Want's path, by who wants what, the ensemble first."""
    end = moments[-1].after
    steps: dict[tuple[str, str], list[WantStep]] = {}
    hidden: dict[tuple[str, str], str | None] = {}
    resolved: set[tuple[str, str]] = set()
    wants = None
    for moment in moments:
        before, after, entry = moment.before, moment.after, moment.entry
        # A Want written in Hiatus belongs to the next season.
        if after.want != wants and after.stage != "hiatus":
            wants = after.want
            for key in wants.items():
                if key[0] not in after.retired and key not in steps:
                    steps[key], hidden[key] = [], causes.of(after, "want", key[0])
        for event in entry.events:
            if isinstance(event, WantProgressed | WantResolved):
                key = event.who, before.want.get(event.who) or ""
                found = steps.setdefault(key, [])
                hidden[key] = causes.of(before, "want", event.who)
                if isinstance(event, WantProgressed):
                    marks = entry.secret, when(before), moment.hidden
                    found.append(WantStep(before.session, event.text, *marks))
                else:
                    resolved.add(key)
        # The players learn only now that the Finale resolved a secret Want.
        for out in (out for out in moment.brings_out if out.before.season == before.season):
            for event in out.entry.events:
                if isinstance(event, WantResolved):
                    resolved.add(key := (event.who, out.before.want.get(event.who) or ""))
                    steps.setdefault(key, [])
                    hidden.setdefault(key, None)
    order = {who: index for index, who in enumerate((ENSEMBLE, *end.names))}
    return {
        key: WantArc(end.name(key[0]), key[1], tuple(steps[key]), key in resolved, hidden[key])
        for key in sorted(steps, key=lambda key: order[key[0]])
    }


def standings(moments: Sequence[Moment], causes: Causes) -> dict[str, Standing]:
    """Returns those who played in the season, by toon and highest first."""
    s = moments[-1].after
    awards = {
        toon: moment.hidden
        for moment in moments
        if moment.hidden and moment.after.favor is not moment.before.favor
        for toon, _ in moment.after.favor.items() - moment.before.favor.items()
    }
    played = {toon for m in moments if m.after.stage == "playing" for toon in m.after.attending}
    if not played:  # it has no short in the ledger, so go by the cast before its Finale
        played = set(next((m.before for m in moments if m.after.stage == "hiatus"), s).toons())
    toons = [t for t in s.sheets if s.favor.get(t) or (t in played and t not in s.retired)]
    return {
        toon: Standing(
            s.name(toon),
            s.favor.get(toon, 0),
            s.billing.get(toon),
            causes.of(s, "names", toon) or causes.of(s, "billing", toon) or awards.get(toon),
        )
        for toon in sorted(toons, key=lambda toon: -s.favor.get(toon, 0))
    }


def travel(arc: BondArc) -> tuple[int, int]:
    """Returns how far a Bond moved and in how many steps, to sort by."""
    return abs(arc.end - arc.start), len(arc.steps)

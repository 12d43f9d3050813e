"""Setting lines as passages: who, the GM's words, and a tag for the mechanics."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import asdict, replace

from inkledger import Moment
from inkledger.core.lifetimes import State
from inkledger.core.records import ENSEMBLE, STUDIO
from inkledger.rules import chases, harm, journal, seasons
from inkledger_projections.recap import spans
from inkledger_projections.recap.english import capitalized, dotted, listing, quoted
from inkledger_projections.recap.lines import NOTABLE, Clause, Line, Scene
from inkledger_projections.recap.phrases import Phrase
from inkledger_projections.recap.spans import NOTHING, Piece, Spans, fill, join, plain, typed
from inkledger_projections.recap.story import Block, LeadTrack, Passage, Tone, headed
from inkledger_projections.season import when
from inkledger_projections.viewpoint import Causes


class Narrator:
    """A line uses the names of its own moment. Elsewhere they are those of `cast`, or of `s`."""

    def __init__(self, s: State, causes: Causes, cast: State | None = None) -> None:
        self.s, self.causes = s, causes
        self.names = {**s.names, **cast.names} if cast else s.names

    def name(self, who: str) -> Spans:
        return _name(who, self.names.get(who, who))

    def billed(self, who: str) -> Spans:
        """For a list of the cast, where no entry's mark says that they are secret."""
        return self.name(who) + self.mark(self.s, "names", who)

    def mark(self, s: State, *path: str) -> Spans:
        return spans.secret(self.causes.of(s, *path))

    def passages(
        self, lines: Sequence[Line], *, charts: bool = False, dated: bool = False
    ) -> Iterator[Block]:
        for line in lines:
            date = where(line.moment, self.s.season) if dated else None
            if line.is_twist:
                yield from self._twist(line, date)
            elif not line.is_omitted:
                yield passage(line, context=date)
            if charts and line.leads and not line.is_omitted:
                values = _Group(line.moment, line.phrase, line.clauses[:1]).values
                caption = fill("{quarry}, chased by {pursuers}", **values)
                yield LeadTrack(caption + spans.secret(line.moment.hidden), line.leads)

    def scenes(self, lines: Sequence[Line], *, charts: bool = False) -> Iterator[Block]:
        """Each scene under its title. An untitled one after a titled one is just later."""
        last = None
        for scene, run in groupby(lines, lambda line: line.scene):
            title = self.scene_title(scene)
            heading = title or ("Later" if last else None)
            yield from headed(heading, self.passages(list(run), charts=charts))
            last = title

    def scene_title(self, scene: Scene) -> Spans:
        s = scene.setting
        if s.stage != "playing":
            return join(["Afterwards" * (s.stage == "between" and s.session > 0)])
        return typed(s.scene_title) + self.mark(s, "scene_title") if s.scene_title else NOTHING

    def _twist(self, twist: Line, date: Spans | None) -> Iterator[Passage]:
        """The heading is the first reveal's line. Each item says when it happened."""
        now, items = twist.moment, []
        for line in (line for line in twist.revealed if not line.is_omitted):
            then = where(line.moment, now.after.season)
            context = None if then == where(now, now.after.season) else then
            told = passage(line, "item", context, named=not line.is_twist)
            items.append(replace(told, hidden=now.hidden))
        if not twist.is_omitted:
            yield passage(twist, "twist", date)
        elif items:
            yield Passage(NOTHING, fill(twist.phrase.sentence), "twist", hidden=now.hidden)
        yield from items


def where(moment: Moment, season: int) -> Spans:
    """When it happened, as seen from that season."""
    s = moment.after
    if not s.season:
        return join(["from the very start"])
    said: Piece = "at the Finale" if moment.before.stage != s.stage == "hiatus" else when(s)
    if s.session and s.stage != "hiatus":
        title = spans.place(s.session_title or f"Short {s.session}", f"s{s.season}e{s.session}")
        word = "after" if moment.place.scene is None else "in"
        said = join((word, quoted(title) if s.session_title else title), " ")
    return join((said, f"Season {s.season}" * (s.season != season)), ", ")


def passage(
    line: Line,
    tone: Tone | None = None,
    context: Piece = None,
    *,
    named: bool = True,
    tagged: bool = True,
) -> Passage:
    """One entry's line. Under a heading that says who or what, it need not be named or tagged."""
    entry, groups = line.moment.entry, _groups(line)
    lead, text, tag = _script(line, groups)
    if entry.tell:
        # The rewording is the whole line. A name or a tag that it kept keeps its style.
        told, start, end = f"{entry.tell} ", f"{plain(lead)} ", f" · {plain(tag)} "
        lead = lead if told.startswith(start) else NOTHING
        tag = tag if told.removeprefix(start).endswith(end) else NOTHING
        text = typed(told.removeprefix(start).removesuffix(end if tag else " "))
    if tagged and line.phrase.context:
        context = dotted(fill(line.phrase.context, **groups[0].values), context)
    is_finale = isinstance(entry.command, seasons.HoldFinale)
    usual: Tone = "star" if entry.star else "banner" if is_finale else "prose"
    return Passage(
        text,
        lead if lead and named else None,
        tone or ("secret" if line.moment.hidden else usual),
        tag if tagged else NOTHING,
        join([context]),
        line.moment.hidden,
        entry.number,
    )


def _script(line: Line, groups: list["_Group"]) -> tuple[Spans, Spans, Spans]:
    """The lead, the text and the tag, before any rewording."""
    entry, phrase = line.moment.entry, line.phrase
    main = next((group for group in groups if group.phrase is phrase), None)
    own = fill(phrase.sentence, **main.values) if main and phrase.is_gms else None
    words = join((own, typed(entry.note)), " — ")
    if line.is_twist:
        return fill(phrase.sentence), words, NOTHING
    if not words:
        if not main or not phrase.sentence:
            return NOTHING, typed(line.moment.sentence), NOTHING
        text = capitalized(fill(phrase.sentence, **main.values))
        told = {span.target for span in text.parts}
        others = (x for x in groups if x is not main and not told >= x.cast)
        return NOTHING, text, join((group.tag(()) for group in others), ", ")
    first = next((group for group in groups if group.actors), None)
    alike = (group for group in groups if first and group.kind is first.kind)
    actors = tuple(dict.fromkeys(who for group in alike for who in group.actors))
    if not groups:  # bookkeeping has no phrase, but it is still someone's
        events = (event for event in entry.events if type(event) is type(line.event))
        actors = tuple(dict.fromkeys(who for event in events for who in event.cast()[:1]))
    lead = capitalized(_names(actors, line.moment))
    if entry.by and isinstance(line.event, journal.Noted):
        lead = typed(entry.by)
    # "Wiped Out" says all that "took a hit, Wiped Out" would.
    notable = [group.actors for group in groups if group.phrase.weight >= NOTABLE]
    tags = (x.tag(actors) for x in groups if x.phrase.weight >= NOTABLE or x.actors not in notable)
    return lead and lead + ":", words, join(tags, ", ")


def _groups(line: Line) -> list["_Group"]:
    """What the entry set out to do, and what notable came of it. Like events are told as one."""
    told = [clause for clause in line.clauses if clause.phrase.sentence or clause.phrase.tag]
    alike: dict[Phrase, list[Clause]] = {}
    for clause in told:
        is_first_kind = type(clause.event) is type(told[0].event)
        if is_first_kind or clause.phrase.weight >= NOTABLE or clause.phrase is line.phrase:
            alike.setdefault(clause.phrase, []).append(clause)
    return [_Group(line.moment, phrase, clauses) for phrase, clauses in alike.items()]


class _Group:
    """An entry's events that share a phrase, such as the hits on several toons."""

    def __init__(self, moment: Moment, phrase: Phrase, clauses: Sequence[Clause]) -> None:
        event = clauses[0].event
        self.moment, self.phrase, self.kind = moment, phrase, type(event)
        roles = _implied_roles(moment, clauses[0])
        for field in event.about:
            values = (getattr(clause.event, field) for clause in clauses)
            roles[field] = tuple(dict.fromkeys(who for who in values if who and type(who) is str))
        acting = next(iter(event.about), "") if phrase.who is None else phrase.who
        self.actors = roles.get(acting, ())
        self.cast = {who for clause in clauses for who in clause.event.cast()}.union(self.actors)
        fields = asdict(event) | clauses[0].details
        self.values: dict[str, Piece] = {
            key: typed(" ".join(str(value).split()))
            for key, value in fields.items()
            if type(value) in (str, int)
        }
        self.values |= {role: _names(ids, moment) for role, ids in roles.items()}
        if self.actors[1:] and set(roles.get("other", ())) == set(self.actors):
            self.values["other"] = "each other"

    def tag(self, named: Sequence[str]) -> Spans:
        """It begins with whom it is about, unless the line's lead has `named` just them."""
        if not self.phrase.tag:
            sentence = "" if self.phrase.is_gms else self.phrase.sentence.removesuffix(".")
            return fill(sentence, **self.values)
        who = None if set(self.actors) == set(named) else _names(self.actors, self.moment)
        return join((who, fill(self.phrase.tag, **self.values)), " ")


def _implied_roles(moment: Moment, clause: Clause) -> dict[str, tuple[str, ...]]:
    """Those whom an event is about without naming them: a chase's sides, and who dealt a blow."""
    event, roles = clause.event, dict[str, tuple[str, ...]]()
    if chase := moment.before.chase or moment.after.chase:
        roles.update(quarry=(chase.quarry,), pursuers=chase.pursuers)
        if isinstance(event, chases.TrapSet | chases.TrapTested):
            roles["side"] = roles["quarry" if event.side == "quarry" else "pursuers"]
    if isinstance(event, harm.WipedOut):
        hits = (hit for hit in moment.entry.events if isinstance(hit, harm.DamageTaken))
        roles["by"] = tuple({hit.by for hit in hits if hit.by})
    return roles


def _names(ids: Sequence[str], moment: Moment) -> Spans:
    return listing([_name(who, moment.after.name(who)) for who in ids])


def _name(who: str, name: str) -> Spans:
    return join([f"the {who}"]) if who in (ENSEMBLE, STUDIO) else spans.name(name, who)

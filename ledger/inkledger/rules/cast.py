"""Who is in the show: adding, renaming and retiring toons and NPCs."""

from collections.abc import Iterable
from typing import Annotated

from inkledger.core.decider import Cautioned, Command, Event, Names, Outcome
from inkledger.core.fields import (
    Amount,
    Character,
    Name,
    NewCastName,
    Npc,
    Positive,
    Score,
    Signed,
    Subject,
    Text,
    Toon,
    Typed,
    whole_number,
)
from inkledger.core.lifetimes import State
from inkledger.core.names import require_free_name, same_name
from inkledger.core.records import Bonuses, Sheet, add, counted, drop, put
from inkledger.core.texts import tidy_name
from inkledger.errors import Refused
from inkledger.rules.harm import WipedOut, members_left
from inkledger.rules.shtick import ShtickChosen, WantChosen
from inkledger.rules.xp import XpBroughtIn

NAMED_CHARACTERISTICS = ("Might", "Willpower", "Intellect", "Savvy")


def characteristic_name(name: str, known: Iterable[str] = ()) -> str:
    return same_name(name, (*NAMED_CHARACTERISTICS, *known)) or name


def _tidy_stat(text: str, what: str) -> str:
    name, _, score = text.rpartition("=")
    value = whole_number(score)
    if not name.strip() or value is None or not 0 <= value <= 99 or "+" in score:
        raise Refused("Characteristics", f'"{text[:100]}" is not NAME=SCORE', "Type Savvy=3.")
    return f"{characteristic_name(tidy_name(name, 'characteristic'))}={value}"


Stat = Annotated[str, Typed(_tidy_stat)]


def characteristics(
    might: int | None, willpower: int | None, stats: tuple[str, ...], known: Iterable[str] = ()
) -> dict[str, int]:
    scores = {name: n for name, n in (("Might", might), ("Willpower", willpower)) if n is not None}
    for name, _, score in (stat.rpartition("=") for stat in stats):
        name = characteristic_name(name, (*known, *scores))
        if scores.setdefault(name, int(score)) != int(score):
            raise Refused("Characteristics", f"{name} is given two scores", "Keep one.")
    return scores


def new_id(s: State) -> str:
    return f"id:{s.entry}"


class CharacterAdded(Event, frozen=True):
    who: Character
    name: Name
    sheet: Sheet
    is_play = False

    def evolve(self, s: State) -> None:
        s.names = put(s.names, self.who, self.name)
        s.sheets = put(s.sheets, self.who, self.sheet)
        if s.stage == "playing" and self.sheet.kind == "toon":
            s.attending = put(s.attending, self.who, s.entry)

    def tell(self, names: Names) -> str:
        role = {"toon": "", "npc": " as an NPC", "rival": " as a rival"}.get(
            self.sheet.kind, f" as {counted(self.sheet.minions, 'minion')}"
        )
        return f"{self.name} joins the cast{role}"


class PlayerAssigned(Event, frozen=True):
    toon: Toon
    player: Text

    def evolve(self, s: State) -> None:
        s.player = put(s.player, self.toon, self.player)


class Renamed(Event, frozen=True):
    who: Subject
    old: Name
    new: Name
    says = "{old} is now called {new}"
    is_play = False

    def evolve(self, s: State) -> None:
        s.names = put(s.names, self.who, self.new)


class Retired(Event, frozen=True):
    who: Character
    says = "{who} retires from the show"
    is_play = False

    def evolve(self, s: State) -> None:
        s.retired = put(s.retired, self.who, s.entry)


class Unretired(Event, frozen=True):
    who: Character
    says = "{who} comes out of retirement"
    is_play = False

    def evolve(self, s: State) -> None:
        s.retired = drop(s.retired, self.who)


class NpcTakenOut(Event, frozen=True):
    who: Npc
    count: int
    left: int

    def evolve(self, s: State) -> None:
        s.taken_out = add(s.taken_out, self.who, self.count)

    def tell(self, names: Names) -> str:
        if self.left:
            return f"{names[self.who]} loses {self.count}, with {self.left} left"
        return f"That is the last of {names[self.who]} for this short"


class NewToon(Command, frozen=True, kw_only=True):
    """What a finished sheet and a guided creation have in common."""

    player: Name | None = None
    shtick: Text | None = None
    want: Text | None = None
    type: Name | None = None
    look: Text | None = None
    stat: tuple[Stat, ...] = ()
    armor: Score = 0
    bonus_gag: Score = 0
    needs_session = False
    words_are_news = False  # the toon was introduced in its place

    @property
    def outlasts_its_words(self) -> bool:
        return True

    def join_cast(self, s: State, name: str, scores: dict[str, int], xp: int) -> Outcome:
        require_free_name(s, name)
        toon, bonuses = new_id(s), Bonuses(resistance=self.armor, gag=self.bonus_gag)
        yield CharacterAdded(toon, name, Sheet("toon", scores, self.type, self.look, 1, bonuses))
        if self.player:
            yield PlayerAssigned(toon, self.player)
        if self.shtick:
            yield ShtickChosen(toon, self.shtick)
        if self.want:
            yield WantChosen(toon, self.want)
        if xp:
            yield XpBroughtIn(toon, xp)
        if s.stage == "playing":
            yield Cautioned("The pools are dealt. If a new player has come, record it: `arrive`.")


class AddToon(NewToon, frozen=True):
    name: NewCastName
    might: Score
    willpower: Score
    xp: Amount = 0

    def decide(self, s: State) -> Outcome:
        scores = characteristics(self.might, self.willpower, self.stat)
        yield from self.join_cast(s, self.name, scores, self.xp)


class AddNpc(Command, frozen=True):
    name: NewCastName
    one_shot: bool = False
    rival: bool = False
    minions: Positive | None = None
    might: Score | None = None
    willpower: Score | None = None
    stat: tuple[Stat, ...] = ()
    armor: Score = 0
    bonus_elasticity: Signed = 0
    look: Text | None = None
    needs_session = False

    def decide(self, s: State) -> Outcome:
        require_free_name(s, self.name)
        if self.rival and self.minions:
            raise Refused("Cast", "an NPC is a rival or a minion pool, not both", "Keep one.")
        sheet = Sheet(
            "minions" if self.minions else "rival" if self.rival else "npc",
            characteristics(self.might, self.willpower, self.stat),
            look=self.look,
            bonuses=Bonuses(self.bonus_elasticity, resistance=self.armor),
            one_shot=self.one_shot,
            minions=self.minions or 0,
        )
        yield CharacterAdded(new_id(s), self.name, sheet)


class TakeOutNpc(Command, frozen=True):
    npc: Npc
    count: Positive = 1

    def decide(self, s: State) -> Outcome:
        sheet, name = s.sheets[self.npc], s.name(self.npc)
        if not sheet.minions and not sheet.one_shot:
            cause = f"{name} is neither a one-shot NPC nor a minion pool"
            raise Refused("NPCs", cause, "Use `hit`, or `retire` to write them out for good.")
        if self.count > (left := members_left(s, self.npc)):
            if not left and s.taken_out.get(self.npc, 0) < sheet.minions:
                raise Refused("NPCs", f"{name} is Wiped Out, with none left", "A cut ends that.")
            raise Refused("NPCs", f"{name} has {left} left", "They are back after `session end`.")
        yield NpcTakenOut(self.npc, self.count, left - self.count)
        if sheet.minions and sheet.max_elasticity and self.count == left:
            yield WipedOut(self.npc)


class Rename(Command, frozen=True):
    who: Subject
    name: NewCastName
    needs_session = False
    takes_retired = True

    def refers_to(self, s: State) -> bool:
        """To go back from a secret name is no change for the players."""
        return s.names.get(self.who) == self.name

    def decide(self, s: State) -> Outcome:
        require_free_name(s, self.name, keeper=self.who)
        yield Renamed(self.who, s.name(self.who), self.name)


class Retire(Command, frozen=True):
    who: Character
    needs_session = False
    takes_retired = True

    def decide(self, s: State) -> Outcome:
        if self.who in s.retired:
            raise Refused("Cast", f"{s.name(self.who)} has retired", entry=s.retired[self.who])
        yield Retired(self.who)


class Unretire(Retire, frozen=True):
    def decide(self, s: State) -> Outcome:
        if self.who not in s.retired:
            raise Refused("Cast", f"{s.name(self.who)} has not retired")
        yield Unretired(self.who)

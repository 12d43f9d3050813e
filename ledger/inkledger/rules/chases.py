"""The Cartoon Chase: one Lead Track, six rounds at most, and traps from either side."""

from typing import Annotated, Literal

from inkledger.core.decider import Cautioned, Command, Event, Limit, Names, Outcome
from inkledger.core.fields import Anyone, Between, Characters, Everyone, Signed
from inkledger.core.lifetimes import State
from inkledger.core.readings import targets
from inkledger.core.records import Chase, Side, clamp, drop, held, listed, pair, put, signed
from inkledger.errors import Refused
from inkledger.rules.harm import gain_strain
from inkledger.rules.scenes import cut, next_round, require_session
from inkledger.rules.vehicles import occupants, usable

CAUGHT, ESCAPED, ROUNDS, EXHAUSTION, TRAP_SHIFT = -3, 4, 6, 3, 2
POSITIONS = {
    -3: "Caught",
    -2: "Engaged",
    -1: "Right behind",
    0: "Close",
    1: "Gaining ground",
    2: "Pulling away",
    3: "Almost gone",
    4: "Escaped",
}
Winner = Literal["quarry", "pursuer", "tie"]
TrapRoll = Literal["success", "failure", "breakthrough", "calamity"]
Approach = Literal["pursuit", "trap", "bit", "weapon", "hammerspace"]
Ending = Literal["escaped", "caught", "exhausted", "aborted"]

_TOWARD = {"quarry": 1, "pursuer": -1, "tie": 0}
_OTHER: dict[str, Side] = {"quarry": "pursuer", "pursuer": "quarry"}


class ChaseStarted(Event, frozen=True):
    chase: Chase
    lead: int

    def evolve(self, s: State) -> None:
        s.chase, s.lead, s.chase_round = self.chase, self.lead, 0

    def tell(self, names: Names) -> str:
        pursuers = [names[who] for who in self.chase.pursuers]
        verb = "gives" if len(pursuers) == 1 else "give"
        return f"{listed(pursuers)} {verb} chase to {names[self.chase.quarry]}"

    def cast(self) -> tuple[str, ...]:
        return (self.chase.quarry, *self.chase.pursuers, *self.chase.passengers)


class ApproachDeclared(Event, frozen=True):
    who: Anyone
    approach: Approach
    says = "{who} declares an approach: {approach}"

    def evolve(self, s: State) -> None:
        s.approach = put(s.approach, self.who, self.approach)


class MovementRolled(Event, frozen=True):
    winner: Winner
    breakthrough: bool = False
    calamities: tuple[Side, ...] = ()

    def tell(self, names: Names) -> str:
        won = (
            f"The {self.winner.title()} wins the round" + " with a Breakthrough" * self.breakthrough
        )
        mishaps = "".join(f", and the {side.title()} has a Calamity" for side in self.calamities)
        return ("The round is a tie" if self.winner == "tie" else won) + mishaps


class TrapSet(Event, frozen=True):
    side: Side
    roll: TrapRoll

    def evolve(self, s: State) -> None:
        key = pair("", _OTHER[self.side])
        if self.roll == "breakthrough" or (self.roll == "success" and key not in s.traps):
            s.traps = put(s.traps, key, "Severe" if self.roll == "breakthrough" else "Hard")

    def tell(self, names: Names) -> str:
        outcome = {
            "success": "sets a trap, Hard to dodge",
            "breakthrough": "sets a trap, Severe to dodge",
            "failure": "fumbles a trap",
            "calamity": "is caught in its own trap",
        }
        return f"The {self.side.title()} {outcome[self.roll]}"


class TrapTested(Event, frozen=True):
    side: Side
    dodged: bool

    def evolve(self, s: State) -> None:
        s.traps = drop(s.traps, pair("", self.side))
        if not self.dodged:
            s.sprung = (*s.sprung, self.side)

    def tell(self, names: Names) -> str:
        return f"The {self.side.title()} {'dodges' if self.dodged else 'runs into'} the trap"


class LeadShifted(Event, frozen=True):
    by: int

    def evolve(self, s: State) -> None:
        s.lead = clamp((s.lead or 0) + self.by, CAUGHT, ESCAPED)

    def tell(self, names: Names) -> str:
        return f"The GM shifts the Lead Track {signed(self.by)}"


class ChaseRoundResolved(LeadShifted, frozen=True):
    def evolve(self, s: State) -> None:
        super().evolve(s)
        s.chase_round, s.sprung = (s.chase_round or 0) + 1, ()

    def tell(self, names: Names) -> str:
        return ""


class ChaseEnded(Event, frozen=True):
    who: Anyone
    ending: Ending

    def evolve(self, s: State) -> None:
        s.chase = s.lead = s.chase_round = None
        s.traps, s.sprung, s.approach = {}, (), {}
        s.called_off = self.ending == "aborted"
        if not s.called_off:
            s.last_chase = self.ending

    def tell(self, names: Names) -> str:
        endings = {
            "escaped": "{who} escapes",
            "caught": "{who} is caught",
            "exhausted": "The chase runs out of breath",
            "aborted": "The GM calls off the chase",
        }
        return self.fill(endings[self.ending], names)


def _running(s: State) -> Chase:
    if s.chase is None:
        raise Refused("Chases", "none is running", "Begin one with `chase start`.")
    return s.chase


def _no_trap_due(s: State) -> None:
    _running(s)
    if due := list(held(s.traps, "")):
        cause = f"the {due[0].title()} must test a trap first"
        raise Refused("Traps", cause, "Record how that goes with `chase dodge`.")


def _movement(winner: Winner, breakthrough: bool, calamity: tuple[Side, ...]) -> tuple[Event, int]:
    sides = tuple(dict.fromkeys(calamity))
    shift = _TOWARD[winner] * (2 if breakthrough else 1) - sum(_TOWARD[side] for side in sides)
    return MovementRolled(winner, breakthrough, sides), shift


def _resolve(s: State, shift: int) -> Outcome:
    yield ChaseRoundResolved(shift)
    yield from _ending(s)
    if s.round:  # still the same scene
        yield from next_round(s)


def _ending(s: State) -> Outcome:
    chase = _running(s)
    if s.lead == CAUGHT:
        yield ChaseEnded(chase.quarry, "caught")
    elif s.lead == ESCAPED:
        yield ChaseEnded(chase.quarry, "escaped")
        yield from cut(s, off_set=s.off_set)
    elif s.chase_round == ROUNDS:
        yield ChaseEnded(chase.quarry, "exhausted")
        was_rattled = s.rattled
        runners = (chase.quarry, *chase.pursuers, *chase.passengers)
        people = (who for r in runners for who in (occupants(s, r) if r in s.vehicles else [r]))
        for who in dict.fromkeys(people):
            yield from gain_strain(s, who, EXHAUSTION)
        if s.rattled != was_rattled:
            yield Cautioned("The cut ends Rattled at once, but the Strain stays.")
        yield from cut(s, off_set=s.off_set)


class StartChase(Command, frozen=True):
    quarry: Anyone
    pursuers: tuple[Everyone, ...]
    lead: Annotated[int, Between(CAUGHT + 1, ESCAPED - 1, "Chases")] = 0
    passenger: tuple[Characters, ...] = ()
    needs_session = False

    def decide(self, s: State) -> Outcome:
        require_session(s)
        if s.chase:
            raise Refused("Chases", "one is running", "Finish it, or use `chase abort`.")
        pursuers = tuple(targets(s, *self.pursuers))
        if not pursuers or self.quarry in pursuers:
            raise Refused("Chases", "the Quarry needs someone else as Pursuer", "Name one.")
        for runner in (self.quarry, *pursuers):
            if runner in s.vehicles:
                yield from usable(s, runner)
        passengers = tuple(targets(s, *self.passenger))
        yield ChaseStarted(Chase(self.quarry, pursuers, passengers), self.lead)
        if not s.round:
            yield from next_round(s)


class InChase(Command, frozen=True):
    def refers_to(self, s: State) -> object:
        return s.chase


class DeclareApproach(InChase, frozen=True):
    who: Anyone
    approach: Approach

    def decide(self, s: State) -> Outcome:
        chase = _running(s)
        runners = (chase.quarry, *chase.pursuers, *chase.passengers)
        if self.who not in runners and s.aboard.get(self.who) not in runners:
            yield Limit("Chases", f"{s.name(self.who)} is not in the chase", "Name a runner.")
        yield ApproachDeclared(self.who, self.approach)


class ForASide(InChase, frozen=True):
    def builds_on(self, s: State) -> str:
        """A runner's name may have been typed for the side."""
        return s.chase.quarry if s.chase else ""


class ResolveChaseRound(ForASide, frozen=True):
    winner: Winner
    breakthrough: bool = False
    calamity: tuple[Side, ...] = ()

    def decide(self, s: State) -> Outcome:
        _no_trap_due(s)
        event, shift = _movement(self.winner, self.breakthrough, self.calamity)
        yield event
        yield from _resolve(s, shift)


class SetTrap(ForASide, frozen=True):
    """`winner` is for a round in which someone also contests the movement."""

    side: Side
    roll: TrapRoll
    second_side: Side | None = None
    second_roll: TrapRoll | None = None
    winner: Winner | None = None
    breakthrough: bool = False
    calamity: tuple[Side, ...] = ()

    def decide(self, s: State) -> Outcome:
        _no_trap_due(s)
        traps = [TrapSet(self.side, self.roll)]
        if self.second_side and self.second_roll:
            traps.append(TrapSet(self.second_side, self.second_roll))
        elif self.second_side or self.second_roll:
            raise Refused("Traps", "a second trap needs its side and its roll", "Type both.")
        yield from traps
        shift = -sum(_TOWARD[t.side] * TRAP_SHIFT for t in traps if t.roll == "calamity")
        if self.winner:
            event, moved = _movement(self.winner, self.breakthrough, self.calamity)
            yield event
            shift += moved
        elif self.breakthrough or self.calamity:
            raise Refused("Traps", "those options describe a movement check", "Add --winner.")
        yield from _resolve(s, shift)


class DodgeTrap(InChase, frozen=True):
    outcome: Literal["pass", "fail"]
    side: Side | None = None

    def decide(self, s: State) -> Outcome:
        _running(s)
        due = [side for side in _OTHER.values() if pair("", side) in s.traps]
        if not due or (self.side and self.side not in due):
            whom = f" for the {self.side.title()}" if self.side else ""
            raise Refused("Traps", f"none is waiting{whom}", "One comes from `chase trap`.")
        if len(due) > 1 and not self.side:
            raise Refused("Traps", "both sides face one", "Say who is dodging with --side.")
        yield TrapTested(self.side or due[0], self.outcome == "pass")
        if s.sprung and not s.traps:
            yield from _resolve(s, -sum(_TOWARD[side] * TRAP_SHIFT for side in s.sprung))


class ShiftLead(InChase, frozen=True):
    by: Signed

    def decide(self, s: State) -> Outcome:
        _running(s)
        if not self.by:
            raise Refused("Chases", "a shift of 0 moves nothing", "Type +1 or -1.")
        yield LeadShifted(self.by)
        yield from _ending(s)


class AbortChase(InChase, frozen=True):
    def decide(self, s: State) -> Outcome:
        yield ChaseEnded(_running(s).quarry, "aborted")

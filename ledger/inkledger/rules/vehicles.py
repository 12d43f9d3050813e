"""Vehicles: wrecked for a scene, or destroyed by the plot; either way someone gets the bill."""

from typing import Annotated

from msgspec.structs import replace

from inkledger.core.decider import Cautioned, Command, Event, Limit, Names, Outcome
from inkledger.core.fields import (
    Amount,
    Between,
    Character,
    Characters,
    Name,
    NewCastName,
    Payer,
    Positive,
    Ride,
    Score,
    Signed,
    SkillName,
)
from inkledger.core.lifetimes import State
from inkledger.core.names import require_free_name
from inkledger.core.readings import hull, targets
from inkledger.core.records import STUDIO, Vehicle, add, drop, listed, put
from inkledger.errors import Refused
from inkledger.rules.cast import new_id
from inkledger.rules.harm import gain_strain, tell_hit

_MOUNT_SKILLS = ("Coordination", "Charm")


class VehicleAdded(Event, frozen=True):
    vehicle: Ride
    name: Name
    stats: Vehicle
    says = "{name} joins the garage"
    is_play = False

    def evolve(self, s: State) -> None:
        s.names = put(s.names, self.vehicle, self.name)
        s.vehicles = put(s.vehicles, self.vehicle, self.stats)


class Boarded(Event, frozen=True):
    who: Character
    vehicle: Ride
    drives: bool = False

    def evolve(self, s: State) -> None:
        s.aboard = put(s.aboard, self.who, self.vehicle)
        if self.drives:
            s.driver = put(s.driver, self.vehicle, self.who)

    def tell(self, names: Names) -> str:
        verb = "takes the controls of" if self.drives else "boards"
        return f"{names[self.who]} {verb} {names[self.vehicle]}"


class Alighted(Event, frozen=True):
    who: Character
    vehicle: Ride
    says = "{who} leaves {vehicle}"

    def evolve(self, s: State) -> None:
        s.aboard = drop(s.aboard, self.who)


class ThrownClear(Alighted, frozen=True):
    says = "{who} is thrown clear"


class HullDamaged(Event, frozen=True):
    vehicle: Ride
    dealt: int
    net: int

    def evolve(self, s: State) -> None:
        s.hull = put(s.hull, self.vehicle, max(0, hull(s, self.vehicle) - self.net))

    def tell(self, names: Names) -> str:
        return tell_hit(names[self.vehicle], self.dealt, self.net)


class VehicleWrecked(Event, frozen=True):
    vehicle: Ride
    says = "{vehicle} is wrecked"


class VehicleDestroyed(Event, frozen=True):
    vehicle: Ride
    says = "{vehicle} is destroyed for good"

    def evolve(self, s: State) -> None:
        s.destroyed = put(s.destroyed, self.vehicle, s.entry)


class SystemsStrained(Event, frozen=True):
    vehicle: Ride
    by: int
    says = "The system strain of {vehicle} moves by {by:+d}"

    def evolve(self, s: State) -> None:
        now = s.system_strain.get(self.vehicle, 0)
        s.system_strain = put(s.system_strain, self.vehicle, max(0, now + self.by))


class RepairBilled(Event, frozen=True):
    vehicle: Ride
    who: Payer
    cost: int | None = None

    def evolve(self, s: State) -> None:
        s.tab = add(s.tab, self.who, self.cost or 0)

    def tell(self, names: Names) -> str:
        books = "the studio's books" if self.who == STUDIO else f"the tab of {names[self.who]}"
        bill = "An unpriced bill" if self.cost is None else f"A bill of {self.cost:,}"
        return f"{bill} for {names[self.vehicle]} goes on {books}"


class TabPaid(Event, frozen=True):
    who: Payer
    amount: int
    says = "{who} pays {amount:,} off the tab"

    def evolve(self, s: State) -> None:
        s.tab = add(s.tab, self.who, -self.amount)


def occupants(s: State, vehicle: str) -> list[str]:
    return [who for who, ride in s.aboard.items() if ride == vehicle]


def usable(s: State, vehicle: str) -> Outcome:
    if vehicle in s.destroyed:
        cause = f"{s.name(vehicle)} was destroyed"
        raise Refused("Vehicles", cause, "Use another.", entry=s.destroyed[vehicle])
    if not hull(s, vehicle):
        yield Limit("Vehicles", f"{s.name(vehicle)} is wrecked", "It is whole next `scene`.")


def _dump(s: State, vehicle: str, strain: int) -> Outcome:
    riders = occupants(s, vehicle)
    for who in riders:
        yield ThrownClear(who, vehicle)
        if strain:
            yield from gain_strain(s, who, strain)
    if riders and not strain:
        who = listed([s.name(rider) for rider in riders])
        yield Cautioned(f"Being thrown usually costs Strain: `strain gain` for {who}.")


class AddVehicle(Command, frozen=True):
    name: NewCastName
    hull: Positive
    armor: Score = 0
    scale: Annotated[int, Between(0, 10, "Vehicles")] | None = None
    speed: Annotated[int, Between(0, 5, "Vehicles")] | None = None
    handling: Annotated[int, Between(-5, 5, "Vehicles")] | None = None
    crew: Amount | None = None
    passengers: Amount | None = None
    defense: Signed | None = None
    system: Amount | None = None
    control: SkillName = "Drive"
    mount: bool = False
    needs_session = False

    def decide(self, s: State) -> Outcome:
        require_free_name(s, self.name)
        stats = Vehicle(**{field: getattr(self, field) for field in Vehicle.__struct_fields__})
        skills = (self.control, *_MOUNT_SKILLS) if self.mount else (self.control,)
        yield VehicleAdded(
            new_id(s), self.name, replace(stats, control=tuple(dict.fromkeys(skills)))
        )


class Board(Command, frozen=True):
    vehicle: Ride
    riders: tuple[Characters, ...] = ()
    driver: Character | None = None

    def decide(self, s: State) -> Outcome:
        if not self.riders and not self.driver:
            raise Refused("Vehicles", "nobody is boarding", "Name a rider, or a --driver.")
        yield from usable(s, self.vehicle)
        for who in targets(s, *filter(None, (self.driver, *self.riders))):
            yield Boarded(who, self.vehicle, who == self.driver)
        stats = s.vehicles[self.vehicle]
        if stats.crew is not None and stats.passengers is not None:
            room = stats.crew + stats.passengers
            if len(occupants(s, self.vehicle)) > room:
                yield Limit("Vehicles", f"{s.name(self.vehicle)} seats {room}", "Board fewer.")


class Alight(Command, frozen=True):
    who: Character

    def decide(self, s: State) -> Outcome:
        if self.who not in s.aboard:
            raise Refused("Vehicles", f"{s.name(self.who)} is aboard none")
        yield Alighted(self.who, s.aboard[self.who])


class HitVehicle(Command, frozen=True):
    vehicle: Ride
    damage: Amount
    net: bool = False
    strain: Amount = 0

    def decide(self, s: State) -> Outcome:
        had = hull(s, self.vehicle)
        armor = 0 if self.net else s.vehicles[self.vehicle].armor
        yield HullDamaged(self.vehicle, self.damage, max(0, self.damage - armor))
        if had and not hull(s, self.vehicle):
            yield VehicleWrecked(self.vehicle)
            yield from _dump(s, self.vehicle, self.strain)


class DestroyVehicle(Command, frozen=True):
    vehicle: Ride
    strain: Amount = 0
    needs_session = False

    def decide(self, s: State) -> Outcome:
        if self.vehicle in s.destroyed:
            yield from usable(s, self.vehicle)
        yield VehicleDestroyed(self.vehicle)
        yield from _dump(s, self.vehicle, self.strain)


class StrainSystems(Command, frozen=True):
    vehicle: Ride
    by: Signed
    needs_session = False

    def decide(self, s: State) -> Outcome:
        yield SystemsStrained(self.vehicle, self.by)


class BillRepair(Command, frozen=True):
    vehicle: Ride
    cost: Amount | None = None
    to: Payer | None = None
    earnings: Amount | None = None
    needs_session = False

    def decide(self, s: State) -> Outcome:
        rule, payer = "Repair bills", self.to
        if self.cost is not None and self.earnings is not None and self.cost > self.earnings:
            driver = s.driver.get(self.vehicle, "")
            payer = payer or (driver if s.is_toon(driver) else None)
            if payer == STUDIO:
                cause = "a cost above a session's earnings goes on the toon's tab"
                yield Limit(rule, cause, "Name the driver with --to.")
        if payer is None:
            raise Refused(rule, "the GM must say who pays", "Name the studio or a toon with --to.")
        yield RepairBilled(self.vehicle, payer, self.cost)


class PayTab(Command, frozen=True):
    who: Payer
    amount: Positive
    needs_session = False
    takes_retired = True

    def decide(self, s: State) -> Outcome:
        if self.amount > (owed := s.tab.get(self.who, 0)):
            raise Refused("Repair bills", f"{s.name(self.who)} owes {owed:,}", "Pay that or less.")
        yield TabPaid(self.who, self.amount)

"""Writing one ship's log, which is the only thing that moves the ship and its two clocks."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Course, Delta, Place, Record, Ship, new_id, timeline
from starnav.model.change import merged
from starnav.model.places import current
from starnav.model.plan import Refuel
from starnav.model.ship import overwritten, restored
from starnav.model.timeline import unnoticed_hours, untold
from starnav.model.tracks import log_of
from starnav.model.voyage import How, Item, LogEntry, Payment, Resolution, Throw, Voyage
from starnav.model.words import counted
from starnav.routing.legs.refuelling import taking
from starnav.rules import Book, Resolver, Rules, book_of
from starnav.rules.dice import Roller
from starnav.rules.fuel import Source, Tank
from starnav.rules.traits import capital, drive_name
from starnav.voyage import fuel, limping, purse
from starnav.voyage.legs import hull_lost
from starnav.voyage.log import entries

MOST_MONEY = 1e15
REFUELLING = "Time to refuel"  # the name of a source's throw


def true_ship(campaign: Campaign, seen: Campaign, ship: Ship) -> Ship:
    """The campaign's own record of a ship on the map `seen`. A newcomer never takes a secret one's id."""
    if ship.id in seen.ships:
        return campaign.ships[ship.id]
    return replace(ship, id=new_id()) if campaign.get(ship.id) else ship


def _counted(entry: LogEntry) -> float:
    """The hours of an entry that are on the calendar so far."""
    return entry.outside_hours if entry.reckoned is None else entry.ship_hours


def hop_dice(campaign: Campaign, ship: Ship) -> tuple[Resolver, Resolution]:
    """The dice of a trip inside a system, before any is thrown."""
    rules = Rules(campaign.settings, ship)
    if not (hop := rules.book.extras.hop):
        raise StarnavError(f"{rules.book.title} has no in-system hops. Log the trip as an event.")
    resolver = Resolver(rules, Course(distance=0, space=hop.way))
    return resolver, resolver.start(hop.step)


class Logbook:
    """Edits gather on a working copy of the campaign. `change` gives them as one undoable step."""

    def __init__(self, campaign: Campaign, ship: Ship) -> None:
        """`ship` joins the campaign if it is not there yet."""
        self.campaign, self._ship = campaign, ship
        self._deltas: list[Delta] = []
        self._last_rules: Rules | None = None

    @property
    def ship(self) -> Ship:
        return self.campaign.ships.get(self._ship.id, self._ship)

    @property
    def book(self) -> Book:
        return book_of(self.campaign.settings)

    @property
    def rules(self) -> Rules:
        """For the ship as it is now. They keep what they work out, until the ship or the settings change."""
        rules, settings, ship = self._last_rules, self.campaign.settings, self.ship
        if not rules or rules.settings is not settings or rules.ship is not ship:
            rules = self._last_rules = Rules(settings, ship)
        return rules

    @property
    def voyage(self) -> Voyage | None:
        return self.campaign.voyage_of(self._ship)

    @property
    def under_way(self) -> Voyage | None:
        voyage = self.voyage
        return voyage if voyage and not voyage.over else None

    def change(self, label: str) -> Change:
        return merged(label, self._deltas)

    def put(self, *records: Record, delete: tuple[str, ...] = ()) -> None:
        if not records and not delete:
            return
        change = self.campaign.edit("", records, delete)
        self._deltas += change.deltas
        self.campaign = self.campaign.applied(change)

    def note(self, name: str, hours: float = 0.0, **fields: Any) -> LogEntry:
        """An event where the ship stands."""
        place = self.ship.place and current(self.campaign, self.ship.place)
        return self.write(
            LogEntry(id=new_id(), name=name, end=place, outside_hours=hours, ship_hours=hours, **fields)
        )

    def repair(self, hull: int, engine: int, hours: float = 0.0, *, drive: bool = False) -> None:
        """Mend up to that many points, and with `drive`, a drive that was given up for dead."""
        ship, settings = self.ship, self.campaign.settings
        hull, engine = min(hull, max(ship.full_hull - ship.hull, 0)), min(engine, ship.engine_damage)
        revived = drive and limping.is_limping(settings, ship)
        if revived:
            self.put(limping.with_limp(settings, ship, limping=False))
        if hull or engine or revived:
            name = f"{capital(drive_name(self.book))} restored" if revived else "Repairs"
            was = overwritten(ship, self.ship)
            self.note(name, hours, hull_damage=-hull, engine_damage=-engine, overwrote=was)

    def hop(self, whither: str, roller: Roller) -> None:
        """A trip inside a system."""
        resolver, dice = hop_dice(self.campaign, self.ship)
        space = resolver.course.space
        if reason := limping.last_resort_barred(self.campaign.settings, self.ship, space):
            raise StarnavError(f"{capital(reason)}. Log its trip as an event with its time.")
        dice = resolver.finish(dice, roller)
        self.note(
            whither,
            dice.tally.delay,
            kind="hop",
            space=space,
            throws=dice.throws,
            events=dice.events,
            hull_damage=hull_lost(resolver.rules, dice.tally),
            engine_damage=dice.tally.engine,
        )

    def pay(self, name: str, amount: float) -> None:
        """Income, or below zero, spending."""
        if not 0 < abs(amount) <= MOST_MONEY:
            raise StarnavError(f"Give a sum above 0, and up to {MOST_MONEY:,.0f}.")
        item: Item = "income" if amount > 0 else "spending"
        self.note(name or purse.ITEMS[item], payments=(Payment(item=item, amount=amount),))

    @property
    def tank(self) -> Tank | None:
        return self.rules.tank

    @property
    def sources(self) -> tuple[Source, ...]:
        """Those that the ship can refuel from, where it is."""
        return fuel.sources_at(self.campaign, self.tank, self.ship.place)

    def refuel(self, source: str, amount: int, roller: Roller) -> None:
        """From the source with that key, at the book's price and in its time."""
        found = next((each for each in self.sources if each.key == source), None)
        if not found:
            raise StarnavError("The ship cannot take on that fuel where it is.")
        self._room_for(amount)
        throw = roller.throw(found.dice, REFUELLING) if found.dice else None
        self._call(fuel.Call(source=found, amount=amount), throw)

    def receive_fuel(self, amount: int, cost: float, hours: float, *, unrefined: bool) -> None:
        """Fuel that the book does not provide for, such as a rescuer's."""
        tank = self._room_for(amount)
        refuel = Refuel(source="", amount=amount, hours=hours, cost=cost)
        self._take_on(refuel, fuel.filled(tank, amount, unrefined=unrefined), "Refuelling", hours)

    def _room_for(self, amount: int) -> Tank:
        if not (tank := self.tank):
            raise StarnavError(f"{self.book.title} has no fuel.")
        if not 1 <= amount <= (room := tank.size - tank.aboard):
            raise StarnavError(
                f"The tank has room for {counted(room, tank.unit)}." if room else "The tank is full."
            )
        return tank

    def _call(self, call: fuel.Call, throw: tuple[int, How] | None) -> None:
        """`throw` is that of the source's dice, if it has any."""
        source, tank = call.source, self.tank
        if not source or not tank:
            self.note("In port", call.port_hours, planned_hours=call.port_hours)
            return
        total, how = throw or (0, "rolled")
        thrown = Throw(reason=REFUELLING, who="pilot", dice=str(source.dice), value=total, how=how)
        refuel = taking(source, call.amount)
        self._take_on(
            refuel,
            fuel.filled(tank, call.amount, unrefined=source.unrefined),
            "In port and refuelling" if call.port_hours else "Refuelling",
            call.port_hours + tank.hours(source.key, call.amount, total),
            planned_hours=call.port_hours + refuel.hours,
            throws=(thrown,) if source.dice else (),
        )

    def _take_on(self, refuel: Refuel, filled: Ship, name: str, hours: float, **fields: Any) -> None:
        was = overwritten(self.ship, filled)
        self.put(filled)
        left = self.tank.aboard if self.tank else None
        payments = purse.paid("fuel", refuel.cost)
        self.note(name, hours, refuel=refuel, fuel_left=left, payments=payments, overwrote=was, **fields)

    def write(self, entry: LogEntry) -> LogEntry:
        """Date a new entry, and do what it says to the ship and the clocks."""
        log, now, ship = entries(self.campaign), self.clock, self.ship
        if voyage := self.under_way:
            entry = replace(entry, voyage=voyage.id, leg=voyage.at, daily_cost=self.rules.daily_cost)
        entry = replace(
            entry,
            number=log[-1].number + 1 if log else 1,
            ship=ship.id,
            ship_name=ship.name,
            secret=entry.secret or ship.secret,
            began=now + unnoticed_hours(self.campaign, ship.id),
            reckoned=now,
        )
        self._harm(entry.hull_damage, entry.engine_damage)
        return self._enter(entry, entry.ship_hours, entry.ship_hours)

    def rewrite(self, entry: LogEntry) -> LogEntry:
        """Give an entry other times or another end."""
        old = self.campaign.log[entry.id]
        entry = replace(entry, reckoned=old.began if old.reckoned is None else old.reckoned)
        entry = self._enter(entry, entry.ship_hours - _counted(old), entry.ship_hours - old.ship_hours)
        self._follow_on(entry, old.spot)
        return entry

    def _follow_on(self, entry: LogEntry, spot: Place | None) -> None:
        """What was logged at the `spot` stays there. Anything else follows the leg's end."""
        since = [later for later in log_of(self.campaign, entry.ship) if later.number > entry.number]
        if all(later.end == spot for later in since):
            return
        for later in since:
            reckoned = None if entry.reckoned is None else entry.reckoned + entry.ship_hours
            entry = replace(later, began=entry.ended, reckoned=reckoned, end=entry.end)
            self.put(entry)

    def erase(self, entry: LogEntry) -> None:
        """Take back the latest entry, with its time, its damage, its fuel and its money."""
        self._harm(-entry.hull_damage, -entry.engine_damage)
        self._pass(-_counted(entry))
        ship = restored(self.ship, entry.overwrote)
        self.put(replace(ship, crew_hours=ship.crew_hours - entry.ship_hours), delete=(entry.id,))

    def tell_crew(self) -> None:
        """The crew learns the true date and where they are, and the calendar leaps to that date."""
        hours = unnoticed_hours(self.campaign, self.ship.id)
        self._pass(hours, leap=True)
        self.put(*(replace(entry, reckoned=None) for entry in untold(self.campaign, self.ship.id)))

    @property
    def clock(self) -> float:
        """The calendar hour that this ship has reached."""
        return timeline.departure(self.campaign, self.ship)[1]

    @property
    def true_hour(self) -> float:
        """The same, with any time that has slipped by unnoticed."""
        return self.clock + unnoticed_hours(self.campaign, self.ship.id)

    def _pass(self, hours: float, *, leap: bool = False) -> None:
        """Move this ship's clock, and the calendar if it follows. `leap`: even back past other crews."""
        before, settings = self.clock, self.campaign.settings
        after = before + hours
        if voyage := self.under_way:
            self.put(replace(voyage, clock=after))
        if not timeline.carries_crew(self.ship):
            if after > settings.now:
                self.put(replace(self.ship, crew=False))  # or to reveal a secret ship would show its future
            return
        if leap and hours < 0:
            now = after
        elif hours < 0 and before == settings.now:
            now = max([after, *self._other_crews_hours()])
        else:
            now = max(after, settings.now)
        self.put(replace(settings, now=now))

    def _other_crews_hours(self) -> Iterator[float]:
        """The hours up to today that other crews have lived through, which cannot be taken back."""
        campaign = self.campaign
        for ship in filter(timeline.carries_crew, campaign.ships.values()):
            if ship.id != self.ship.id:
                voyage = campaign.voyage_of(ship)
                hours = timeline.logged_until(campaign, ship), voyage.began if voyage else None
                yield from (hour for hour in hours if hour is not None and hour <= campaign.settings.now)

    def _harm(self, hull: int, engine: int) -> None:
        ship = self.ship
        self.put(
            replace(ship, hull=max(ship.hull - hull, 0), engine_damage=max(ship.engine_damage + engine, 0))
        )

    def _enter(self, entry: LogEntry, hours: float, aboard: float) -> LogEntry:
        ship = self.ship
        self.put(entry, replace(ship, place=entry.end or ship.place, crew_hours=ship.crew_hours + aboard))
        self._pass(hours)
        if not entry.end or entry.end.star or not timeline.carries_crew(ship):
            self.tell_crew()
        return self.campaign.log[entry.id]

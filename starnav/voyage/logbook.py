"""Writing one ship's log, which is the only thing that moves the ship and its two clocks."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Course, Delta, Record, Ship, new_id, timeline
from starnav.model.change import merged
from starnav.model.places import current
from starnav.model.ship import overwritten, restored
from starnav.model.timeline import unnoticed_hours, untold
from starnav.model.voyage import LogEntry, Resolution, Voyage
from starnav.rules import Book, Resolver, Rules, book_of
from starnav.rules.dice import Roller
from starnav.voyage import provisions
from starnav.voyage.legs import hull_lost
from starnav.voyage.log import entries, sentence_case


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

    @property
    def ship(self) -> Ship:
        return self.campaign.ships.get(self._ship.id, self._ship)

    @property
    def book(self) -> Book:
        return book_of(self.campaign.settings)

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
        change = self.campaign.edit("", records, delete)
        self._deltas += change.deltas
        self.campaign = self.campaign.applied(change)

    def note(self, name: str, hours: float = 0.0, **fields: Any) -> None:
        """An event where the ship stands."""
        place = self.ship.place and current(self.campaign, self.ship.place)
        self.write(
            LogEntry(id=new_id(), name=name, end=place, outside_hours=hours, ship_hours=hours, **fields)
        )

    def repair(self, hull: int, engine: int, hours: float = 0.0, *, drive: bool = False) -> None:
        """Mend up to that many points, and with `drive`, a drive that was given up for dead."""
        ship, settings = self.ship, self.campaign.settings
        hull, engine = min(hull, max(ship.full_hull - ship.hull, 0)), min(engine, ship.engine_damage)
        revived = drive and provisions.is_limping(settings, ship)
        if revived:
            self.put(provisions.with_limp(settings, ship, limping=False))
        if hull or engine or revived:
            name = f"{sentence_case(provisions.drive_name(self.book))} restored" if revived else "Repairs"
            was = overwritten(ship, self.ship)
            self.note(name, hours, hull_damage=-hull, engine_damage=-engine, overwrote=was)

    def hop(self, whither: str, roller: Roller) -> None:
        """A trip inside a system."""
        resolver, dice = hop_dice(self.campaign, self.ship)
        space = resolver.course.space
        if reason := provisions.last_resort_barred(self.campaign.settings, self.ship, space):
            raise StarnavError(f"{sentence_case(reason)}. Log its trip as an event with its time.")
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

    def write(self, entry: LogEntry) -> LogEntry:
        """Date a new entry, and do what it says to the ship and the clocks."""
        log, now, ship = entries(self.campaign), self.clock, self.ship
        if voyage := self.under_way:
            entry = replace(entry, voyage=voyage.id, leg=voyage.at)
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
        return self._enter(entry, entry.ship_hours - _counted(old), entry.ship_hours - old.ship_hours)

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

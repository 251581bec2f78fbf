"""The crew's copy of the log."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from starnav.model.campaign import Campaign
from starnav.model.chart import Place
from starnav.model.index import index_by
from starnav.model.secrecy.marks import public
from starnav.model.secrecy.ships import entries_astray, future_entries
from starnav.model.secrecy.sieve import Ids, Sieve, patched
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.model.ship import Ship
from starnav.model.table import Derived, Table
from starnav.model.tracks import logged_ships
from starnav.model.voyage import LogEntry

_PLACES = ("start", "goal", "spot", "end")
# Every book has these two results. They read alike, since a leg with no check would show up a secret lane.
_UNEVENTFUL = ("no_roll", "on_time")


def _mentions(entry: LogEntry) -> Iterator[str]:
    yield from entry.hazards
    yield from (place.star for name in _PLACES if (place := getattr(entry, name)) and place.star)


def _crew_place(place: Place, unknown: Ids) -> Place:
    """It has no name, since it is named afresh from the crew's chart."""
    return replace(place, name="", star=None if place.star in unknown else place.star)


def _crew_entry(entry: LogEntry, unknown: Ids) -> LogEntry | None:
    """The same things are left out of every entry, or a gap would show where a secret lies.

    That is why no check's dice are here: beside its band, they would give away the modifier.
    """
    if entry.secret or entry.ship in unknown or entry.id in unknown:
        return None
    if entry.reckoned is None:
        throws = tuple(throw for throw in entry.throws if throw.known != "never")
        events = tuple(event for event in entry.events if event.known != "never")
    else:
        throws, events = (), tuple(event for event in entry.events if event.known == "now")
        entry = replace(entry, began=entry.reckoned, outside_hours=entry.ship_hours)
    places: dict[str, Any] = {
        name: _crew_place(place, unknown) for name in _PLACES if (place := getattr(entry, name))
    }
    if entry.goal and entry.goal.star in unknown and entry.goal != entry.end:
        places["goal"] = None  # they never got there, so even its position is still a secret
    band = "on_time" if entry.band in _UNEVENTFUL else entry.band
    events = tuple(event for event in events if event.key not in _UNEVENTFUL)
    hazards = tuple(key for key in entry.hazards if key not in unknown)
    return public(replace(entry, throws=throws, events=events, band=band, hazards=hazards, **places))


def _without_bearings(log: Table[LogEntry], astray: Sequence[LogEntry]) -> Iterator[tuple[str, LogEntry]]:
    """The crew's entries from a diversion on. The last place that they know is where it struck."""
    for later, true in enumerate(astray):
        if entry := log.get(true.id):
            if later:
                entry = replace(entry, start=None, goal=None, spot=None, end=None, hazards=())
            elif true.end != true.goal:
                entry = replace(entry, end=None)
            yield entry.id, entry


def _concerning(log: Table[LogEntry], ids: Ids) -> Iterator[LogEntry]:
    return (entry for entry in log.values() if not ids.isdisjoint((entry.id, entry.ship, *_mentions(entry))))


def _add_mentions(ids: Ids, edits: Mapping[str, LogEntry | None]) -> Ids:
    return ids.union(key for entry in edits.values() if entry for key in _mentions(entry))


def _renumber(log: Table[LogEntry]) -> Table[LogEntry]:
    """So that no gap shows."""
    numbered = enumerate(sorted(log.values(), key=attrgetter("number", "id")), 1)
    return patched(log, ((e.id, replace(e, number=n)) for n, e in numbered if e.number != n))


_crew_log = Sieve(_crew_entry, _concerning)
_mentioned: Derived[LogEntry, Ids] = Derived(lambda log: _add_mentions(Ids(), log), _add_mentions)
_refuellings = index_by(
    lambda entry: (entry.end.star,) if entry.refuel and entry.end and entry.end.star else ()
)
_renumbered = Derived(_renumber)


def known_log(campaign: Campaign, chart: Campaign) -> Table[LogEntry]:
    """`chart` has the crew's stars and hazards."""
    mentioned = _mentioned(campaign.log)
    unknown = Ids(key for key in mentioned if key not in chart.stars and key not in chart.hazards)
    unknown = unknown.union(ship.id for ship in campaign.ships.values() if ship.secret)
    ships = [ship for ship in campaign.ships.values() if not ship.secret]
    # A deleted ship leaves its log behind, and that may have been rolled ahead.
    ships += [Ship(id=key, crew=False) for key in logged_ships(campaign) if key not in campaign.ships]
    unknown = unknown.union(entry.id for ship in ships for entry in future_entries(campaign, ship))
    # That another ship found fuel at a star is more than the crew has of one that is not surveyed.
    unsurveyed = unsurveyed_ids(chart.stars)
    unknown = unknown.union(
        *(ids for star, ids in _refuellings(campaign.log).ids.items() if star in unsurveyed)
    )
    log = _crew_log(campaign.log, unknown)
    for ship in ships:
        log = patched(log, _without_bearings(log, entries_astray(campaign, ship)))
    return _renumbered(log)

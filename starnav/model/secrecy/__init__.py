"""The players' view: the only campaign that a player's screen, route or handout is given."""

import dataclasses

from msgspec.structs import replace

from starnav.model.battle import crew_battles
from starnav.model.campaign import TABLES, Campaign
from starnav.model.chart import Backdrop, Hazard, Label, Lane, Sector, Star, Territory
from starnav.model.entries import Entry
from starnav.model.events import CalendarEvent
from starnav.model.places import current
from starnav.model.references import Kind, PointsTo, targets, unlinked
from starnav.model.secrecy.dead_links import without_dead_links
from starnav.model.secrecy.hearsay import without_hearsay
from starnav.model.secrecy.hiding import known_stars, known_tables
from starnav.model.secrecy.log import known_log
from starnav.model.secrecy.marks import field_marks, public
from starnav.model.secrecy.ships import ship_today
from starnav.model.secrecy.sieve import patched
from starnav.model.secrecy.unsurveyed import known_entries
from starnav.model.ship import Ship
from starnav.model.table import Table
from starnav.model.timeline import map_as_of

__all__ = ["field_marks", "known_ship", "player_view"]

# The kinds that the crew sees, but for secrets and what hangs on one. The log and battles have rules of
# their own, and any other kind is left out whole.
SHOWN: tuple[Kind, ...] = (Star, Lane, Hazard, Territory, Label, Backdrop, Sector, Ship, CalendarEvent, Entry)


def known_ship(chart: Campaign, ship: Ship) -> Ship:
    """The ship as it is on the crew's chart, where a star that they do not know is only a point."""
    return replace(public(ship), place=ship.place and current(chart, ship.place))


def _known_event(chart: Campaign, event: CalendarEvent) -> CalendarEvent:
    """Even the position of a star that the crew does not know is a secret."""
    place = event.place
    if place and place.star and place.star not in chart.stars:
        place = None
    return replace(event, place=place and current(chart, place))


def player_view(campaign: Campaign) -> Campaign:
    """What the crew knows today. Of the future, that is only the public events."""
    today = map_as_of(campaign, campaign.settings.now)
    entries = without_hearsay(today.entries, known_stars(today.stars))
    known = known_tables({**today.tables(), Entry: entries}, SHOWN)
    known[Entry] = known_entries(known[Entry], known[Star])
    settings = public(campaign.settings)
    unknown = [key for key in targets(settings, PointsTo) if not any(key in each for each in known.values())]
    chart = type(campaign)(
        settings=unlinked(settings, unknown),
        battles=Table({key: public(battle) for key, battle in crew_battles(campaign.battles).items()}),
        **{TABLES[kind]: table for kind, table in known.items()},
    )
    ships = ((key, known_ship(chart, ship_today(campaign, campaign.ships[key]))) for key in chart.ships)
    events = ((key, _known_event(chart, event)) for key, event in chart.events.items())
    view = dataclasses.replace(
        chart,
        ships=patched(chart.ships, ships),
        events=patched(chart.events, events),
        log=known_log(campaign, chart),
    )
    return without_dead_links(view)

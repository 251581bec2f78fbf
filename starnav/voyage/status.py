"""Where a ship stands today, and what has fallen due, in words."""

from starnav.model import CalendarEvent, Campaign, Ship, timeline
from starnav.model.calendar import moment_text
from starnav.model.events import events_between
from starnav.model.places import address
from starnav.model.tracks import log_of, log_of_voyage, span
from starnav.model.voyage import LogEntry
from starnav.rules import Rules
from starnav.rules.traits import capital, has_engine_damage, limp_stat
from starnav.voyage import fuel, purse
from starnav.voyage.log import damage_text, place_name


def whereabouts(campaign: Campaign, ship: Ship) -> str:
    """ "at Aster", today."""
    place = timeline.position(campaign, ship, campaign.settings.now)
    if not place:
        log = log_of(campaign, ship.id)
        return "at an unknown position" if log and not log[-1].end else "not on the map"
    return f"at {place.name}" if place.star else f"in deep space ({address(campaign, place)})"


def hull_text(rules: Rules) -> str:
    """Empty in a book with no hull."""
    return f"Hull {rules.ship.hull} of {rules.ship.full_hull}" if rules.book.has_hull else ""


def condition(campaign: Campaign, ship: Ship) -> list[str]:
    """Its hull, its fuel, its purse and the like, as far as the book and the campaign have them."""
    rules = Rules(campaign.settings, ship)
    book, parts = rules.book, [hull_text(rules)]
    if has_engine_damage(book):
        parts.append(damage_text(0, ship.engine_damage))
    if (key := limp_stat(book)) and rules.stats[key]:
        parts.append(capital(rules.stats.brief(key) or book.stats[key].label))
    parts += [fuel.tank_text(rules.sound_tank), purse.balance_text(book, log_of(campaign, ship.id))]
    return [part for part in parts if part]


def stranded_text(campaign: Campaign, ship: Ship) -> str:
    """Empty unless it is."""
    if not fuel.is_stranded(campaign, ship):
        return ""
    return "Stranded: there is no fuel to be had here, and too little aboard to reach a star."


def own_date(campaign: Campaign, ship: Ship) -> str:
    """Empty unless the ship has been rolled past today, or has a voyage that is not yet rolled up to it."""
    settings, voyage = campaign.settings, campaign.voyage_of(ship)
    if voyage and not voyage.over:
        hour = timeline.departure(campaign, ship)[1]
        if hour < settings.now:
            return f"Rolled only up to {moment_text(settings, hour)}."
    logged = timeline.logged_until(campaign, ship)
    if timeline.carries_crew(ship) or logged is None or logged <= settings.now:
        return ""
    return f"Rolled ahead to {moment_text(settings, logged)}. Today it is {whereabouts(campaign, ship)}."


def event_text(campaign: Campaign, event: CalendarEvent) -> str:
    """ "The coronation at Aster, 30 Mar 3200"."""
    where = f" at {place_name(campaign, event.place)}" if event.place else ""
    text = f"{event.name or 'An event'}{where}, {moment_text(campaign.settings, event.at)}"
    return f"{text} (secret)" if event.secret else text


def _is_planned(entry: LogEntry) -> bool:
    """A leg, or the time in port that goes with one."""
    return entry.kind == "leg" or bool(entry.planned_hours)


def just_due(campaign: Campaign, ship: Ship) -> list[CalendarEvent]:
    """The events that have fallen due since a crew began its latest leg, or a call in port after it."""
    voyage = campaign.voyage_of(ship)
    if not voyage or not timeline.carries_crew(ship):
        return []
    planned = [entry for entry in log_of_voyage(campaign, voyage) if _is_planned(entry)]
    latest = [entry for entry in planned if entry.leg == planned[-1].leg]
    latest = [entry for entry in latest if entry.kind == "leg"] or latest
    since = span(latest[0])[0] if latest else voyage.began
    return events_between(campaign.events, since, min(voyage.clock, campaign.settings.now))

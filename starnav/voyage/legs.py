"""From a leg's dice to its log entry."""

from msgspec.structs import replace

from starnav.model import Campaign, Course, Leg, new_id
from starnav.model.places import title
from starnav.model.voyage import LogEntry, Resolution, Tally
from starnav.rules import Rules, book_of, resolve
from starnav.rules.dice import Roller
from starnav.rules.tally import hull_left
from starnav.voyage.telling import guarded

HALFWAY = 0.5


def hazard_names(campaign: Campaign, leg: Leg) -> str:
    """The regions that give a leg its penalty."""
    crossed = (campaign.hazards[key] for key in leg.hazards if key in campaign.hazards)
    book = book_of(campaign.settings)
    way = book.way_key(leg.space)
    counting = [hazard for hazard in crossed if hazard.penalty and way in book.hazard_ways(hazard)]
    counting.sort(key=lambda hazard: (hazard.penalty, hazard.secret, hazard.id))
    counting = counting if campaign.settings.stack_hazards else counting[:1]
    return " and ".join(
        title(campaign, hazard) + (" (secret)" if hazard.secret else "") for hazard in counting
    )


def covering(entry: LogEntry, share: float) -> LogEntry:
    """An interrupted leg's entry, for when that share of the leg has been flown."""
    tally, scale = entry.tally or Tally(), share / entry.share
    planned = entry.planned_hours * scale
    under_way = planned * tally.factor
    return replace(
        entry,
        share=share,
        distance=entry.distance * scale,
        planned_hours=planned,
        ship_hours=under_way + tally.delay,
        outside_hours=under_way * tally.slip + tally.delay + tally.jump,
    )


def hull_lost(rules: Rules, tally: Tally) -> int:
    return rules.ship.hull - hull_left(rules.ship.hull, tally.hull)


def leg_entry(rules: Rules, course: Course, resolution: Resolution) -> LogEntry:
    """For the whole leg, with no places and no date."""
    tally, resolution = resolution.tally, guarded(rules.book, course.space, resolution)
    entry = LogEntry(
        id=new_id(),
        kind="leg",
        space=rules.book.way_key(course.space),
        distance=course.distance,
        charted=course.charted,
        planned_hours=rules.planned_hours(course),
        band=resolution.band,
        fate=tally.fate,
        mishap=tally.mishap,
        hull_damage=hull_lost(rules, tally),
        engine_damage=tally.engine,
        throws=resolution.throws,
        events=resolution.events,
        tally=tally,
    )
    return covering(entry, 1.0)


def quick_roll(rules: Rules, course: Course, roller: Roller | None = None) -> LogEntry:
    """One leg with no map, as an entry that `log.told` can word. Nothing is stored."""
    resolution = resolve(rules, course, roller or Roller())
    entry = leg_entry(rules, course, resolution)
    cut_short = resolution.tally.interrupted and entry.fate != "arrives"
    return covering(entry, HALFWAY) if cut_short else entry

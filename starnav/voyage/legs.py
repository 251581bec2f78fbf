"""From a leg's dice to its log entry."""

from msgspec.structs import replace

from starnav.model import Campaign, Course, Leg, new_id
from starnav.model.places import title
from starnav.model.voyage import LogEntry, Resolution, Tally
from starnav.rules import Rules, resolve
from starnav.rules.book import hull_left
from starnav.rules.dice import Roller

HALFWAY = 0.5


def hazard_names(campaign: Campaign, leg: Leg) -> str:
    """The regions that give a leg its penalty."""
    crossed = (campaign.hazards[key] for key in leg.hazards if key in campaign.hazards)
    counting = [hazard for hazard in crossed if hazard.penalty and leg.space in hazard.spaces]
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


def leg_entry(rules: Rules, course: Course, resolution: Resolution) -> LogEntry:
    """For the whole leg, with no places and no date."""
    tally = resolution.tally
    entry = LogEntry(
        id=new_id(),
        kind="leg",
        space=course.space,
        distance=course.distance,
        charted=course.charted,
        planned_hours=rules.planned_hours(course),
        band=resolution.band,
        fate=tally.fate,
        mishap=tally.mishap,
        hull_damage=rules.ship.hull - hull_left(rules.ship.hull, tally.hull),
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

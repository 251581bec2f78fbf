"""How a ship stands against its deadline."""

from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.model import Campaign, Route, Settings, Ship, player_view, timeline
from starnav.model.calendar import moment_text
from starnav.model.places import current
from starnav.model.secrecy.ships import future_entries, is_astray
from starnav.model.words import duration
from starnav.progress import Progress, unwatched
from starnav.routing.planner import Planner
from starnav.routing.report import compare
from starnav.routing.report.crew_routes import crew_trip
from starnav.routing.report.ways import still_flies
from starnav.routing.trip import ship_trips, trip_edits
from starnav.routing.trip.ship_trips import ShipTrip
from starnav.routing.trip.stored_trips import as_it_stands
from starnav.rules import book_of
from starnav.rules.traits import traits


class Standing(NamedTuple):
    by: float  # a calendar hour
    date: str
    chance: float | None  # of arriving in time, from where the ship is; None once it has, or with no route
    margin: float | None  # once it has arrived, the hours to spare; below zero if it was late
    text: str  # "62% to reach Xanadu by 30 Mar 3200"
    true_chance: float | None = None  # for the GM: with the secrets on the way, and any unnoticed time slip


def deadline_text(settings: Settings, by: float) -> str:
    """A deadline at the end of a day is that day. Any other has its time."""
    return moment_text(settings, by, end_of_day=True)


def margin_text(hours: float) -> str:
    """ "2 d early"."""
    if 0 <= hours < 1 / 60:
        return "just in time"
    return f"{duration(max(abs(hours), 1 / 60))} {'early' if hours > 0 else 'late'}"


def _route(chart: Campaign, ship: Ship, departs: float, ahead: ShipTrip, progress: Progress) -> Route | None:
    planner = Planner(chart, ship, departs)
    trip = as_it_stands(planner.campaign, ahead.trip)
    try:
        if ahead.route and still_flies(planner, ahead.route, trip):
            return planner.reassess(ahead.route, trip)
        return planner.plan(trip, ahead.prefer, progress=progress).route
    except StarnavError:
        return None


def _arrival(campaign: Campaign, ship: Ship) -> float:
    voyage = campaign.voyage_of(ship)
    assert voyage
    return voyage.clock


def _slip_to_come(campaign: Campaign, ship: Ship) -> float:
    """The hours that will slip by on the rest of an interrupted leg, whose dice are already thrown."""
    voyage = campaign.voyage_of(ship)
    entry = campaign.log.get(voyage.halted or "") if voyage else None
    if not entry or not entry.tally:
        return 0.0
    rest = entry.planned_hours * entry.tally.factor * (1 - entry.share) / entry.share
    return rest * (entry.tally.slip - 1)


def standing(
    campaign: Campaign, ship: Ship, progress: Progress = unwatched, *, gm: bool = False
) -> Standing | None:
    """None where the ship has no deadline. Give it the true campaign; it may plan, so call it in a job.

    Unless `gm` is set, the answer is fit for the players' screen: it has the crew's own odds, names no
    secret star, and says nothing of any ship but theirs.
    """
    ship = campaign.ships.get(ship.id, ship)
    ahead = ship_trips.trip_of(campaign, ship)
    if not ahead or not (gm or timeline.carries_crew(ship)):
        return None
    voyage, view = campaign.voyage_of(ship), player_view(campaign)
    arrived = len(ahead.trip.stops) < 2 and not ship_trips.next_trip(campaign, ship)
    trip = voyage.trip if voyage and arrived else ahead.trip
    end = trip_edits.goal(trip)
    if trip.by is None or not end:
        return None
    unknown = not gm and end.star not in view.stars
    goal = "the destination" if unknown else current(campaign, end).name
    date = deadline_text(campaign.settings, trip.by)
    if arrived:
        margin = trip.by - _arrival(campaign, ship)
        verb = "Will reach" if future_entries(campaign, ship) else "Reached"
        return Standing(trip.by, date, None, margin, f"{verb} {goal} {margin_text(margin)}: due {date}")

    chart = campaign if gm and (ahead.true_map or not timeline.carries_crew(ship)) else view
    if ahead.true_map and not gm:  # the GM's route and limits can turn on a secret
        ahead = ShipTrip(crew_trip(view, ahead.trip), prefer=ahead.prefer)
    departs = timeline.departure(campaign, ship)[1]
    astray = not gm and is_astray(campaign, ship)  # the chance would tell the crew how far off they are
    off_course = astray or ship_trips.is_diverted(campaign, ship) or ship_trips.is_lost(campaign, ship)
    if off_course or not (route := _route(chart, ship, departs, ahead, progress)):
        return Standing(trip.by, date, None, None, f"Due at {goal} by {date}")
    if not ship_trips.next_trip(campaign, ship):
        route = ship_trips.with_port_days(campaign, ship, route)
    left = trip.by - departs
    chance = Planner(chart, ship, departs).forecast(route).deadline_chance(left)
    text = f"{compare.rough(chance)} to reach {goal} by {date}"
    certain = not traits(book_of(campaign.settings)).dice
    if certain:
        text = f"Will reach {goal} {margin_text(left - route.expected_hours)}: due {date}"
    if left < 0:
        text = f"{duration(-left)} overdue at {goal}: due {date}"
    if not gm:
        return Standing(trip.by, date, chance, None, text)
    slipped = timeline.unnoticed_hours(campaign, ship.id)
    truth = Planner(campaign, ship, departs + slipped)
    if route.legs and route.legs[0].rolled:
        slipped += _slip_to_come(campaign, ship)
    true_chance = truth.forecast(truth.reassess(route, as_it_stands(campaign, trip))).deadline_chance(
        left - slipped
    )
    if compare.rough(true_chance) != compare.rough(chance):
        verdict = "in truth, in time" if true_chance else "in truth, late"
        text += f" ({verdict})" if certain else f" (true odds {compare.rough(true_chance)})"
    return Standing(trip.by, date, chance, None, text, true_chance)

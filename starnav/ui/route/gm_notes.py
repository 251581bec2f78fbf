"""What the Route panel tells the GM alone about a plan. It runs in the worker process."""

from typing import NamedTuple

from starnav import routing
from starnav.model import Campaign, Plan, Route, SavedRoute
from starnav.model.places import title
from starnav.progress import Progress
from starnav.routing.report import compare, crew_routes, outlook, saved
from starnav.rules import book_of
from starnav.rules.traits import traits

_MOST_CHANGES = 3  # the GM's itinerary lists them all


class Note(NamedTuple):
    text: str
    role: str


def _figures(route: Route) -> tuple[float, float, float]:
    return route.expected_hours, route.mishap, route.cost


def gm_notes(campaign: Campaign, plan: Plan, record: SavedRoute | None, progress: Progress) -> list[Note]:
    notes = []
    if record and (change := saved.outdated(campaign, record)):
        notes.append(Note(f"The saved route “{record.name}” is outdated. {change}", "warning"))
    notes += [Note(change, "secret") for change in outlook.changes_ahead(campaign, plan)[:_MOST_CHANGES]]
    true = crew_routes.true_route(campaign, plan)
    if plan.true_map:
        used = [
            *crew_routes.secrets_used(campaign, true),
            *crew_routes.secret_hazards(campaign, true),
        ]
        unknown = [title(campaign, feature) for feature in used]
        unknown += [
            f"the fuel at {title(campaign, s)}" for s in crew_routes.secret_fuel(campaign, plan.ship, true)
        ]
        if unknown:
            notes.append(Note(f"Unknown to the crew: {compare.few(unknown)}.", "secret"))
        return notes
    book = book_of(campaign.settings)
    truth = "True odds" if traits(book).dice else "True time"
    said = []
    if hazards := crew_routes.secret_hazards(campaign, true):
        said.append(f"Secret on the way: {compare.few([title(campaign, hazard) for hazard in hazards])}.")
    if said or _figures(true) != _figures(plan.route):
        said.insert(0, f"{truth}: {compare.summary(book, true)}.")
    known = {key for leg in plan.route.legs for key in leg.seen_by}
    if posts := compare.names(
        campaign, (key for leg in true.legs for key in leg.seen_by if key not in known)
    ):
        said.append(f"Secretly watched from {compare.few(posts)}.")
    said += routing.Planner(campaign, plan.ship, plan.departs).obstacles(true, plan.trip)[:1]
    return [*notes, Note(" ".join(said), "secret")] if said else notes

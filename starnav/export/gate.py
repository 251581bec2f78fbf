"""The one way from the true campaign to a writer. For a players' copy, no secret gets past it."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export.request import Request
from starnav.model import Campaign, Plan, Route, player_view
from starnav.model.secrecy.screens import starts_astray
from starnav.model.voyage import LogEntry
from starnav.progress import Progress, unwatched

if TYPE_CHECKING:
    from starnav.routing.report.under_way import UnderWay


class Copy(NamedTuple):
    """All that a writer is given."""

    campaign: Campaign
    request: Request
    plan: Plan | None = None  # its figures are for `campaign`
    believed: Route | None = None  # in the GM's copy: the same route with the crew's figures
    flown: tuple[LogEntry, ...] = ()  # the legs of the plan's trip that are behind the ship
    under_way: "UnderWay | None" = None  # for the web page, which plans from the crew's ship


def admit(
    campaign: Campaign, request: Request, plan: Plan | None = None, progress: Progress = unwatched
) -> Copy:
    """Raises SecretRoute for a players' copy of a route that uses a secret, or was chosen for one."""
    copy = _admitted(campaign, request, plan, progress)
    if request.format != "web":
        return copy
    from starnav.routing.report.under_way import under_way
    from starnav.voyage.captions import crew_ship

    return copy._replace(under_way=under_way(campaign, crew_ship(copy.campaign)))


def _admitted(campaign: Campaign, request: Request, plan: Plan | None, progress: Progress) -> Copy:
    shown = campaign if request.gm else player_view(campaign)
    if not request.needs_plan:
        return Copy(shown, request)
    if plan is None:
        raise StarnavError("There is no route yet. Pick a start and a destination in the Route panel.")
    from starnav.routing.report import crew_routes, detours
    from starnav.routing.trip import ship_trips
    from starnav.worker import remote  # both of a players' copy's checks may search for routes

    voting = (request.options and "options" in request.kind.uses) or request.format == "web"
    plan = ship_trips.situated(campaign, replace(plan, options=plan.options + plan.others, others=()))
    flown = tuple(ship_trips.flown(campaign, shown, plan.trip))
    if not request.gm and starts_astray(campaign, plan):
        raise StarnavError(
            "This route shows where the ship came out, which the crew does not know yet. "
            "Press “Tell them” in the Voyage panel, or export the GM’s copy."
        )
    if not request.gm:
        known = remote(partial(crew_routes.crew_plan, campaign, plan, options=voting))(progress)
        remote(partial(detours.refuse_if_swayed, campaign, plan))(progress)
        return Copy(shown, request, known, flown=flown)
    try:
        believed = crew_routes.crew_plan(campaign, plan, options=False).route
    except crew_routes.SecretRoute:
        believed = None
    route, *options = (
        crew_routes.true_route(campaign, replace(plan, route=each))
        for each in (plan.route, *(plan.options if voting else ()))
    )
    return Copy(shown, request, replace(plan, route=route, options=tuple(options)), believed, flown)

"""The one way from the true campaign to a writer. For a players' copy, no secret gets past it."""

from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export.request import Request
from starnav.model import Campaign, Plan, Route, player_view
from starnav.progress import Progress, unwatched


class Copy(NamedTuple):
    """All that a writer is given."""

    campaign: Campaign
    request: Request
    plan: Plan | None = None  # its figures are for `campaign`
    believed: Route | None = None  # in the GM's copy: the same route with the crew's figures


def admit(
    campaign: Campaign, request: Request, plan: Plan | None = None, progress: Progress = unwatched
) -> Copy:
    """Raises routing.truths.SecretRoute for a players' copy of a route that uses a secret."""
    shown = campaign if request.gm else player_view(campaign)
    if not request.needs_plan:
        return Copy(shown, request)
    if plan is None:
        raise StarnavError("There is no route yet. Pick a start and a destination in the Route panel.")
    from starnav.routing.report import crew_routes

    voting = request.options and "options" in request.kind.uses
    if not request.gm:
        return Copy(shown, request, crew_routes.crew_plan(campaign, plan, options=voting, progress=progress))
    try:
        believed = crew_routes.crew_plan(campaign, plan, options=False).route
    except crew_routes.SecretRoute:
        believed = None
    route, *options = (
        crew_routes.true_route(campaign, replace(plan, route=each))
        for each in (plan.route, *(plan.options if voting else ()))
    )
    return Copy(shown, request, replace(plan, route=route, options=tuple(options)), believed)

"""The map as the players' web page."""

from collections.abc import Callable

from starnav.export import maps
from starnav.export.drawing import Drawing
from starnav.export.figure import scope_bounds
from starnav.export.gate import Copy
from starnav.export.handout import GM_MARK
from starnav.export.request import Request, Scope
from starnav.progress import Progress
from starnav.render import Bounds
from starnav.routing.report.ballot import ballot_of
from starnav.web.one_file import Part, part_shown, web_file


def _bounds(copy: Copy) -> Bounds | None:
    return None if copy.request.scope == Scope() else scope_bounds(copy)


def part(copy: Copy) -> Part:
    return part_shown(copy.campaign, _bounds(copy))


def drawn(copy: Copy) -> Drawing:
    """For the preview: the part of the map that the page will hold."""
    scope = Scope(view=part(copy).bounds)
    request = Request("map", "svg", gm=copy.request.gm, legend=False, route=copy.request.route, scope=scope)
    return maps.drawn(copy._replace(request=request))


def page(copy: Copy, progress: Progress, warn: Callable[[str], None]) -> bytes:
    ballot = ballot_of(copy.campaign, copy.plan) if copy.plan else None
    warning = GM_MARK if copy.request.gm else ""
    data, shortfall = web_file(
        copy.campaign, ballot, _bounds(copy), warning=warning, under_way=copy.under_way, progress=progress
    )
    if shortfall:
        warn(shortfall)
    return data

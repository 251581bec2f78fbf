"""The planner's entries in context menus."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from starnav.model import Region, Route, Star
from starnav.model.chart import Space
from starnav.model.places import title
from starnav.routing.trip import trip_edits
from starnav.rules import Book, Rules
from starnav.rules.traits import traits
from starnav.ui.core.theme import icon
from starnav.ui.map.tool import Pointer
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import literal

_GRIP = 7  # pixels


def leg_at(state: RouteState, route: Route, pointer: Pointer) -> int | None:
    ends = [state.window.canvas.pixel_of(place) for place in route.places]
    gaps = [_gap(pointer.at, a, b) for a, b in pairwise(ends)]
    return gaps.index(min(gaps)) if gaps and min(gaps) <= _GRIP else None


def _gap(at: QPointF, a: QPointF, b: QPointF) -> float:
    along = b - a
    share = QPointF.dotProduct(at - a, along) / (QPointF.dotProduct(along, along) or 1)
    return QLineF(at, a + along * min(max(share, 0), 1)).length()


def usable_spaces(state: RouteState) -> tuple[Space, ...]:
    return Rules(state.session.shown.settings, state.navigator.ship).spaces


def fly_word(book: Book) -> str:
    return "Roll" if traits(book).dice else "Fly"


def _add(menu: QMenu, text: str, run: Callable[[], object], icon_name: str = "") -> QAction:
    action = menu.addAction(literal(text))
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: run())
    return action


def add_spaces(menu: QMenu, state: RouteState, legs: list[int]) -> None:
    menu.clear()
    if not (plan := state.session.plan) or not legs:
        return
    stops = plan.trip.stops
    fixed = {stops[trip_edits.stop_ahead(plan.trip, plan.route, leg) % len(stops)].space for leg in legs}
    for space in (None, *usable_spaces(state)):
        action = _add(
            menu,
            state.navigator.book.ways[space].name if space else "Best space",
            partial(state.fix_space, legs, space),
        )
        action.setCheckable(True)
        action.setChecked(fixed == {space})


def _add_avoid(menu: QMenu, state: RouteState, key: str, name: str) -> None:
    if state.session.as_players:
        return  # what the GM rules out is the GM's own business
    on = key not in state.session.trip.avoid
    _add(
        menu,
        f"Avoid {name}" if on else f"Stop avoiding {name}",
        partial(state.avoid, key, avoided=on),
        "cancel",
    )


def _ways_menu(menu: QMenu, state: RouteState) -> QMenu:
    return menu.addMenu(literal(f"Fly this {state.navigator.book.words.leg} in"))


def add_leg_entries(menu: QMenu, state: RouteState, index: int) -> None:
    session, plan = state.session, state.session.plan
    assert plan
    leg, ahead = plan.route.legs[index], trip_edits.stop_ahead(plan.trip, plan.route, index)
    book = state.navigator.book
    mark = "dice-d20" if traits(book).dice else "rocket-outline"
    _add(menu, f"{fly_word(book)} {book.words.leg} {index + 1}", partial(state.roll, [index]), mark)
    if leg.end.star and all(stop.place.star != leg.end.star for stop in plan.trip.stops):
        fixed = trip_edits.with_waypoint(session.trip, leg.end, ahead)
        _add(menu, f"Make {leg.end.name} a waypoint", partial(session.set_trip, fixed), "map-marker-plus")
        _add_avoid(menu, state, leg.end.star, leg.end.name)
    for key in leg.hazards:
        _add_avoid(menu, state, key, title(session.shown, session.shown.hazards[key]))
    if len(usable_spaces(state)) > 1:
        add_spaces(_ways_menu(menu, state), state, state.legs if index in state.legs else [index])


def add_map_entries(state: RouteState, menu: QMenu, pointer: Pointer) -> None:
    session, trip, plan = state.session, state.session.trip, state.session.plan
    place = state.window.canvas.place_at(pointer)
    where = place.name if place.star else "here"
    spots = [trip_edits.spot(stop.place) for stop in trip.stops]
    edits = [(f"Route from {where}", trip_edits.with_start(trip, place), "map-marker-outline")]
    if trip.stops:
        edits.insert(0, (f"Route to {where}", trip_edits.with_end(trip, place), "flag-checkered"))
    if trip_edits.spot(place) in spots[1:-1]:
        edits.append(
            (
                "Remove this waypoint",
                trip_edits.without_stop(trip, spots.index(trip_edits.spot(place), 1)),
                "close",
            )
        )
    elif len(spots) > 1 and trip_edits.spot(place) not in spots:
        edits.append((f"Go by way of {where}", trip_edits.with_waypoint(trip, place), "map-marker-plus"))
    for text, edited, icon_name in edits:
        if edited != trip:
            _add(menu, text, partial(session.set_trip, edited), icon_name)
    if len(spots) < 2:
        return
    for feature in state.window.canvas.features_at(pointer):
        if isinstance(feature, Star | Region) and feature.id not in spots:
            _add_avoid(menu, state, feature.id, title(session.shown, feature))
    leg = leg_at(state, plan.route, pointer) if plan and not place.star else None
    if leg is not None and len(usable_spaces(state)) > 1:
        add_spaces(_ways_menu(menu, state), state, [leg])

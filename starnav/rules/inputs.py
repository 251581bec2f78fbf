"""What a leg's figures really depend on, so that a solver can price each kind of leg once."""

from typing import Literal, NamedTuple

from starnav.model.chart import Space
from starnav.rules.formula import Formula, Values, is_linear, names_in, simplified
from starnav.rules.rulebook import Book, following, is_of_leg
from starnav.rules.steps import Branch, Step, run_of

ByDistance = Literal["linear", "steps", "other"]


class Inputs(NamedTuple):
    """For one ship in one way. Two courses that agree on these have the same time, odds, burn and bars.

    `by_distance` says how the distance counts:
    - "linear": the chances and the burn do not depend on it, and `Rules.rate` gives the expected hours.
    - "steps": only `steps_of(distance)` counts.
    - "other": price each distance on its own.
    """

    by_distance: ByDistance
    penalty: bool  # each of these is the field of `Course` with that name
    in_region: bool
    charted: bool
    lane: bool  # the lane itself, whatever its modifier
    modifier: bool
    beacon: bool
    unrefined: bool
    start_tags: frozenset[str]  # as `tag_key` gives them
    end_tags: frozenset[str]


def open_steps(book: Book, keys: tuple[str, ...], known: Values) -> list[str]:
    """The steps that can be reached from these, without the branches that the known values rule out."""

    def after(step: Step) -> list[str]:
        if isinstance(step, Branch) and isinstance(holds := simplified(step.when.node, known), float):
            return list(run_of(step.then if holds else step.otherwise))
        return following(step)

    return book.reached(keys, after)


def deciding(book: Book, key: Space, known: Values) -> list[Formula]:
    """The formulas that settle a leg's throws, bars and fuel in a way: all but its planned time."""
    way = book.ways[key]
    steps = [book.steps[step] for step in open_steps(book, way.start, known)]
    formulas = [formula for step in steps for formula in book.deciding(step, key)]
    formulas += [bar.when for bar in (*book.barred, *way.barred)]
    return [*formulas, book.fuel.burn] if book.fuel else formulas


def inputs_of(book: Book, key: Space, ship_values: Values, *, purified: bool) -> Inputs:
    way, known = book.ways[key], dict(ship_values)
    if not way.lanes:
        known |= {"lane": 0.0, "lane_modifier": 0.0}
    if not way.regions:
        known |= {"penalty": 0.0, "in_region": 0.0}
    if purified or not (book.fuel and book.fuel.unrefined):
        known["on_unrefined"] = 0.0

    def read_by(formulas: list[Formula]) -> set[str]:
        return {name for formula in formulas for name in names_in(simplified(formula.node, known))}

    timing, rest = read_by([way.hours]), read_by(deciding(book, key, known))
    if "planned" in rest:
        rest |= timing
    names = {name for name in timing | rest if is_of_leg(name)}

    by_distance: ByDistance = "other" if "distance" in names else "steps"
    straight = is_linear(simplified(way.hours.node, known), "distance")
    if straight and "steps" not in names and "distance" not in rest:
        by_distance = "linear"

    def tags(function: str) -> frozenset[str]:
        return frozenset(name.partition(":")[2] for name in names if name.startswith(f"{function}:"))

    return Inputs(
        by_distance=by_distance,
        penalty="penalty" in names,
        in_region="in_region" in names,
        charted=not names.isdisjoint(("lane", "lane_modifier")),
        lane="lane" in names,
        modifier="lane_modifier" in names,
        beacon="beacon" in names,
        unrefined="on_unrefined" in names,
        start_tags=tags("from_tag"),
        end_tags=tags("to_tag"),
    )

"""Legs that are priced many at once get the figures that the book gives each."""

import numpy as np
import pytest

from starnav.errors import Cancelled
from starnav.model import Course, Ship
from starnav.progress import unwatched
from starnav.routing import Planner
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import prices_for
from starnav.routing.legs.quotes import Quotes
from starnav.routing.search.stretches import StretchSearch
from starnav.rules import with_book
from tests.routing.own_books import CURVED
from tests.routing.worlds import drawn, star, trip_of

TIME, TARGET = "7 + 11 * distance * distance", "if(distance > 2.2, 8, 5)"


def chart(hours, target):
    random = np.random.default_rng(1)
    campaign = drawn(*(star(f"S{n}", *random.uniform(0, 9, 2).tolist()) for n in range(40)))
    return campaign.applied(with_book(campaign, CURVED.replace(TIME, hours).replace(TARGET, target)))


every_time = pytest.mark.parametrize(
    "hours",
    [
        TIME,
        "if(distance < 1, 3, distance < 4 and not steps == 3, 2 * distance, max(9, distance, steps))",
        "round(distance) + abs(4 - distance) / ceil(distance) + min(floor(distance), 2)",
        "abs(9 / (distance - 3.3)) + (distance - 5) * (distance - 5) + 7 * (floor(3 * distance) != 5)",
    ],
)
every_target = pytest.mark.parametrize(
    "target", [TARGET, "4 + distance / 2", "if(planned > 8 or steps == 2, 9, 4)"]
)


@every_time
@every_target
@pytest.mark.parametrize("aim", ["fastest", "safest"])
def test_no_leg_weighs_less_than_the_floor_for_its_length(hours, target, aim):
    campaign = chart(hours, target)
    search = StretchSearch(campaign, Planner(campaign, Ship(range=8)).rules, Limits(), [], unwatched)
    prices = prices_for(aim, search.tariff, 1000)
    lengths = np.r_[np.random.default_rng(2).uniform(0.01, 8, 150), 1, 2, 2.2, 2.2001, 3, 3.2999, 4, 5, 8]
    weights = prices.costs(np.full((1, len(lengths)), CLEAR), lengths)
    floors = prices.floor_by_length(0, unwatched)(CLEAR, lengths)
    assert (floors <= weights * (1 + 1e-15)).all()
    if "/" not in target:
        assert np.median(floors / weights) > 0.9


@every_time
@every_target
def test_a_group_of_legs_has_the_figures_of_each(hours, target):
    quotes, course = Quotes(Planner(chart(hours, target)).rules), Course(distance=1.0, space="burn")
    lengths = np.linspace(0.25, 8, 32)
    planned, examples, group = quotes.by_length(course).grouped(lengths)
    for length, own_hours, example in zip(lengths, planned, lengths[examples][group], strict=True):
        shared = quotes.quote(course, example)._replace(hours=own_hours)
        assert shared == quotes.quote(course, length)


def test_pricing_each_leg_on_its_own_can_be_cancelled(monkeypatch):
    campaign = chart(TIME, "4 + distance / 3")
    asked, ask = [], Quotes._ask
    monkeypatch.setattr(Quotes, "_ask", lambda self, course: asked.append(course) or ask(self, course))

    def cancel_once_pricing(_):
        if len(asked) > 50:
            raise Cancelled

    with pytest.raises(Cancelled):
        Planner(campaign).plan(trip_of(campaign, "S0", "S1"), progress=cancel_once_pricing)
    assert len(asked) < 200  # of 780 lengths

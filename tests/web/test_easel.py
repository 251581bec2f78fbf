"""The squares that the link keeps from one edit to the next."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from starnav.generate import Recipe, generate
from starnav.model import player_view
from starnav.model.places import place_of
from starnav.web.chart import Chart
from starnav.web.easel import Easel
from tests.export.charts import adding
from tests.web.players import svg_of

LEVEL = -3


def squares(easel, chart):
    level = LEVEL % len(chart.scales)
    return {cell: easel.tile(chart, level, *cell) for cell in chart.cells(level)}


@pytest.mark.parametrize("grid", ["hex", "free"])
def test_a_kept_square_is_the_one_that_would_be_drawn_now(grid):
    random, easel, kept = Random(4), Easel(), 0
    campaign = generate(Recipe(stars=70, seed=4, grid=grid, density=0.03, hazards_per_100=5))
    before = squares(easel, Chart(player_view(campaign)))
    for table in ("stars", "lanes", "hazards", "stars", "territories", "ships", "stars"):
        record = random.choice(list(getattr(player_view(campaign), table).values()) or [campaign.ship])
        star = random.choice(list(player_view(campaign).stars.values()))
        change = {"place": place_of(campaign, star)} if record.id in campaign.ships else {"secret": True}
        campaign = adding(campaign, replace(record, **change))
        chart = Chart(player_view(campaign))
        after, level = squares(easel, chart), LEVEL % len(chart.scales)
        assert [cell for cell, square in after.items() if square != chart.tile(level, *cell)] == []
        if table == "stars":
            assert not any(re.search(f">{re.escape(record.name)}<", svg_of(each)) for each in after.values())
        kept += sum(square is before.get(cell) for cell, square in after.items())
        before = after
    assert kept > 10

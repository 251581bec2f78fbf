import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import player_view
from starnav.routing import Planner
from starnav.routing.report import saved
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import trip_of

CAMPAIGN = crossing()
PLAN = Planner(player_view(CAMPAIGN)).plan(trip_of(CAMPAIGN, "Aster", "Brume"), "safest")
RECORD = saved.saving(CAMPAIGN, PLAN, " The long way ")


@pytest.mark.parametrize(
    ("key", "fields", "reason"),
    [
        ("oriel", {"name": "Oriole", "notes": "Tea"}, ""),
        ("maw", {"penalty": -9}, ""),
        ("undertow", {"penalty": -9}, ""),
        ("undertow", {"secret": False}, "and is now"),
        ("oriel", {"y": 3.3}, "and is now"),
        ("ship", {"drive": 1}, "and is now"),
        ("ship", {"range": 2.0}, "range"),
        ("oriel", {"secret": True}, "Oriel is no longer on the crew’s map"),
    ],
)
def test_only_an_edit_that_bears_on_a_route_outdates_it(key, fields, reason):
    said = saved.outdated(edited(CAMPAIGN, key, **fields), RECORD)
    assert reason in said
    assert bool(said) == bool(reason)


def test_it_reopens_with_todays_figures_unless_it_is_barred():
    campaign = edited(CAMPAIGN, "undertow", secret=False)
    route = saved.reopened(campaign, RECORD, campaign.ship).route
    assert route.stops == PLAN.route.stops
    assert route.mishap > PLAN.route.mishap
    with pytest.raises(StarnavError, match="“The long way” cannot be flown"):
        saved.reopened(edited(campaign, "undertow", impassable=True), RECORD, campaign.ship)


def test_saving_under_the_same_name_keeps_the_notes():
    campaign = CAMPAIGN.applied(CAMPAIGN.edit("Save", [replace(RECORD, gm_notes="Ambush")]))
    again = saved.saving(campaign, PLAN, "the LONG way")
    assert (again.id, again.gm_notes) == (RECORD.id, "Ambush")

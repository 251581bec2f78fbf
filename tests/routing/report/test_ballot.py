import pytest
from msgspec.structs import replace

from starnav import Planner
from starnav.generate import Recipe, generate
from starnav.model import Stop, Trip, player_view
from starnav.model.places import place_of
from starnav.render.signposts import signposts
from starnav.routing import cards_of
from starnav.routing.report.ballot import MOST_OPTIONS, lettered, table_ballot
from starnav.rules.library import BUILT_IN


def crossing(rules, seed):
    campaign = generate(Recipe(stars=120, seed=seed, rules=rules))
    view = player_view(campaign)
    stars = sorted(view.stars.values(), key=lambda star: star.x - star.y)
    trip = Trip(stops=tuple(Stop(place=place_of(view, star)) for star in (stars[9], stars[-9])), by=2000)
    return campaign, Planner(view).plan(trip, options=True)


@pytest.mark.parametrize("seed", range(4))
def test_no_letter_moves_when_another_route_is_chosen(seed):
    _, plan = crossing("dark-stars", seed)
    usual = lettered(plan)
    assert set(cards_of(plan).values()) <= set(usual.values())
    for route in plan.options:
        letters = lettered(replace(plan, route=route))
        assert usual.items() <= letters.items() and route in letters.values()
        assert len(letters) <= MOST_OPTIONS


@pytest.mark.parametrize("rules", BUILT_IN)
def test_the_screen_has_the_vote_sheets_letters_and_each_is_on_the_map(rules):
    campaign, plan = crossing(rules, 2)
    ballot = table_ballot(campaign, plan)
    assert {option.letter: option.route for option in ballot.options} == lettered(plan)
    assert [option.route for option in ballot.options if option.chosen] == [plan.route]
    assert ballot.due.startswith(f"Due at {plan.route.stops[-1]} by ")
    signed = {letter for post in signposts(ballot.letters) if post.needed for letter in post.letters}
    assert signed == dict(ballot.letters).keys()

"""The live link, as players use it."""

import pytest
from msgspec.structs import replace

from starnav import StarnavError
from starnav.generate import Recipe, generate
from starnav.model import CalendarEvent, Entry, Ship, Star, hexes, player_view
from starnav.model.places import place_of
from starnav.model.words import duration
from starnav.routing import Planner
from starnav.routing.trip.ship_trips import is_diverted, rest_of_voyage
from starnav.rules import BUILT_IN, with_stat
from starnav.sharing import Sharing
from starnav.voyage.flight import Flight
from starnav.web import messages, poll
from tests.export.charts import adding, chain, changing, exported, flown, plan_of, under
from tests.web.players import Refusal, at, part, svg_of, until


def two_ways():
    """Through the Maw, or round it."""
    x, y = hexes.centre(4, 1)
    return at(adding(chain(), Star(id="way", name="Roundabout", x=x, y=y)), "s0")


def test_the_page_follows_the_ship_the_date_the_log_and_what_is_revealed(serving, join):
    hush = Star(id="hush", name="Hush", x=0.0, y=-3.0, secret=True)
    campaign = adding(at(chain(), "s0"), hush, CalendarEvent(id="fair", name="The fair", at=9000.0))
    link = serving(campaign)
    ann = join(link.url)
    date = ann.sees()["date"]
    assert ann.ask("search", text="hush") == []
    assert ann.ask("pick", x=0, y=-3, reach=0.5) is None
    for question in ("page", "ways"):
        for key in ("hush", "no such star"):
            with pytest.raises(Refusal, match=r"^That \w+ is not on the crew’s map.$"):
                ann.ask(question, id=key)

    link.show(campaign := changing(flown(campaign), "hush", secret=False))
    ann.sees(lambda state: state["date"] != date)
    assert ann.state["ship"] == f"Kestrel at {campaign.ship.place.name}"
    assert ann.ask("log")["lines"][-1]["title"] == "Port00 → Port01"
    assert ann.ask("calendar")[0]["name"] == "The fair"
    assert ann.ask("pick", x=0, y=-3, reach=0.5)["name"] == "Hush"
    assert "Hush" in svg_of(ann.tile_at(0.01, -3.2))

    link.show(changing(campaign, "hush", secret=True))
    edition = ann.state["edition"]
    ann.sees(lambda state: state["edition"] != edition)
    assert ann.ask("search", text="hush") == []


def test_search_finds_by_fact_and_entry_and_region(serving, join):
    campaign = adding(
        changing(chain(), "s2", tags=("naval base",)), Entry(id="inn", of="s1", name="Last Inn")
    )
    ann = join(serving(campaign).url)
    found = [
        [place["home"] for place in ann.ask("search", text=text)] for text in ("naval", "last inn", "maw")
    ]
    assert found == [["s2"], ["s1"], ["maw"]]
    assert "Last Inn" in ann.ask("page", id="inn")["html"]


@pytest.mark.parametrize("book", BUILT_IN)
def test_a_players_trip_is_the_planners_on_the_crews_map(serving, join, book):
    campaign = generate(Recipe(stars=24, seed=5, rules=book))
    view, ann = player_view(campaign), join(serving(campaign).url)
    planner = Planner(view)
    goal = max(view.stars.values(), key=lambda star: (star.x, star.y)).id
    times = [duration(planner.route("@ship", goal, aim).expected_hours) for aim in ("fastest", "safest")]
    assert [card["time"] for card in ann.ask("ways", id=goal)] == list(dict.fromkeys(times))
    there_and_back = planner.route("@ship", goal, "fastest", round_trip=True)
    cards = ann.ask("plan", stops=[None, goal], round_trip=True)
    assert cards[0]["time"] == duration(there_and_back.expected_hours)


def test_limits_on_a_trip_and_why_there_is_no_route(serving, join):
    ann = join(serving(two_ways()).url)
    assert "Roundabout" not in str(ann.ask("plan", stops=["s0", "s3"], avoid=["way", "gone", "red"]))
    with pytest.raises(Refusal, match="No route"):
        ann.ask("plan", stops=["s0", "s3"], lanes_only=True)
    assert ann.ask("ways", id="s0") == []


def test_votes_proposals_and_pings_reach_the_gm_and_the_other_players(serving, join):
    campaign = two_ways()
    link = serving(campaign, plan_of(campaign))
    ann, bo = join(link.url, "Ann"), join(link.url, "Bo")
    option = ann.sees(lambda state: state["options"])["options"][0]
    ann.act("vote", key=option["key"])
    ann.act("vote", key=option["key"])
    [short] = bo.ask("ways", id="s1")
    bo.act("propose", key=short["key"])
    bo.act("ping", x=1.5, y=-2.0)
    ann.sees(lambda state: ann.pings)
    assert ann.pings == [{"name": "Bo", "x": 1.5, "y": -2.0}]
    assert ann.state["votes"] == {option["key"]: ["Ann"], short["key"]: ["Bo"]}
    assert (ann.state["mine"], ann.state["proposals"][0]["by"]) == (option["key"], "Bo")
    until(lambda: messages.Pinged("Bo", 1.5, -2.0) in link.news())
    first, *_, proposal = link.tally.choices
    assert (link.tally.players, first.letter, first.voters) == (2, "A", ["Ann"])
    assert proposal.route == Planner(campaign).route("s0", "s1")

    ann.close()  # her phone sleeps
    assert join(link.url, "Ann").sees()["mine"] == option["key"]
    for action in ("vote", "propose"):
        with pytest.raises(Refusal, match=r"no longer on offer|out of date"):
            bo.act(action, key="made up")
    link.show(at(campaign, "s1"))
    bo.sees(lambda state: state["spot"]["id"] == "s1")
    assert (bo.state["votes"], bo.state["proposals"]) == ({}, [])
    link.show(campaign, plan_of(campaign))  # the GM undoes the move
    bo.sees(lambda state: state["votes"] == {option["key"]: ["Ann"], short["key"]: ["Bo"]})


def test_a_proposal_follows_the_map(serving, join):
    campaign = two_ways()
    link = serving(campaign)
    ann = join(link.url)
    [card] = ann.ask("ways", id="s1")
    ann.act("propose", key=card["key"])
    link.show(changing(campaign, "s1", name="Renamed"))
    ann.sees(lambda state: [each["trip"] for each in state["proposals"]] == ["Port00 → Renamed"])
    link.show(changing(campaign, "s1", secret=True))
    ann.sees(lambda state: not state["proposals"])
    with pytest.raises(Refusal, match="out of date"):
        ann.act("propose", key=card["key"])


def test_each_player_has_one_proposal_and_the_table_has_a_limit(serving, join):
    link = serving(at(chain(poll.MOST_PROPOSALS + 2), "s0"))
    players = [join(link.url, f"P{number}") for number in range(poll.MOST_PROPOSALS + 1)]

    def propose(player, number):
        player.act("propose", key=player.ask("ways", id=f"s{number}")[0]["key"])

    for number, player in enumerate(players[:-1], 1):
        propose(player, number)
    with pytest.raises(Refusal, match="12 proposals already"):
        propose(players[-1], poll.MOST_PROPOSALS + 1)
    propose(players[0], poll.MOST_PROPOSALS + 2)
    until(lambda: [choice.by for choice in link.tally.choices[-2:]] == [f"P{poll.MOST_PROPOSALS - 1}", "P0"])
    assert len(link.tally.choices) == poll.MOST_PROPOSALS
    link.dismiss(link.tally.choices[0].key)
    until(lambda: len(link.tally.choices) == poll.MOST_PROPOSALS - 1)


def test_a_throw_shows_only_once_sent_with_no_target_and_until_it_is_made(serving, join):
    campaign = changing(at(chain(), "s1"), "maw", secret=True)
    flight = Flight.begin(campaign, campaign.ship, Planner(campaign).route("s1", "s3").legs)
    link = serving(flight.campaign)
    ann = join(link.url)
    assert "Maw" in str(flight.question.modifiers)
    assert ann.sees(lambda state: state["options"])["throw"] == ""  # the rest of their voyage
    link.send_throw(flight.campaign)
    assert ann.sees(lambda state: state["throw"])["throw"] == "Navigation check: Ione rolls d20"
    assert "Maw" not in "".join(ann.heard)
    flight.answer(20, "typed")
    link.show(flight.campaign)
    ann.sees(lambda state: not state["throw"])


def test_neither_the_gms_own_throw_nor_a_rivals_can_be_sent(server):
    campaign = at(chain(), "s0")
    on_a_lane = Flight.begin(campaign, campaign.ship, plan_of(campaign).route.legs)
    assert on_a_lane.question.who == "gm"
    campaign = changing(at(campaign, "s1"), "ship", crew=False)
    rival = Flight.begin(campaign, campaign.ship, Planner(campaign).route("s1", "s3").legs)
    for flight in (on_a_lane, rival):
        with pytest.raises(StarnavError, match="not waiting"):
            server.send_throw(flight.campaign)


def test_with_a_rival_active_players_plan_from_their_own_ship_and_see_none_of_its_plan(serving, join):
    campaign = at(chain(), "s0")
    rival = Ship(
        id="rival", name="Shrike", crew=False, range=9, place=place_of(campaign, campaign.stars["s2"])
    )
    campaign = adding(campaign, rival, replace(campaign.settings, active_ship="rival"))
    ann = join(serving(campaign, plan_of(campaign)).url)
    assert (ann.sees()["ship"], ann.state["options"]) == ("Kestrel at Port00", [])
    assert len(ann.ask("ways", id="s3")[0]["legs"]) == 3


def test_a_server_that_dies_is_reported_and_one_that_is_closed_is_not():
    with Sharing(messages.Listen("token")) as link:
        link.show(chain(3))
        link.wait()
        link.link.process.kill()
        until(lambda: any(isinstance(report, messages.Ended) for report in link.news()))
        link.show(chain(4))
    with Sharing(messages.Listen("token")) as link:
        pass
    assert link.link.process.returncode is not None
    assert not any(isinstance(report, messages.Ended) for report in link.news())


def mid_voyage(book):
    """Under Dark Stars it waits at an interruption. Under a book with fuel it has days in port to come."""
    campaign = under(book, at(chain(), "s0"))
    if book != "dark-stars":
        campaign = adding(campaign, with_stat(campaign.settings, campaign.ship, "port_days", "3"))
    for seed in range(200):
        flight = Flight.begin(campaign, campaign.ship, plan_of(campaign).route.legs, seed)
        for _ in range(2):
            flight.roll("leg")
            rest = rest_of_voyage(flight.campaign, flight.ship)
            if not flight.under_way or not rest.route or is_diverted(flight.campaign, flight.ship):
                break
            if rest.route.legs[0].rolled or rest.route.legs[0].port_hours:
                return flight.campaign, rest.route
    raise AssertionError("no voyage came to that")


@pytest.mark.parametrize("book", ["dark-stars", "classic-jump"])
def test_in_mid_voyage_the_players_ways_have_the_windows_figures(serving, join, book):
    campaign, rest = mid_voyage(book)
    ann = join(serving(campaign).url)
    card = ann.ask("ways", id="s3")[0]
    in_file = part(exported(campaign, "map", "web"), "ways")["cards"]["s3"][0]
    assert card["time"] == in_file["time"] == duration(rest.expected_hours)
    assert card["time"] != duration(Planner(campaign).route(rest.start, "s3", "fastest").expected_hours)

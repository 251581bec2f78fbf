"""Handouts under each rulebook, with fuel, tolls and gates."""

import csv
import io
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from starnav.export.gate import admit
from starnav.export.outputs import files
from starnav.export.request import Request
from starnav.model import Lane
from starnav.routing.report.crew_routes import SecretRoute
from starnav.routing.trip import ship_trips
from starnav.rules import BUILT_IN, built_in, with_stat
from starnav.voyage.flight import Flight
from tests.export.charts import adding, chain, changing, exported, flown, pdf_pages, plan_of, under
from tests.web.browser import chromium


def text_of(campaign, format_, plan=None, **choices):
    plan = plan or plan_of(campaign)
    if format_ == "foundry":
        copy = admit(campaign, Request("map", "foundry", route=True, **choices), plan)
        journal = json.loads(files(copy, Path("a.png"))[Path("a.journal.json")])
        return journal["pages"][0]["text"]["content"]
    data = exported(campaign, "itinerary", format_, plan, **choices)
    return " ".join(pdf_pages(data)) if format_ == "pdf" else data.decode()


def trader(legs=3, **stats):
    """It sets out full, pays a toll on the first leg, and must skim at Port01."""
    campaign = changing(under("classic-jump", chain(legs)), "lane", toll=750.0)
    campaign = changing(changing(campaign, "s1", tags=("gas giant",)), "maw", penalty=0)
    for key, value in stats.items():
        campaign = adding(campaign, with_stat(campaign.settings, campaign.ship, key, value))
    return campaign


@pytest.mark.parametrize("book", BUILT_IN)
@pytest.mark.parametrize("gm", [False, True])
def test_an_itinerary_has_only_its_own_books_words(book, gm):
    text = text_of(under(book, chain()), "md", gm=gm, options=True)
    lacking = {
        "dark-stars": ["refuel", "tank", "cost"],
        "plain": ["mishap", "roll", "fuel", "cost", "result"],
    }
    words = lacking.get(book, []) + ([] if book == "dark-stars" else ["t-space", "meltdown", "d20", "hull"])
    assert [word for word in words if word in text.lower()] == []
    assert ("Any misjump" in text) == (book in ("classic-jump", "cepheus") and not gm)


@pytest.mark.parametrize("book", BUILT_IN)
def test_every_handout_names_its_book(book):
    campaign, named = flown(under(book, chain())), f"Rules: {built_in(book).title}"
    for subject, format_ in (("itinerary", "pdf"), ("map", "pdf"), ("map", "atlas"), ("log", "pdf")):
        assert pdf_pages(exported(campaign, subject, format_))[0].count(named) == 1
    assert json.loads(text_of(campaign, "json"))["rules"] == book
    assert {row["rules"] for row in csv.DictReader(io.StringIO(text_of(campaign, "csv")))} == {book}


@pytest.mark.parametrize("format_", ["pdf", "html", "md", "chat", "foundry"])
def test_it_says_where_to_refuel_and_what_the_trip_costs(format_):
    text = text_of(trader(), format_).replace("<span>", "").replace("</span>", "")
    said = [
        "Gas giant",
        "2 parsecs · 3 h 30 min · free",
        "2 parsecs · 20,000 cr",
        "toll 750 cr",
        "fuel 20,000 cr, tolls 750 cr",
        "20,750 cr",
    ]
    assert [words for words in said if words not in text] == []
    assert text.count("tank empty") == 3


@pytest.mark.skipif(not chromium(), reason="needs Chromium")
def test_a_phone_breaks_no_amount_of_fuel_or_money_in_two():
    playwright = pytest.importorskip("playwright.sync_api")
    count_lines = """each => {
        const range = document.createRange();
        range.selectNodeContents(each);
        return range.getClientRects().length;
    }"""
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium()).new_page(
            viewport={"width": 340, "height": 700}
        )
        page.set_content(text_of(trader(), "html"))
        for words in ("tank empty", "20,000 cr", "3 h 30 min"):
            found = page.locator("td").get_by_text(words).all()
            assert {each.evaluate(count_lines) for each in found} == {1}, words


def test_a_leg_departs_after_its_time_in_port_and_the_records_hold_its_fuel():
    rows = list(csv.DictReader(io.StringIO(text_of(trader(port_days="2"), "csv"))))
    assert [row["departs"].split()[0] for row in rows] == ["1", "10", "19"]
    assert [row["refuel_source"] for row in rows] == ["", "gas_giant", "refined"]
    assert [float(row["cost"]) for row in rows] == [750, 0, 20_000]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_twelve_jumps_with_their_refuelling_fit_a_page(paper):
    (page,) = pdf_pages(exported(trader(12, daily_cost="100"), "itinerary", "pdf", paper=paper))
    assert page.count("Refined fuel") == 10


def test_the_flown_legs_keep_their_refuelling():
    campaign = trader()
    plan = plan_of(campaign)
    flight = Flight(campaign, campaign.ship)
    flight.set_out(plan.route.legs, seed=1, trip=plan.trip)
    while flight.campaign.ship.place.star != "s2":
        flight.roll("leg")
    campaign = flight.campaign
    rest = replace(
        plan,
        ship=campaign.ship,
        route=replace(plan.route, start=plan.route.legs[2].start, legs=plan.route.legs[2:]),
    )
    rest = replace(
        rest,
        trip=replace(
            plan.trip, stops=(replace(plan.trip.stops[0], place=rest.route.start), plan.trip.stops[1])
        ),
    )
    lines = text_of(campaign, "md", ship_trips.situated(campaign, rest)).splitlines()
    assert ["Gas giant" in line for line in lines if "✓" in line] == [False, True]
    assert any("Cost still to pay" in line and "20,000 cr in fuel" in line for line in lines)


def test_the_vote_offers_the_cheapest_way_round_a_toll_gate():
    campaign = adding(under("plain", chain()), Lane(id="gate", a="s0", b="s3", hours=5.0, toll=900.0))
    text = text_of(campaign, "md", options=True)
    assert "**Gate** · toll 900 cr" in text
    first, second = (line for line in text.splitlines() if line.startswith(("| **A**", "| **B**")))
    assert ("900 cr |" in first, "| 0 cr |" in second) == (True, True)


@pytest.mark.parametrize("secret", ["gate", "fuel"])
def test_a_route_by_a_secret_gate_or_secret_fuel_is_the_gms_alone(secret):
    if secret == "gate":  # beside a lane that the crew knows
        campaign = adding(trader(), Lane(id="gate", name="Hush", a="s0", b="s1", hours=1.0, secret=True))
    else:
        campaign = changing(trader(), "s1", gm_tags=("refined fuel",))
    plan = plan_of(campaign, true_map=True)
    with pytest.raises(SecretRoute, match="Hush" if secret == "gate" else "Port01"):
        text_of(campaign, "md", plan)
    assert ("Secret gate." if secret == "gate" else "Tags: refined fuel.") in text_of(
        campaign, "md", plan, gm=True
    )
    assert text_of(campaign, "md") == text_of(trader(), "md")

"""Routes as the page shows them: a card's words, a line on the map, and a row for each leg."""

from hashlib import sha256
from typing import Any

from starnav.model import Campaign, Leg, Route
from starnav.model.calendar import date_text
from starnav.model.words import chance, distance, duration
from starnav.render.signposts import signposts
from starnav.render.styles import DARK, risk_band
from starnav.routing.report import compare, costs
from starnav.routing.report.ballot import Ballot, Option
from starnav.routing.report.crew_routes import choices
from starnav.rules import Rules, book_of
from starnav.rules.traits import capital, traits

Card = dict[str, Any]
Row = dict[str, Any]
Rows = dict[tuple[Leg, float], Row]  # those that are worded, by their leg and the hour of its end


def route_key(route: Route) -> str:
    """It stays the same while the route does, whatever its letter and its figures, and so do its votes."""
    return sha256(repr(choices(route)).encode()).hexdigest()[:16]


def _leg(view: Campaign, rules: Rules, leg: Leg, arrives: float) -> Row:
    book, check = rules.book, compare.check_of(rules, leg)
    figures = [
        distance(leg.distance, view.settings),
        duration(leg.expected_hours),
        f"roll {check.brief}" if check else "",
        *compare.remarks(view, leg),
        costs.tank_text(book, leg),
    ]
    return {
        "line": [round(each, 4) + 0.0 for each in (leg.start.x, leg.start.y, leg.end.x, leg.end.y)],
        "color": DARK.risks[risk_band(leg.mishap)],
        "star": leg.end.star,
        "to": leg.end.name,
        "date": date_text(view.settings, arrives),
        "risk": chance(leg.mishap) if traits(book).mishaps else "",
        "before": capital("; ".join(costs.before_leg(book, leg))),
        "figures": " · ".join(filter(None, figures)),
    }


def _card(view: Campaign, rules: Rules, option: Option, departs: float, rows: Rows) -> Card:
    route, legs, hour = option.route, [], departs
    for leg in route.legs:
        if not (row := rows.get(key := (leg, hour + leg.expected_hours))):
            row = rows[key] = _leg(view, rules, *key)
        legs.append(row)
        hour += leg.expected_hours + leg.layover_hours
    words = {name: getattr(option, name) for name in ("name", "way", "why", "caution", "time", "arrives")}
    return words | {
        "key": route_key(route),
        "trip": f"{route.stops[0]} → {route.stops[-1]}",
        "figures": option.figures,
        "fuel": option.fuel,
        "legs": legs,
    }


def cards(view: Campaign, ballot: Ballot, rows: Rows | None = None) -> list[Card]:
    """With no letters, which are only for the GM's options. Ballots for one ship can share `rows`."""
    rules, rows = Rules(view.settings, ballot.plan.ship), {} if rows is None else rows
    return [_card(view, rules, option, ballot.plan.departs, rows) for option in ballot.options]


def best_cards(view: Campaign, ballot: Ballot, rows: Rows | None = None) -> list[Card]:
    """Of routes that the planner has just found, where a lone one is the best for every aim."""
    lone = "Fastest and safest" if traits(book_of(view.settings)).mishaps else "Fastest"
    found = cards(view, ballot, rows)
    return [found[0] | {"name": lone}] if len(found) == 1 else found


def lettered_cards(view: Campaign, ballot: Ballot) -> list[Card]:
    """Each with the signposts that it is the first letter of."""
    posts = signposts(ballot.letters)
    found = cards(view, ballot)
    for card, option in zip(found, ballot.options, strict=True):
        card["letter"], card["chosen"] = option.letter, option.chosen
        card["posts"] = [
            {"line": post.ends, "letters": post.letters, "needed": post.needed}
            for post in posts
            if post.letters[0] == option.letter
        ]
    return found

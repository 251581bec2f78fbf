"""What an itinerary says: as a handout for people, and as records for programs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from starnav.export import flown_legs
from starnav.export.figure import Figure
from starnav.export.gate import Copy
from starnav.export.handout import (
    Block,
    Cell,
    Column,
    Fact,
    Facts,
    Grid,
    Handout,
    Heading,
    Note,
    Picture,
    Signatures,
    Text,
    cell,
    joined,
)
from starnav.model import Feature, Leg, Place, Plan, Route, Star
from starnav.model.calendar import date_text
from starnav.model.chart import SPACE_NAMES
from starnav.model.places import address, title
from starnav.model.words import chance, counted, duration, parsecs, signed
from starnav.render import Layers
from starnav.render.viewport import bounds_of
from starnav.routing import Planner
from starnav.routing.forecast import Forecast
from starnav.routing.report import behind, compare, crew_routes, outlook
from starnav.routing.report.deadlines import deadline_text
from starnav.rules import Check, Rules, printed_tables

_MOST_OPTIONS = 6  # more than a crew can vote on


class Stage(NamedTuple):
    number: int
    leg: Leg
    departs: float  # calendar hours, as planned
    arrives: float
    check: Check | None
    believed: Leg  # the crew's figures for it


class Itinerary:
    def __init__(self, copy: Copy, plan: Plan) -> None:
        self.copy, self.plan, self.route = copy, plan, plan.route
        self.campaign, self.settings, self.gm = copy.campaign, copy.campaign.settings, copy.request.gm
        self.rules = Rules(self.settings, plan.ship)
        self.behind = behind.places(self.campaign, copy.flown)
        self.origin = self.behind[0] if self.behind else self.route.start
        self.left = copy.flown[0].began if copy.flown else plan.departs

    @cached_property
    def stages(self) -> list[Stage]:
        stages, hour = [], self.plan.departs
        pairs = zip(self.route.legs, (self.copy.believed or self.route).legs, strict=True)
        for number, (leg, believed) in enumerate(pairs, 1):
            stages.append(Stage(number, leg, hour, hour + leg.planned_hours, self._check(leg), believed))
            hour += leg.planned_hours + leg.layover_hours
        return stages

    @cached_property
    def options(self) -> list[Route]:
        """The plan among a spread of the others, fastest first."""
        others = [option for option in self.plan.options if option != self.route]
        if len(others) >= _MOST_OPTIONS:
            others = [others[i * (len(others) - 1) // (_MOST_OPTIONS - 2)] for i in range(_MOST_OPTIONS - 1)]
        return sorted([self.route, *others], key=lambda route: (route.expected_hours, route.mishap))

    def _check(self, leg: Leg) -> Check | None:
        return None if leg.rolled else self.rules.check(leg)

    def _date(self, hours: float) -> str:
        # To the minute only on a trip so quick that the day says little.
        quick = any(leg.planned_hours < 24 for leg in self.route.legs)
        return date_text(self.settings, hours, time=quick)

    def _after(self, hours: float) -> str:
        return self._date(self.plan.departs + hours)

    def _span(self, hours: float) -> str:
        return f"{duration(hours)} to go" if self.behind else duration(hours)

    def _star(self, place: Place) -> Star | None:
        return self.campaign.stars.get(place.star or "")

    def handout(self) -> Handout:
        first: list[Block] = [self._facts(), self._map([], "A map of the route")]
        if self.stages or self.copy.flown:
            first += [self._legs(), Note("", cell(Text(self._key(), "muted")))]
        if obstacles := Planner(self.campaign, self.plan.ship, self.plan.departs).obstacles(self.route):
            first.append(Note("The way is barred", [Text(reason, "warning") for reason in obstacles]))
        if self.changes:
            first.append(Note("Changes on the way", [Text(change, "secret") for change in self.changes]))
        first += [*self._stops(), *(self._secrets() if self.gm else [Signatures(["Astrogator", "Captain"])])]
        sections = [first]
        if self.copy.request.options and len(self.options) > 1:
            sections.append(self._ballot())
        elif self.copy.request.options:
            first.insert(3, Note("", cell("There is no other route to vote on.")))
        if self.gm:
            sections.append(list(self._tables()))
        title = f"{self.origin.name} → {self.route.stops[-1]}"
        return Handout("Astrogator’s itinerary", title, self._ship(), self.settings.name, self.gm, sections)

    def _ship(self) -> str:
        ship = self.plan.ship
        pilot = f"{'trained' if ship.pilot else 'untrained'}, save {ship.save}"
        pilot += f", {signed(ship.extra)} extra" if ship.extra else ""
        return joined(
            ship.name,
            f"Type {ship.drive} T-Drive" + (" (dead)" if ship.drive_dead else ""),
            f"range {parsecs(ship.range)}" if ship.range else "",
            f"hull {ship.hull}" + (f" of {ship.full_hull}" if ship.hull < ship.full_hull else ""),
            f"pilot {ship.pilot_name} ({pilot})" if ship.pilot_name else f"pilot {pilot}",
        )

    def _facts(self) -> Facts:
        route, odds = self.route, Forecast(self.settings, self.plan.ship, self.route)
        facts = [
            Fact("Departure", self._date(self.left), f"from {self.origin.name}"),
            Fact("Planned arrival", self._after(route.planned_hours), self._span(route.planned_hours)),
        ]
        for label, share in (("Typical arrival", 0.5), ("Bad case, 1 in 10", 0.9)) if odds.arrives else ():
            facts.append(Fact(label, self._after(odds.quantile(share)), self._span(odds.quantile(share))))
        believed = self.copy.believed or route
        mishaps = f"{route.expected_mishaps:.1f} mishaps expected"
        if chance(believed.mishap) != chance(route.mishap):
            mishaps = f"the crew expects {chance(believed.mishap)}"
        facts += [
            Fact(
                "Still to fly" if self.behind else "Distance",
                parsecs(route.distance),
                counted(len(route.legs), "jump"),
            ),
            Fact("True mishap chance" if self.gm else "Any mishap", chance(route.mishap), mishaps),
            Fact(
                "Ship arrives",
                chance(odds.arrives),
                f"diverted {chance(odds.diverted)}, lost {chance(odds.lost)}",
            ),
        ]
        if (by := self.plan.trip.by) is not None:
            in_time = compare.rough(odds.deadline_chance(by - self.plan.departs))
            facts.append(Fact("In time", in_time, f"by {deadline_text(self.settings, by)}"))
        else:
            facts.append(
                Fact("Meltdown", chance(odds.meltdown), f"mean hull damage {odds.expected_damage:.1f}")
            )
        return Facts(facts)

    def _map(self, others: list[Route], description: str) -> Picture:
        points = [(place.x, place.y) for route in (self.route, *others) for place in route.places]
        trail = [(place.x, place.y) for place in self.behind]
        figure = Figure.of(self.copy, bounds_of(points + trail, 0.9))
        figure = replace(figure, trail=[trail] if trail else ())
        return replace(figure, others=others, layers=Layers(sectors=False)).picture(description)

    def _course(self, leg: Leg) -> Cell:
        mixed = set(self.settings.spaces) != {"t-space"} or leg.space != "t-space"
        texts = cell(joined(SPACE_NAMES[leg.space] if mixed else "", "Charted lane" if leg.charted else ""))
        for hazard in (self.campaign.hazards[key] for key in leg.hazards):
            effect = "impassable" if hazard.impassable else signed(hazard.penalty)
            text = f"{title(self.campaign, hazard)} ({effect}{', secret' * hazard.secret})"
            texts.append(Text(text, "secret" if hazard.secret else "warning"))
        if seen := compare.sighting(self.campaign, leg):
            texts.append(Text(seen, "warning"))
        elif mixed:
            texts.append(Text("unseen", "muted"))
        return texts or cell("Clear space")

    def _roll(self, stage: Stage) -> Cell:
        checks = stage.check, self._check(stage.believed)
        true, believed = (f"{check.needed}+" if check else "none" for check in checks)
        return cell(
            Text(true, "strong" if stage.check else "muted"),
            Text("if called" if stage.check and stage.leg.charted else "", "muted"),
            Text(f"crew: {believed}" if believed != true else "", "secret"),
        )

    def _row(self, stage: Stage) -> list[Cell]:
        leg, star = stage.leg, self._star(stage.leg.end)
        risk, believed = chance(leg.mishap), chance(stage.believed.mishap)
        about = joined(address(self.campaign, star), dict(star.facts).get("UWP", "")) if star else ""
        zone = f"{star.zone} zone" if star and star.zone else ""
        layover = f"layover {duration(leg.layover_hours)}" if leg.layover_hours else ""
        return [
            cell(Text(str(stage.number), "strong")),
            cell(
                Text(f"{leg.start.name} → {leg.end.name}", "strong"),
                Text(joined(about, zone, layover), "warning" if zone else "muted"),
            ),
            cell(self._date(stage.departs)),
            cell(self._date(stage.arrives)),
            cell(parsecs(leg.distance), Text(duration(leg.planned_hours), "muted")),
            self._course(leg),
            self._roll(stage),
            cell(risk, Text(f"crew: {believed}" if believed != risk else "", "secret")),
            [],
        ]

    def _legs(self) -> Grid:
        number = 6 + 9 * max(2, len(str(len(self.stages))))
        columns = [
            Column("#", number, centred=True),
            Column("Leg", 180),
            Column("Depart", 86),
            Column("Arrive", 86),
            Column("Jump", 60),
            Column("Course", 112),
            Column("Roll", 56, centred=True),
            Column("Mishap", 56, centred=True),
            Column("Result", 54, blank=True),
        ]
        flown = [flown_legs.row(self.campaign, entry, self._date) for entry in self.copy.flown]
        return Grid(columns, flown + [self._row(stage) for stage in self.stages], leading=2)

    def _key(self) -> str:
        key = "Dates are as planned. Roll is the number needed on the d20, with every modifier counted."
        if self.behind:
            where = f"{self.route.start.name} on {self._after(0)}"
            key = f"Ticked legs are flown. Every forecast runs from {where}. {key}"
        if any(stage.check and stage.leg.charted for stage in self.stages):
            key += " On a charted lane, roll only if the GM calls for it."
        return key

    def _stars(self) -> list[Star]:
        return list({star.id: star for star in map(self._star, self.route.places) if star}.values())

    def _stops(self) -> Iterator[Block]:
        if noted := [star for star in self._stars() if star.notes.strip()]:
            yield Heading("Ports of call")
            yield from (Note(title(self.campaign, star), cell(star.notes)) for star in noted)

    def _ballot(self) -> list[Block]:
        rows = []
        for letter, route in zip("ABCDEF", self.options, strict=False):
            odds, deadline = Forecast(self.settings, self.plan.ship, route), self.plan.time_left
            why = compare.differences(self.campaign, route, self.route) or "the route in this itinerary"
            timely = "" if deadline is None else f"{compare.rough(odds.deadline_chance(deadline))} in time"
            way = f"Via {', '.join(route.stops[1:-1])}" if len(route.legs) > 1 else "Direct"
            rows.append(
                [
                    cell(Text(letter, "strong")),
                    cell(way, Text(why, "muted")),
                    cell(parsecs(route.distance), Text(counted(len(route.legs), "jump"), "muted")),
                    cell(duration(route.expected_hours), Text(timely, "muted")),
                    cell(chance(route.mishap), Text(f"{route.expected_mishaps:.1f} expected", "muted")),
                    [],
                ]
            )
        columns = [
            Column("#", 28, centred=True),
            Column("Route", 370),
            Column("Distance", 80),
            Column("Mean time", 96),
            Column("Mishap", 94),
            Column("Votes", 60, blank=True),
        ]
        others = [option for option in self.options if option != self.route]
        picture = self._map(others, "A map of the options")
        return [Heading("Options for the crew’s vote"), picture, Grid(columns, rows, leading=2)]

    @cached_property
    def changes(self) -> list[str]:
        return outlook.changes_ahead(self.campaign, self.plan) if self.gm else []

    @cached_property
    def hidden(self) -> list[tuple[str, str]]:
        """What the crew does not know about things on the route. A players' copy has none to find."""
        used = crew_routes.secrets_used(self.campaign, self.route)
        legs = self.route.legs
        features: list[Feature] = [self.plan.ship, *self._stars(), *used]
        features += [self.campaign.hazards[key] for leg in legs for key in leg.hazards]
        features += [self.campaign.stars[key] for leg in legs for key in leg.seen_by]
        found = []
        for each in {feature.id: feature for feature in features}.values():
            said = [f"Secret {type(each).__name__.lower()}." if each.secret or each in used else ""]
            if isinstance(each, Star):
                said.append("Secret watch post." if each.watch_secret and each.watch_ly else "")
                said.append(f"Tags: {', '.join(each.gm_tags)}." if each.gm_tags else "")
            if text := " ".join(filter(None, [*said, each.gm_notes.strip()])):
                found.append((title(self.campaign, each), text))
        return found

    def _secrets(self) -> Iterator[Block]:
        if self.hidden:
            yield Heading("What the crew does not know")
            yield from (Note(name, cell(Text(text, "secret"))) for name, text in self.hidden)

    def _tables(self) -> Iterator[Block]:
        for table in printed_tables(self.settings):
            lengths = [max(map(len, texts)) for texts in zip(table.headings, *table.rows, strict=True)]
            columns = [Column(h, min(n, 70) + 4) for h, n in zip(table.headings, lengths, strict=True)]
            yield Heading(table.title)
            yield Grid(columns, [[cell(text) for text in row] for row in table.rows])

    def document(self) -> dict[str, Any]:
        """What `route --json` prints, with the dates, rolls and notes."""
        ship, deadline = self.plan.ship, self.plan.time_left
        route = compare.route_json(self.campaign, ship, self.route, deadline)
        for stage, leg in zip(self.stages, route["legs"], strict=True):
            star = self._star(stage.leg.end)
            leg["departs"], leg["arrives"] = self._date(stage.departs), self._date(stage.arrives)
            leg["roll"] = stage.check and stage.check.needed
            leg["notes"] = star.notes if star else ""
            if self.gm:
                leg["crew_mishap"] = stage.believed.mishap if self.copy.believed else None
                leg["gm_notes"] = star.gm_notes if star else ""
        fields = ("name", "drive", "range", "hull", "pilot_name", "pilot", "save", "extra")
        document = {
            "copy": "gm" if self.gm else "players",
            "campaign": self.settings.name,
            "ship": {field: getattr(ship, field) for field in fields},
            "departure": self._date(self.left),
            "flown": [flown_legs.record(self.campaign, entry, self._date) for entry in self.copy.flown],
            **route,
        }
        if self.plan.trip.by is not None:
            document["deadline"] = deadline_text(self.settings, self.plan.trip.by)
        if self.copy.request.options:
            document["options"] = [compare.route_json(self.campaign, ship, o, deadline) for o in self.options]
        if self.gm:
            document["changes"] = self.changes
            document["secrets"] = [{"name": name, "text": text} for name, text in self.hidden]
        return document

    def rows(self) -> list[list[Any]]:
        """A heading, then a row for each leg."""
        document = self.document()
        keys = [
            "from",
            "to",
            "departs",
            "arrives",
            "distance",
            "space",
            "charted",
            "hazards",
            "penalty",
            "exposed",
            "seen_by",
            "roll",
            "planned_hours",
            "expected_hours",
            "layover_hours",
            "mishap",
            "notes",
            *(["crew_mishap", "gm_notes"] if self.gm else []),
        ]
        rows = [
            [number, *(_flat(leg[key]) for key in keys), "", document["copy"]]
            for number, leg in enumerate(document["legs"], 1)
        ]
        flown = [
            ["flown", *(_flat(leg.get(key)) for key in keys), leg["result"], document["copy"]]
            for leg in document["flown"]
        ]
        return [["leg", *keys, "result", "copy"], *flown, *rows]


def _flat(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return round(value, 6)
    return "; ".join(value) if isinstance(value, list) else "" if value is None else value

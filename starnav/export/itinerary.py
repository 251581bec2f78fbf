"""What an itinerary says, as a handout."""

from collections.abc import Iterator

from propcache.api import cached_property

from starnav.export.figure import Figure
from starnav.export.gate import Copy
from starnav.export.handout import (
    Block,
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
    rules_text,
)
from starnav.export.leg_table import LegTable, Stage
from starnav.export.ships import ship_line
from starnav.model import Feature, Lane, Place, Plan, Route, Star
from starnav.model.calendar import date_text
from starnav.model.places import title
from starnav.model.words import average, chance, counted, distance, duration
from starnav.pages.notes import as_text
from starnav.render import Layers
from starnav.render.viewport import bounds_of
from starnav.routing import Planner
from starnav.routing.forecast import Forecast
from starnav.routing.report import ballot, behind, compare, costs, crew_routes, outlook
from starnav.routing.report.deadlines import deadline_text
from starnav.rules import Rules, printed_tables
from starnav.rules.traits import capital, jumps, money, traits


def _kind(feature: Feature) -> str:
    is_gate = isinstance(feature, Lane) and feature.hours is not None
    return "gate" if is_gate else type(feature).__name__.lower()


class Itinerary:
    def __init__(self, copy: Copy, plan: Plan) -> None:
        self.copy, self.plan, self.route = copy, plan, plan.route
        self.campaign, self.settings, self.gm = copy.campaign, copy.campaign.settings, copy.request.gm
        self.rules = Rules(self.settings, plan.ship)
        self.book, self.has = self.rules.book, traits(self.rules.book)
        self.behind = behind.places(self.campaign, copy.flown)
        self.origin = self.behind[0] if self.behind else self.route.start
        self.left = copy.flown[0].began if copy.flown else plan.departs

    @cached_property
    def stages(self) -> list[Stage]:
        stages, hour = [], self.plan.departs
        pairs = zip(self.route.legs, (self.copy.believed or self.route).legs, strict=True)
        for number, (leg, believed) in enumerate(pairs, 1):
            stages.append(Stage(number, leg, hour + leg.waiting_hours, hour + leg.planned_hours, believed))
            hour += leg.planned_hours + leg.layover_hours
        return stages

    @cached_property
    def options(self) -> dict[str, Route]:
        return ballot.lettered(self.plan)

    def date(self, hours: float) -> str:
        # To the minute only on a trip so quick that the day says little.
        quick = any(leg.planned_hours < 24 for leg in self.route.legs)
        return date_text(self.settings, hours, time=quick)

    def _after(self, hours: float) -> str:
        return self.date(self.plan.departs + hours)

    def _span(self, hours: float) -> str:
        return f"{duration(hours)} to go" if self.behind else duration(hours)

    def _star(self, place: Place) -> Star | None:
        return self.campaign.stars.get(place.star or "")

    def handout(self) -> Handout:
        first: list[Block] = [self._facts(), self._map({}, "A map of the route")]
        if self.stages or self.copy.flown:
            first += self._legs()
        planner = Planner(self.campaign, self.plan.ship, self.plan.departs)
        if obstacles := planner.obstacles(self.route, self.plan.trip):
            first.append(Note("The way is barred", [Text(reason, "warning") for reason in obstacles]))
        if self.changes:
            first.append(Note("Changes on the way", [Text(change, "secret") for change in self.changes]))
        first += [*self._stops(), *(self._secrets() if self.gm else [Signatures(["Astrogator", "Captain"])])]
        sections = [first]
        if self.copy.request.options and len(self.options) > 1:
            sections.append(self._ballot())
        elif self.copy.request.options:
            first.insert(
                2 + bool(self.stages or self.copy.flown),
                Note("", cell("There is no other route to vote on.")),
            )
        if self.gm and (tables := list(self._tables())):
            sections.append(tables)
        title = f"{self.origin.name} → {self.route.stops[-1]}"
        ship = joined(ship_line(self.rules), rules_text(self.settings))
        return Handout("Astrogator’s itinerary", title, ship, self.settings.name, self.gm, sections)

    def _risks(self, odds: Forecast) -> Iterator[Fact]:
        route, has, mishap = self.route, self.has, self.book.words.mishap
        if has.mishaps:
            believed = self.copy.believed or route
            detail = f"{average(route.expected_mishaps)} {mishap}s expected" if route.expected_mishaps else ""
            if chance(believed.mishap) != chance(route.mishap):
                detail = f"the crew expects {chance(believed.mishap)}"
            yield Fact(f"True {mishap} chance" if self.gm else f"Any {mishap}", chance(route.mishap), detail)
        if has.can_fail:
            fates = (("diverted", has.diverts, odds.diverted), ("lost", has.loses, odds.lost))
            detail = ", ".join(f"{fate} {chance(share)}" for fate, possible, share in fates if possible)
            yield Fact("Ship arrives", chance(odds.arrives), detail)

    def _facts(self) -> Facts:
        route, has, odds = self.route, self.has, Forecast(self.settings, self.plan.ship, self.route)
        arrival = "Planned arrival" if has.dice else "Arrival"
        facts = [
            Fact("Departure", self.date(self.left), f"from {self.origin.name}"),
            Fact(arrival, self._after(route.planned_hours), self._span(route.planned_hours)),
        ]
        if has.dice and odds.arrives:
            for label, share in (("Typical arrival", 0.5), ("Bad case, 1 in 10", 0.9)):
                facts.append(Fact(label, self._after(odds.quantile(share)), self._span(odds.quantile(share))))
        length = "Still to fly" if self.behind else "Distance"
        facts += [
            Fact(length, distance(route.distance, self.settings), jumps(self.book, len(route.legs))),
            *self._risks(odds),
        ]
        if (by := self.plan.trip.by) is not None:
            in_time = compare.in_time_text(self.book, odds.deadline_chance(by - self.plan.departs))
            facts.append(Fact("In time", in_time, f"by {deadline_text(self.settings, by)}"))
        elif has.disasters:
            damage = f"mean hull damage {odds.expected_damage:.1f}" if has.damage else ""
            facts.append(Fact(capital(self.book.words.disaster), chance(odds.meltdown), damage))
        if route.cost:
            stops = sum(leg.refuel is not None for leg in route.legs)
            detail = counted(stops, "refuelling") if stops else ""
            facts.append(
                Fact("Still to pay" if self.behind else "Cost", money(self.book, route.cost), detail)
            )
        return Facts(facts)

    def _map(self, options: dict[str, Route], description: str) -> Picture:
        points = [(place.x, place.y) for route in (self.route, *options.values()) for place in route.places]
        trail = [(place.x, place.y) for place in self.behind]
        figure = Figure.of(self.copy, bounds_of(points + trail, 0.9))
        figure = figure.showing(trail=[trail] if trail else (), letters=tuple(options.items()))
        return figure.showing(layers=Layers(sectors=False)).picture(description)

    def _legs(self) -> Iterator[Block]:
        table = LegTable(self.copy, self.rules, self.stages, self.date)
        yield table.grid()
        if cost := costs.cost_text(self.book, self.route):
            yield Note("Cost still to pay" if self.behind else "Total cost", cell(cost))
        key = table.key()
        if self.behind:
            where = f"{self.route.start.name} on {self._after(0)}"
            key = f"Ticked {self.book.words.leg}s are flown. Every forecast runs from {where}. {key}"
        if key:
            yield Note("", cell(Text(key, "muted")))

    def _stars(self) -> list[Star]:
        return list({star.id: star for star in map(self._star, self.route.places) if star}.values())

    def _stops(self) -> Iterator[Block]:
        if noted := [star for star in self._stars() if star.notes.strip()]:
            yield Heading("Ports of call")
            yield from (
                Note(title(self.campaign, star), cell(as_text(self.campaign, star.notes, star.id)))
                for star in noted
            )

    def _ballot(self) -> list[Block]:
        rows, priced = [], any(route.cost for route in self.options.values())
        chosen = next((letter for letter, route in self.options.items() if route == self.route), "")
        for letter, route in self.options.items():
            odds, deadline = Forecast(self.settings, self.plan.ship, route), self.plan.time_left
            why = (
                compare.differences(self.campaign, route, self.route, chosen) or "the route in this itinerary"
            )
            timely = "" if deadline is None else ballot.timely_text(self.book, odds.deadline_chance(deadline))
            row = [
                cell(Text(letter, "strong")),
                cell(ballot.way_text(route), Text(why, "muted")),
                cell(
                    distance(route.distance, self.settings), Text(jumps(self.book, len(route.legs)), "muted")
                ),
                cell(duration(route.expected_hours), Text(timely, "muted")),
            ]
            if self.has.mishaps:
                row.append(
                    cell(chance(route.mishap), Text(f"{average(route.expected_mishaps)} expected", "muted"))
                )
            if priced:
                row.append(cell(money(self.book, route.cost)))
            rows.append([*row, []])
        columns = [
            Column("#", 28, centred=True),
            Column("Route", 370),
            Column("Distance", 80),
            Column("Mean time" if self.has.dice else "Time", 96),
        ]
        if self.has.mishaps:
            columns.append(Column(capital(self.book.words.mishap), 94))
        if priced:
            columns.append(Column("Cost", 90))
        columns.append(Column("Votes", 60, blank=True))
        picture = self._map(self.options, "A map of the options")
        rules = Note(
            "", cell(Text(rules_text(self.settings), "muted"))
        )  # the sheet may be handed round alone
        return [Heading("Options for the crew’s vote"), picture, Grid(columns, rows, leading=2), rules]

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
            said = [f"Secret {_kind(each)}." if each.secret or each in used else ""]
            if isinstance(each, Star):
                said.append("" if each.surveyed else "Not surveyed.")
                said.append("Secret watch post." if each.watch_secret and each.watch_ly else "")
                said.append(f"Tags: {', '.join(each.gm_tags)}." if each.gm_tags else "")
            if text := " ".join(filter(None, [*said, as_text(self.campaign, each.gm_notes, each.id)])):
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

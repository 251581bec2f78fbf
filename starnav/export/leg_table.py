"""An itinerary's table of legs. It has only the columns that the rulebook and the route have a use for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from starnav.export import flown_legs
from starnav.export.gate import Copy
from starnav.export.handout import Cell, Column, Grid, Text, cell, joined
from starnav.model import Leg
from starnav.model.places import address, title
from starnav.model.plan import Refuel
from starnav.model.voyage import LogEntry
from starnav.model.words import chance, distance, duration, signed
from starnav.routing.report import compare, costs
from starnav.rules import Book, Check, Rules, naming
from starnav.rules.traits import capital, fuel_amount, money, traits


class Stage(NamedTuple):
    number: int
    leg: Leg
    departs: float  # calendar hours, as planned
    arrives: float
    believed: Leg  # the crew's figures for it


def check_of(rules: Rules, leg: Leg) -> Check | None:
    return None if leg.rolled else rules.check(leg)


def _needed(check: Check | None) -> str:
    return check._replace(called="").brief if check else "none"


def _refuel_lines(book: Book, refuel: Refuel) -> Cell:
    """The source, and under it the amount, the time and the price."""
    price = money(book, refuel.cost) if refuel.cost else "free"
    terms = joined(fuel_amount(book, refuel.amount), duration(refuel.hours) if refuel.hours else "", price)
    return cell(refuel.name, Text(terms, "muted"))


class LegTable:
    def __init__(
        self, copy: Copy, rules: Rules, stages: Sequence[Stage], date: Callable[[float], str]
    ) -> None:
        self.campaign, self.flown, self.stages = copy.campaign, copy.flown, stages
        self.rules, self.book, self.date = rules, rules.book, date
        self.checks = [check for stage in stages if (check := check_of(rules, stage.leg))]
        self._taken = flown_legs.refuellings(self.campaign, self.flown)
        self.refuels = bool(self._taken) or any(stage.leg.refuel for stage in stages)

    def _name(self, stage: Stage) -> Cell:
        leg, star = stage.leg, self.campaign.stars.get(stage.leg.end.star or "")
        about = joined(address(self.campaign, star), dict(star.facts).get("UWP", "")) if star else ""
        zone = f"{star.zone} zone" if star and star.zone else ""
        layover = f"layover {duration(leg.layover_hours)}" if leg.layover_hours else ""
        return cell(
            Text(f"{leg.start.name} → {leg.end.name}", "strong"),
            Text(joined(about, zone, layover), "warning" if zone else "muted"),
            *(self._course(stage) if self.refuels else ()),
        )

    def _course(self, stage: Stage) -> Cell:
        leg, book, settings = stage.leg, self.book, self.campaign.settings
        ways = book.campaign_ways(settings)
        mixed = ways != (book.main_way,) or (leg.space in book.ways and leg.space != book.main_way)
        way = naming.way_name(settings, leg.space) if mixed else ""
        lane = f"Charted {book.words.lane}" if leg.charted else ""
        if leg.charted and leg.modifier:
            lane += f" ({signed(leg.modifier)})"
        texts = cell(
            Text("Gate", "strong") if leg.is_gate else joined(way, lane),
            f"toll {money(book, leg.toll)}" if leg.toll else "",
        )
        for hazard in (self.campaign.hazards[key] for key in leg.hazards):
            effect = "impassable" if hazard.impassable else signed(hazard.penalty)
            text = f"{title(self.campaign, hazard)} ({effect}{', secret' if hazard.secret else ''})"
            texts.append(Text(text, "secret" if hazard.secret else "warning"))
        if seen := compare.sighting(self.campaign, leg):
            texts.append(Text(seen, "warning"))
        elif any(book.ways[key].exposed != "never" for key in ways):
            texts.append(Text("unseen", "muted"))
        return texts

    def _roll(self, stage: Stage) -> Cell:
        check = check_of(self.rules, stage.leg)
        true, believed = _needed(check), _needed(check_of(self.rules, stage.believed))
        return cell(
            Text(true, "strong" if check else "muted"),
            Text("if called" if check and check.called else "", "muted"),
            Text(f"crew: {believed}" if believed != true else "", "secret"),
        )

    def _risk(self, stage: Stage) -> Cell:
        risk, believed = chance(stage.leg.mishap), chance(stage.believed.mishap)
        return cell(risk, Text(f"crew: {believed}" if believed != risk else "", "secret"))

    def _refuelling(self, stage: Stage) -> Cell:
        true, believed = (costs.refuel_terms(self.book, leg) for leg in (stage.leg, stage.believed))
        return cell(
            *(_refuel_lines(self.book, stage.leg.refuel) if stage.leg.refuel else [Text("no", "muted")]),
            Text(f"crew: {believed or 'no'}" if believed != true else "", "secret"),
        )

    def _departure(self, stage: Stage) -> Cell:
        port = stage.leg.port_hours
        return cell(self.date(stage.departs), Text(f"{duration(port)} in port" if port else "", "muted"))

    def _arrival(self, stage: Stage) -> Cell:
        return cell(self.date(stage.arrives), Text(costs.tank_text(self.book, stage.leg), "muted"))

    def _length(self, stage: Stage) -> Cell:
        return cell(
            distance(stage.leg.distance, self.campaign.settings),
            Text(duration(stage.arrives - stage.departs), "muted"),
        )

    def _columns(self) -> dict[str, tuple[Column, Callable[[Stage], Cell]]]:
        book, has = self.book, traits(self.book)
        number = 6 + 9 * max(2, len(str(len(self.stages))))
        mishap = capital(book.words.mishap)
        columns: dict[str, tuple[Column, Callable[[Stage], Cell]]] = {
            "number": (Column("#", number, centred=True), lambda s: cell(Text(str(s.number), "strong"))),
            "leg": (Column(capital(book.words.leg), 188 if self.refuels else 180), self._name),
            "refuel": (Column("Refuel first", 166), self._refuelling),
            "departs": (Column("Depart", 86), self._departure),
            "arrives": (Column("Arrive", 92 if book.fuel else 86), self._arrival),
            "length": (Column("Length", 60), self._length),
            "course": (Column("Course", 112), lambda stage: self._course(stage) or cell("Clear space")),
        }
        # There is room for only one of the two. With refuelling, a leg's course goes under its name.
        del columns["course" if self.refuels else "refuel"]
        if has.checks:
            columns["roll"] = Column("Roll", 56, centred=True), self._roll
        if has.mishaps:
            columns["risk"] = Column(mishap, max(56, 9 * len(mishap)), centred=True), self._risk
        if has.dice:
            columns["result"] = Column("Result", 54, blank=True), lambda stage: []
        return columns

    def _flown_cells(self, entry: LogEntry) -> dict[str, Cell]:
        cells = flown_legs.cells(self.campaign, entry, self.date)
        taken = (
            text for refuel in self._taken.get(entry.id, ()) for text in _refuel_lines(self.book, refuel)
        )
        cells["refuel"] = [Text(text, "muted") for text, _ in taken]
        if self.refuels:
            cells["leg"] = [*cells["leg"], *cells["course"]]
        return cells

    def grid(self) -> Grid:
        columns = self._columns()
        rows = [[cells.get(key, []) for key in columns] for cells in map(self._flown_cells, self.flown)]
        rows += [[make(stage) for _, make in columns.values()] for stage in self.stages]
        return Grid(
            [column for column, _ in columns.values()], rows, leading=2, zoom=0.86 if self.refuels else 1
        )

    def key(self) -> str:
        """How to read it."""
        said = ["Dates are as planned."] if traits(self.book).dice else []
        if self.refuels:
            said.append(
                f"The ship refuels at the star that a {self.book.words.leg} starts from, before it departs."
            )
        if self.checks:
            dice = " or ".join(dict.fromkeys(str(check.dice) for check in self.checks))
            later = " and ".join(dict.fromkeys(source for check in self.checks for source in check.later))
            but = f" but {later}" if later else ""
            said.append(f"Roll is the number needed on the {dice}, with every modifier counted{but}.")
        if any(check.called for check in self.checks):
            said.append(f"Where it says “if called”, roll only {self.book.words.called}.")
        return " ".join(said)

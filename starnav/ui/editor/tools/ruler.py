"""Measuring between any two points."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Course, Leg, Place, places, words
from starnav.model.units import LY_PER_PARSEC
from starnav.model.words import chance, counted, duration, signed
from starnav.rules import Rules, relay
from starnav.rules.traits import capital, fuel_amount, money, traits
from starnav.ui.editor.tools.drawing import DRAG, DrawingTool, apart
from starnav.ui.map.tool import Pointer
from starnav.ui.widgets.basic import button

_LISTED = 5  # hazards


def relays(campaign: Campaign, a: Place, b: Place) -> bool:
    ends = [campaign.stars.get(place.star or "") for place in (a, b)]
    return relay.exists(campaign.settings) and a.star != b.star and all(s and s.beacon for s in ends)


def _toll(rules: Rules, leg: Leg) -> str:
    return f", toll {money(rules.book, leg.toll)}" if leg.toll else ""


def _way_line(rules: Rules, leg: Leg) -> str:
    book = rules.book
    name = book.way(leg.space).name
    if book.drive and book.way_key(leg.space) == book.main_way:
        name = capital(rules.stats.brief(book.drive)) or name
    lane = f", on a {book.words.lane}" if leg.charted else ""
    if barred := rules.leg_barred(leg):
        return f"{name}{lane}: {barred}"
    # Where the dice decide most of the time, the planned hours alone would say nothing.
    time = duration(leg.planned_hours) if leg.planned_hours else f"about {duration(leg.expected_hours)}"
    risk = f", {book.words.mishap} {chance(leg.mishap)}" if traits(book).mishaps else ""
    fuel = f", burns {fuel_amount(book, rules.burn(leg))}" if book.fuel else ""
    return f"{name}{lane}: {time}{risk}{fuel}{_toll(rules, leg)}"


def reading(campaign: Campaign, a: Place, b: Place) -> str:
    length = places.distance(campaign, a, b)
    lines = [words.distance(length, campaign.settings)]
    if campaign.settings.unit == "pc":
        lines[0] += f"  ·  {length * LY_PER_PARSEC:,.1f} light years"
    elif campaign.is_hex:
        lines[0] += f"  ·  {counted(round(length), 'hex', 'hexes')}"
    try:
        lines += _flight_lines(campaign, a, b, length)
    except StarnavError as error:  # a formula in a GM's book can fail for an unusual leg
        lines.append(str(error))
    return "\n".join(lines)


def _flight_lines(campaign: Campaign, a: Place, b: Place, length: float) -> list[str]:
    from starnav.routing import Planner

    planner, rules = Planner(campaign), Rules(campaign.settings, campaign.ship)
    legs = [planner.leg(a, b, space) for space in rules.spaces]
    lines = []
    if rules.range and not rules.in_range(legs[0] if legs else Course(distance=length)):
        lines.append(f"Beyond the ship's range of {words.distance(rules.range, campaign.settings)}")
    lines += [_way_line(rules, leg) for leg in legs]
    if (gate := planner.leg(a, b, gate=True)).is_gate:
        lines.append(f"Gate: {duration(gate.planned_hours)}{_toll(rules, gate)}")
    keys = {key for leg in legs or [planner.leg(a, b, rules.book.main_way)] for key in leg.hazards}
    crossed = sorted(
        (campaign.hazards[key] for key in keys), key=lambda h: (not h.impassable, h.penalty, h.id)
    )
    names = [
        f"{places.title(campaign, h)} ({'impassable' if h.impassable else signed(h.penalty)})"
        for h in crossed[:_LISTED]
    ]
    more = f" and {len(crossed) - _LISTED} more" if len(crossed) > _LISTED else ""
    lines.append(f"Crosses {', '.join(names)}{more}" if crossed else "Crosses no hazard")
    if relays(campaign, a, b):
        time, loss = relay.hours(campaign.settings, length), relay.loss_chance(campaign.settings)
        wait = duration(time) if time >= 1 / 60 else f"{max(round(time * 3600), 1)} s"
        lines.append(f"Relayed message: {wait}, lost {chance(loss)}")
    return lines


class RulerTool(DrawingTool):
    key, name, icon, shortcut = "ruler", "Ruler", "ruler", "M"
    hint = "Drag, or click two points, for the distance, the time and the hazards between them."

    def options(self) -> list[QWidget]:
        self.roll = button("Send a message: roll for its loss", self._roll, "dice-multiple-outline")
        return [self.roll]

    def activate(self) -> None:
        super().activate()
        self._measure(None)

    def _changed(self, change: Change | None) -> None:
        if change and self._ends:
            a, b = (places.current(self.session.shown, end) for end in self._ends)
            self._measure((a, b))
        super()._changed(change)

    def cancel(self) -> None:
        self._pressed: Pointer | None = None
        self._open = False  # its far end follows the pointer
        self._measure(None)

    def _measure(self, ends: tuple[Place, Place] | None) -> None:
        self._ends = ends
        self.text = reading(self.session.shown, *ends) if ends and ends[0] != ends[1] else ""
        if self.strip:
            self.strip.setVisible(bool(ends and not self._open and relays(self.session.shown, *ends)))

    def press(self, pointer: Pointer) -> bool:
        if not self._open:
            self._pressed, self._open, start = pointer, True, self.canvas.place_at(pointer)
            self._measure((start, start))
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._open and self._ends and (end := self.canvas.place_at(pointer)) != self._ends[1]:
            self._measure((self._ends[0], end))

    def release(self, pointer: Pointer) -> None:
        pressed, self._pressed = self._pressed, None
        if self._open and self._ends and not (pressed and apart(pressed.at, pointer.at) <= DRAG):
            self._open = False
            self._measure((self._ends[0], self.canvas.place_at(pointer)))

    def _roll(self) -> None:
        if self._ends:
            lost, throw = relay.roll_loss(self.session.campaign.settings)
            fate = "is weakened or swallowed on the way" if lost else "gets through"
            a, b = (end.name for end in self._ends)
            self.session.notify(f"The message from {a} to {b} {fate} ({throw.dice}: {throw.value}).")

    def paint(self, painter: QPainter) -> None:
        ends = self._ends or ([self.canvas.place_at(self.hover)] if self.hover else [])
        points = [self.canvas.pixel_of(end) for end in ends]
        self.ink(painter, self.canvas.chart_style.text, fill=0)
        for point in points:
            painter.drawEllipse(point, 8, 8)
        if self.text:
            painter.drawLine(*points)
            self.caption(painter, points[1], self.text)

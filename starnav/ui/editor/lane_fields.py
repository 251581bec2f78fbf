"""What the inspector shows of a lane."""

from collections.abc import Sequence

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Lane
from starnav.model.lookup import find_star
from starnav.model.places import title
from starnav.rules import Book
from starnav.rules.uses import campaign_uses
from starnav.ui.widgets.fields import Entered, Field, action, each, number, only_one, remark, tick
from starnav.ui.widgets.inputs import Color, Line

GATE_TIP = "A gate takes a fixed time at any distance, with no throw, fuel or hazard"
USUAL_GATE_HOURS = 1.0


def _end(name: str, title_: str, noun: str) -> Field:
    def put(lane: Lane, entered: Entered) -> Lane:
        lane = replace(lane, **{name: find_star(entered.shown, entered.value).id})
        if lane.a == lane.b:
            raise StarnavError("A lane joins two different stars.")
        return lane

    def show(campaign: Campaign, lanes: Sequence[Lane]) -> str:
        return title(campaign, campaign.stars[getattr(lanes[0], name)])

    return Field(name, title_, Lane, Line, show, put, only_one, noun=noun)


def _put_gate(lane: Lane, entered: Entered) -> Lane:
    if not entered.value:
        return replace(lane, hours=None)
    return replace(lane, hours=USUAL_GATE_HOURS) if lane.hours is None else lane


def _put_hours(lane: Lane, hours: float | None, campaign: Campaign) -> Lane:
    return replace(lane, hours=hours or 0.0)


def _gates(campaign: Campaign, lanes: Sequence[Lane]) -> bool:
    return all(lane.hours is not None for lane in lanes)


def _has_a_throw(campaign: Campaign, lanes: Sequence[Lane]) -> bool:
    return bool(campaign_uses(campaign.settings).lane_modifiers) and not _gates(campaign, lanes)


def lane_fields(book: Book) -> list[Field]:
    return [
        _end("a", "From", "start"),
        _end("b", "To", "end"),
        Field("color", "Colour", Lane, Color),
        action("one_way", "One-way, toll or gate…", Lane, put=lambda lane, entered: lane, noun="passage"),
        tick("one_way", "One-way", Lane, noun="direction", tip="It counts only from its start to its end"),
        action(
            "one_way",
            "Turn it round",
            Lane,
            put=lambda lane, entered: replace(lane, a=lane.b, b=lane.a),
            when=lambda campaign, lanes: all(lane.one_way for lane in lanes),
            noun="direction",
            beside=True,
        ),
        tick(
            "hours",
            "Gate: a fixed time at any distance",
            Lane,
            noun="kind",
            show=each(lambda lane: lane.hours is not None),
            put=_put_gate,
            tip=GATE_TIP,
        ),
        number("hours", "Takes", Lane, wording="{} h", put=_put_hours, when=_gates, noun="time"),
        remark(
            "hours",
            Lane,
            lambda campaign, lanes: "No throw, fuel or hazard.",
            when=_gates,
            noun="what a gate is",
        ),
        number(
            "toll", f"Toll ({book.words.money})", Lane, low=0.01, step=100, none="None", tip="For each use"
        ),
        number(
            "modifier",
            "Modifier",
            Lane,
            when=_has_a_throw,
            tip="It helps (+) or hinders (−) the throw that a hazard's penalty would",
        ),
    ]

"""The battle's forms, and a place to throw a die."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from starnav.battle import turns
from starnav.battle.table import find, name_of, put, refitted, section_names
from starnav.model import Campaign, Change
from starnav.model.battle import Battle, Fleet, Order, Piece, Terrain, Warship
from starnav.rules.dice import Dice, Roller
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import button, row
from starnav.ui.widgets.die_box import DieBox
from starnav.ui.widgets.fields import Entered, Field, each, number, text, tick
from starnav.ui.widgets.inputs import Among, Choice, Color
from starnav.ui.widgets.record_form import RecordForm

_FIRST_ORDER = Order(turn=2, section=1)
_LAYOUTS = {"sections": "2-foot sections", "quadrants": "Quadrants"}

TABLE = [
    number("width", "Width (″)", Battle),
    number("depth", "Depth (″)", Battle),
    Field("layout", "Split into", Battle, partial(Choice, _LAYOUTS), noun="layout"),
    number("share", "Points on the table (%)", Battle, get=turns.share),
]
FIGURES = [
    number("points", "Victory points", Warship, high=1_000_000),
    number("size", "Size", Warship),
    number("drive_damage", "Drive damage (%)", Warship),
    tick("archaic", "Archaic", Warship),
    tick("helpless", "Helpless", Warship),
]
POSITION = [
    number("x", "From left (″)", Piece, noun="position"),
    number("y", "From top (″)", Piece, noun="position"),
    number("facing", "Facing (°)", Warship, step=15),
    number("radius", "Base radius (″)", Warship, low=0.1, high=6, step=0.1),
    number("radius", "Radius (″)", Terrain, low=0.1),
    number("atmosphere", "Atmosphere (″)", Terrain, when=lambda _, t: t[0].kind == "planet"),
]


def identity(state: BattleState) -> list[Field]:
    """What an item is called and whose it is, and a reserve's order."""

    def fleets(campaign: Campaign, ships: Any) -> Any:
        return {fleet.id: name_of(fleet) for fleet in state.battle.fleets}, ships[0].fleet

    def reserve(ship: Warship, entered: Entered) -> Battle:
        return turns.reserve(state.battle, ship, _FIRST_ORDER if entered.value else None)

    def reorder(ship: Warship, **given: int) -> Battle:
        return turns.reserve(state.battle, ship, replace(ship.order or _FIRST_ORDER, **given))

    def held_back(campaign: Campaign, ships: Any) -> bool:
        return not state.battle.turn and ships[0].order is not None

    return [
        text("name", "Name", Fleet),
        Field("color", "Colour", Fleet, Color),
        text("name", "Name", Piece),
        Field("fleet", "Fleet", Warship, Among, fleets),
        tick(
            "order",
            "Starts in reserve, in secret",
            Warship,
            put=reserve,
            show=each(lambda ship: ship.state == "reserve"),
            when=lambda *_: not state.battle.turn,
        ),
        number(
            "order",
            "Arrives on turn",
            Warship,
            low=1,
            high=999,
            whole=True,
            when=held_back,
            noun="order",
            get=lambda ship: ship.order.turn,
            put=lambda ship, turn, _: reorder(ship, turn=turn),
        ),
        Field(
            "order",
            "Arrives in",
            Warship,
            Among,
            when=held_back,
            noun="order",
            show=lambda _, ships: (section_names(state.battle), ships[0].order.section),
            put=lambda ship, entered: reorder(ship, section=entered.value),
        ),
    ]


def battle_form(state: BattleState, fields: list[Field]) -> RecordForm:
    """A battle is one record, so an edit for any part of it is stored as a new whole."""

    def store(field: Field, part: Any, entered: Entered) -> Change:
        new = field.applied(part, entered)
        battle = refitted(new if isinstance(new, Battle) else put(state.battle, new))
        return entered.campaign.edit(f"Edit {field.subject} in the battle", [battle])

    def parts(campaign: Campaign, ids: frozenset[str]) -> list[Any]:
        return [state.battle if key == state.battle.id else find(state.battle, key) for key in ids]

    return RecordForm(state.session, [field._replace(put=partial(store, field)) for field in fields], parts)


class Throw(QWidget):
    """Roll, or type the real dice. `thrown` checks the range, and says whether it took the total."""

    def __init__(self, dice: Dice, thrown: Callable[[int], bool]) -> None:
        super().__init__()
        self.roll = button(f"Roll {dice}", lambda: thrown(Roller().throw(dice)[0]), "dice-d10", primary=True)
        self.typed = DieBox(thrown)
        self.typed.expect(dice)
        self.setLayout(row(self.typed, self.roll))

"""The battle's forms, and a place to throw a die."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from starnav.battle import turns
from starnav.battle.table import find, name_of, put, refitted, section_names
from starnav.model import Campaign, Change
from starnav.model.battle import MAX_SIDE, MIN_SIDE, Battle, Fleet, Order, Piece, Terrain, Warship
from starnav.rules.dice import Dice, Roller
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import button, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.die_box import DieBox
from starnav.ui.widgets.fields import Entry, Field, each, number, text, tick
from starnav.ui.widgets.form import Form
from starnav.ui.widgets.inputs import Choice, Color

_FIRST_ORDER = Order(turn=2, section=1)
_LAYOUTS = {"sections": "2-foot sections", "quadrants": "Quadrants"}

TABLE = [
    number("width", "Width (″)", Battle, MIN_SIDE, MAX_SIDE, whole=True),
    number("depth", "Depth (″)", Battle, MIN_SIDE, MAX_SIDE, whole=True),
    Field("layout", "Split into", Battle, partial(Choice, _LAYOUTS), noun="layout"),
    number("share", "Points on the table (%)", Battle, 0, 100, whole=True, get=turns.share),
]
FIGURES = [
    number("points", "Victory points", Warship, 0, 1_000_000, whole=True),
    number("size", "Size", Warship, 0, 1000),
    number("drive_damage", "Drive damage (%)", Warship, 0, 100, whole=True),
    tick("archaic", "Archaic", Warship),
    tick("helpless", "Helpless", Warship),
]
POSITION = [
    number("x", "From left (″)", Piece, 0, MAX_SIDE, noun="position"),
    number("y", "From top (″)", Piece, 0, MAX_SIDE, noun="position"),
    number("facing", "Facing (°)", Warship, 0, 359, whole=True),
    number("radius", "Base radius (″)", Warship, 0.1, 6),
    number("radius", "Radius (″)", Terrain, 0.1, MAX_SIDE),
    number("atmosphere", "Atmosphere (″)", Terrain, 0, MAX_SIDE, when=lambda _, t: t[0].kind == "planet"),
]


def offer(box: Picker, choices: Mapping[Any, str]) -> None:
    """Fill the box, keeping its choice if that is still on offer."""
    chosen = box.currentData()
    box.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.clear()
    for value, caption in choices.items():
        box.addItem(caption, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))


class _Among(Choice):
    """A choice among things that come and go, so it is shown them along with its value."""

    def __init__(self) -> None:
        super().__init__({})

    def show(self, value: Any) -> None:
        offer(self.widget, value[0])
        self.widget.choose(value[1])


def identity(state: BattleState) -> list[Field]:
    """What an item is called and whose it is, and a reserve's order."""

    def fleets(campaign: Campaign, ships: Any) -> Any:
        return {fleet.id: name_of(fleet) for fleet in state.battle.fleets}, ships[0].fleet

    def reserve(ship: Warship, entry: Entry) -> Battle:
        return turns.reserve(state.battle, ship, _FIRST_ORDER if entry.value else None)

    def reorder(ship: Warship, **given: int) -> Battle:
        return turns.reserve(state.battle, ship, replace(ship.order or _FIRST_ORDER, **given))

    def held_back(campaign: Campaign, ships: Any) -> bool:
        return not state.battle.turn and ships[0].order is not None

    return [
        text("name", "Name", Fleet),
        Field("color", "Colour", Fleet, Color),
        text("name", "Name", Piece),
        Field("fleet", "Fleet", Warship, _Among, fleets),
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
            1,
            999,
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
            _Among,
            when=held_back,
            noun="order",
            show=lambda _, ships: (section_names(state.battle), ships[0].order.section),
            put=lambda ship, entry: reorder(ship, section=entry.value),
        ),
    ]


def battle_form(state: BattleState, fields: list[Field]) -> Form:
    """A battle is one record, so an entry for any part of it is stored as a new whole."""

    def store(field: Field, part: Any, entry: Entry) -> Change:
        new = field.put(part, entry) if field.put else replace(part, **{field.name: entry.value})
        battle = refitted(new if isinstance(new, Battle) else put(state.battle, new))
        return entry.campaign.edit(f"Edit {field.subject} in the battle", [battle])

    def parts(campaign: Campaign, ids: frozenset[str]) -> list[Any]:
        return [state.battle if key == state.battle.id else find(state.battle, key) for key in ids]

    return Form(state.session, [field._replace(put=partial(store, field)) for field in fields], parts)


class Throw(QWidget):
    """Roll, or type the real dice. `thrown` checks the range, and says whether it took the total."""

    def __init__(self, dice: Dice, thrown: Callable[[int], bool]) -> None:
        super().__init__()
        self.roll = button(f"Roll {dice}", lambda: thrown(Roller().throw(dice)[0]), "dice-d10", primary=True)
        self.typed = DieBox(thrown)
        self.typed.expect(dice)
        self.setLayout(row(self.typed, self.roll))

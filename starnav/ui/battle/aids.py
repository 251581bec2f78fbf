"""The three aids: an archaic ship's turns, its attacks, and the foldspace knock-out."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from starnav.battle import aids
from starnav.battle.figures import KNOCK_OUT
from starnav.battle.table import find, name_of
from starnav.errors import StarnavError
from starnav.model.battle import Warship
from starnav.model.words import counted, signed
from starnav.ui.battle.fields import Throw, offer
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import column, label, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.numbers import Amount


class Aids(QWidget):
    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self.speed = Amount("Speed", self._work_out, 1000, "Speed {}", decimals=0)
        self.degrees = Amount("Turn", self._work_out, 360, "Turn {}°", decimals=0)
        self.speed.settle(12)
        self.degrees.settle(90)
        self.degrees.setSingleStep(15)
        self.attacker, self.target = Picker("Attacker", {}), Picker("Target", {})
        self.surprise = QCheckBox("With surprise")
        self.damaged = QCheckBox("The hit does damage")
        self.damaged.setChecked(True)
        self.cost, self.modifier = label(wrap=True), label(wrap=True)
        self.throw = Throw(KNOCK_OUT, self._knock_out)
        self.cost.setContentsMargins(0, 0, 0, 14)
        self.modifier.setContentsMargins(0, 0, 0, 14)
        attack, top = QFormLayout(), KNOCK_OUT.high
        for box in (self.attacker, self.target):
            attack.addRow(box.accessibleName(), box)
            box.activated.connect(self._work_out)
        attack.addRow("", self.surprise)
        self.surprise.clicked.connect(self._work_out)
        self.setLayout(
            column(
                label("An archaic ship turns", "heading"),
                row(self.speed, self.degrees),
                self.cost,
                label("An attack", "heading"),
                attack,
                self.modifier,
                label(f"It was a natural {top}", "heading"),
                label(
                    f"Throw again. A second {top} knocks out the target's foldspace drive.",
                    "muted",
                    wrap=True,
                ),
                self.damaged,
                self.throw,
                None,
                margin=8,
            )
        )
        state.changed.connect(self._refresh)

    def _ship(self, box: Picker) -> Warship | None:
        ship = find(self.state.battle, box.currentData())
        return ship if isinstance(ship, Warship) else None

    def _refresh(self) -> None:
        ships = [ship for ship in self.state.battle.ships if ship.on_table]
        for box, listed in ((self.attacker, ships), (self.target, ships[::-1])):
            offer(box, {ship.id: name_of(ship) + " (archaic)" * ship.archaic for ship in listed})
        self._work_out()

    def _work_out(self, *edit: object) -> None:
        cost = aids.turning_cost(round(self.speed.value()), round(self.degrees.value()))
        self.cost.setText(f"It pays {counted(cost, 'point')}. Other ships turn for free.")
        attacker, target = self._ship(self.attacker), self._ship(self.target)
        self.throw.setEnabled(target is not None)
        if not attacker or not target or attacker is target:
            self.modifier.setText("Choose two ships that are on the table.")
            return
        try:
            parts = aids.attack_modifiers(self.state.battle, attacker, target, self.surprise.isChecked())
        except StarnavError as error:
            self.modifier.setText(str(error))
            return
        total = (
            f"{signed(sum(amount for _, amount in parts))} to attack"
            if parts
            else "No modifier from these rules."
        )
        self.modifier.setText(
            "\n".join([total, *(f"  {signed(amount)}: {source}" for source, amount in parts)])
        )

    def _knock_out(self, second: int) -> bool:
        if not (target := self._ship(self.target)):
            return False
        damaged = self.damaged.isChecked()
        return self.state.do(
            f"Natural {KNOCK_OUT.high} on {name_of(target)}",
            lambda battle: aids.knock_out(battle, target, second, damaged),
        )

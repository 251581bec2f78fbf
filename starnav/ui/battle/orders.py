"""What the chosen ship can be told to do: leave, or arrive."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.battle import arrival, turns
from starnav.battle.figures import SCATTER
from starnav.battle.table import name_of, section_name, section_names
from starnav.model.battle import Battle, Warship
from starnav.model.words import chance
from starnav.ui.battle.fields import Throw, offer
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import boxed, button, column, label, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.numbers import Amount


def _arrival_hint(battle: Battle, ship: Warship) -> str:
    cut = sum(odds for landing, odds in arrival.spread(battle, ship) if landing.blocked_by)
    return (
        f"Click a spot in {section_name(battle, ship.section)}, and drag to set the facing. The bars show "
        "where the dice can put the ship. " + (f"Chance of a blocked shift: {chance(cut)}." if cut else "")
    )


def _situation(battle: Battle, ship: Warship) -> str:
    if ship.state == "due":
        return arrival.bad_aim(battle, ship) or _arrival_hint(battle, ship)
    if ship.state == "leaving":
        reason = turns.held_back(battle, ship)
        return (
            f"As things stand it fails to leave: {reason}."
            if reason
            else "It leaves as the next turn starts."
        )
    if ship.state == "away":
        return "It has crossed over." if ship.order else "It has left the battle for good."
    if turns.just_arrived(battle, ship):
        return arrival.RESTRICTIONS
    reason = turns.cannot_declare(battle, ship) if battle.turn and ship.on_table else None
    return f"It cannot leave: {reason}." if reason else ""


class Orders(QWidget):
    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self.situation, self.secret = label(wrap=True), label(role="secret", wrap=True)
        self.returns, self.back_in = QCheckBox("Will return after"), Picker("Where it returns", {})
        self.away = Amount("Turns away", lambda _: None, 999, "{} turn(s)", least=1, decimals=0)
        self.returns.toggled.connect(self._enable_return)
        self._enable_return(False)
        self.declare = button("Declare that it leaves", self._declare, "exit-run")
        self._leaving = boxed(column(row(self.returns, self.away, self.back_in), self.declare))
        self.throw = Throw(SCATTER, self._arrive)
        self.setLayout(column(self.situation, self.secret, self._leaving, self.throw))
        self._shown = ""

    def _enable_return(self, on: bool) -> None:
        self.away.setEnabled(on)
        self.back_in.setEnabled(on)

    def show_ship(self, battle: Battle, ship: Warship) -> None:
        if self._shown != ship.id:  # one ship's secret note must not stay up for the next
            self._shown = ship.id
            self.returns.setChecked(False)
            self.away.setValue(1)
            self.back_in.setCurrentIndex(0)
        offer(self.back_in, section_names(battle))
        self.situation.setText(_situation(battle, ship))
        if order := ship.order:
            self.secret.setText(
                f"Secret: due on turn {order.turn}, in {section_name(battle, order.section)}."
            )
        self.throw.setEnabled(ship.state == "due" and not arrival.bad_aim(battle, ship))
        for widget, wanted in (
            (self.situation, self.situation.text()),
            (self.secret, battle.turn and order),
            (self._leaving, not turns.cannot_declare(battle, ship)),
            (self.throw, ship.state == "due"),
        ):
            widget.setVisible(bool(wanted))

    def _do(self, text: str, step: Callable[[Battle, Warship], Battle]) -> bool:
        ship = self.state.item
        if not isinstance(ship, Warship):
            return False
        return self.state.do(f"{name_of(ship)} {text}", lambda battle: step(battle, ship))

    def _declare(self) -> None:
        back = (round(self.away.value()), self.back_in.currentData()) if self.returns.isChecked() else None
        self._do("declares that it leaves", lambda battle, ship: turns.declare(battle, ship, back))

    def _arrive(self, total: int) -> bool:
        if done := self._do("arrives", lambda battle, ship: arrival.arrive(battle, ship, total)):
            self.state.select_due()
        return done

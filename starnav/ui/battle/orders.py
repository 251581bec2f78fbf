"""What the chosen ship can be told to do: leave, or arrive."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from starnav.battle import arrival, turns
from starnav.battle.figures import SCATTER
from starnav.battle.table import name_of, section_name, section_names
from starnav.model.base import Value
from starnav.model.battle import Battle, Warship
from starnav.model.words import chance
from starnav.ui.battle.fields import Throw
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import boxed, button, column, label
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, number, tick
from starnav.ui.widgets.inputs import Among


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


class _Return(Value, frozen=True):
    """Whether a ship that leaves will be back, and when and where."""

    returns: bool = False
    turns_away: int = 1
    section: int = 1


def _return_fields(state: BattleState) -> list[Field]:
    def returning(campaign: object, drafts: Sequence[_Return]) -> bool:
        return drafts[0].returns

    return [
        tick("returns", "Will return after", _Return),
        number(
            "turns_away",
            "Turns away",
            _Return,
            low=1,
            high=999,
            wording="{} turn(s)",
            beside=True,
            enabled=returning,
        ),
        Field(
            "section",
            "Where it returns",
            _Return,
            Among,
            show=lambda _, drafts: (section_names(state.battle), drafts[0].section),
            beside=True,
            enabled=returning,
        ),
    ]


class Orders(QWidget):
    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self.situation, self.secret = label(wrap=True), label(role="secret", wrap=True)
        self.form = DraftForm(state.session, _return_fields(state))
        self.declare = button("Declare that it leaves", self._declare, "exit-run")
        self._leaving = boxed(column(self.form, self.declare))
        self.throw = Throw(SCATTER, self._arrive)
        self.setLayout(column(self.situation, self.secret, self._leaving, self.throw))
        self._shown = ""

    def show_ship(self, battle: Battle, ship: Warship) -> None:
        if self._shown != ship.id:  # one ship's secret note must not stay up for the next
            self._shown = ship.id
            self.form.present(_Return(), afresh=True)
        draft = self.form.draft(_Return)
        self.form.present(draft if draft.section in section_names(battle) else replace(draft, section=1))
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
        if not self.form.complete():
            return
        draft = self.form.draft(_Return)
        back = (draft.turns_away, draft.section) if draft.returns else None
        self._do("declares that it leaves", lambda battle, ship: turns.declare(battle, ship, back))

    def _arrive(self, total: int) -> bool:
        if done := self._do("arrives", lambda battle, ship: arrival.arrive(battle, ship, total)):
            self.state.select_due()
        return done

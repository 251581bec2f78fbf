"""The three aids: an archaic ship's turns, its attacks, and the foldspace knock-out."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.battle import aids
from starnav.battle.figures import KNOCK_OUT
from starnav.battle.table import find, name_of
from starnav.errors import StarnavError
from starnav.model.base import Value
from starnav.model.battle import Warship
from starnav.model.words import counted, signed
from starnav.ui.battle.fields import Throw
from starnav.ui.battle.state import BattleState
from starnav.ui.widgets.basic import column, label
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, number, tick
from starnav.ui.widgets.inputs import Among


class _Turn(Value, frozen=True):
    speed: int = 12
    degrees: int = 90


class _Attack(Value, frozen=True):
    attacker: str = ""
    target: str = ""
    surprise: bool = False


_TURN_FIELDS = [
    number("speed", "", _Turn, low=0, high=1000, wording="Speed {}", noun="Speed"),
    number("degrees", "", _Turn, low=0, high=360, step=15, wording="Turn {}°", noun="Turn", beside=True),
]


class Aids(QWidget):
    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self._names: dict[str, str] = {}  # of the ships on the table, by id
        self.turn = DraftForm(state.session, _TURN_FIELDS)
        self.turn.present(_Turn())
        self.attack = DraftForm(
            state.session,
            [
                self._ship_field("attacker"),
                self._ship_field("target"),
                tick("surprise", "With surprise", _Attack, indented=True),
            ],
        )
        self.attack.present(_Attack())
        self.turn.changed.connect(self._work_out)
        self.attack.changed.connect(self._work_out)
        self.damaged = QCheckBox("The hit does damage")
        self.damaged.setChecked(True)
        self.cost, self.modifier = label(wrap=True), label(wrap=True)
        self.throw = Throw(KNOCK_OUT, self._knock_out)
        self.cost.setContentsMargins(0, 0, 0, 14)
        self.modifier.setContentsMargins(0, 0, 0, 14)
        top = KNOCK_OUT.high
        self.setLayout(
            column(
                label("An archaic ship turns", "heading"),
                self.turn,
                self.cost,
                label("An attack", "heading"),
                self.attack,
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

    def _ship_field(self, name: str) -> Field:
        def show(campaign: object, attacks: Sequence[_Attack]) -> tuple[dict[str, str], str]:
            return self._names, getattr(attacks[0], name)

        return Field(name, name.capitalize(), _Attack, Among, show)

    def _ship(self, key: str) -> Warship | None:
        ship = find(self.state.battle, key)
        return ship if isinstance(ship, Warship) else None

    def _refresh(self) -> None:
        self._names = {
            ship.id: f"{name_of(ship)} (archaic)" if ship.archaic else name_of(ship)
            for ship in self.state.battle.ships
            if ship.on_table
        }
        attack = self.attack.draft(_Attack)
        if attack.attacker not in self._names:
            attack = replace(attack, attacker=next(iter(self._names), ""))
        if attack.target not in self._names:
            attack = replace(attack, target=next(reversed(self._names), ""))
        self.attack.present(attack)
        self._work_out()

    def _work_out(self) -> None:
        turn = self.turn.draft(_Turn)
        cost = aids.turning_cost(turn.speed, turn.degrees)
        self.cost.setText(f"It pays {counted(cost, 'point')}. Other ships turn for free.")
        self.cost.setVisible(not self.turn.problem)
        attack = self.attack.draft(_Attack)
        attacker = self._ship(attack.attacker)
        target = self._ship(attack.target)
        self.throw.setEnabled(target is not None)
        if not attacker or not target or attacker is target:
            self.modifier.setText("Choose two ships that are on the table.")
            return
        try:
            parts = aids.attack_modifiers(self.state.battle, attacker, target, surprise=attack.surprise)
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
        if not (target := self._ship(self.attack.draft(_Attack).target)):
            return False
        damaged = self.damaged.isChecked()
        return self.state.do(
            f"Natural {KNOCK_OUT.high} on {name_of(target)}",
            lambda battle: aids.knock_out(battle, target, second, damaged=damaged),
        )

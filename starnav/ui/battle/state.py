"""What the parts of the battle window share: the battle, the selection, and the way to edit."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from starnav.battle.current import current_battle
from starnav.battle.table import Item, find, name_of, put, removed
from starnav.errors import StarnavError
from starnav.generate.names import Names
from starnav.model import Change, new_id
from starnav.model.battle import Battle, Fleet, Warship
from starnav.ui.core.session import Notice
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.inputs import COLORS

_FLEETS = ("Blue", "Red", "Green", "Gold", "Violet", "Teal")


def new_fleet(number: int) -> Fleet:
    name = _FLEETS[number % len(_FLEETS)]
    return Fleet(id=new_id(), name=f"{name} fleet", color=next(c for c in COLORS if COLORS[c] == name))


class BattleState(QObject):
    changed = Signal()
    said = Signal(str)  # why an edit was refused; empty once one has been done

    def __init__(self, window: MainWindow, parent: QObject) -> None:
        super().__init__(parent)
        self.window, self.session = window, window.session
        self.selected: str | None = None
        self._blank = Battle(id=new_id(), fleets=(new_fleet(0), new_fleet(1)))
        self._fleet = ""
        self._names = Names()
        self.session.noticed.connect(self._noticed)

    @property
    def stored(self) -> Battle | None:
        return current_battle(self.session.campaign.battles, self.session.campaign.settings)

    @property
    def battle(self) -> Battle:
        """An empty table until the first edit stores one."""
        return self.stored or self._blank

    @property
    def item(self) -> Item | None:
        return find(self.battle, self.selected)

    def heard(self, change: Change | None) -> None:
        if change is None or change.touches(Battle):
            self.said.emit("")
            self.changed.emit()

    def _noticed(self, notice: Notice) -> None:
        if notice.error:  # the main window's message may be behind this one
            self.said.emit(notice.text)

    def select(self, key: str | None) -> None:
        self.selected = key
        if isinstance(item := self.item, Fleet | Warship):
            self._fleet = item.id if isinstance(item, Fleet) else item.fleet
        self.changed.emit()

    def select_due(self) -> bool:
        """Choose the next ship that must arrive, if there is one."""
        due = next((ship.id for ship in self.battle.ships if ship.state == "due"), None)
        self.select(due or self.selected)
        return due is not None

    def do(self, label: str, step: Callable[[Battle], Battle], *, merge: bool = False) -> bool:
        try:
            return self.session.edit(label, [step(self.battle)], merge=merge)
        except StarnavError as error:
            self.said.emit(str(error))
            return False

    def store(self, verb: str, item: Item, *, merge: bool = False) -> None:
        if self.do(f"{verb} {name_of(item)}", lambda battle: put(battle, item), merge=merge):
            self.select(item.id)

    def remove(self) -> None:
        if item := self.item:
            self.do(f"Remove {name_of(item)} from the battle", lambda battle: removed(battle, item.id))

    def new_ship(self) -> Warship | None:
        """For the fleet that was last chosen. It is not numbered: a gap would betray a reserve."""
        fleets = [fleet.id for fleet in self.battle.fleets]
        if not fleets:
            self.said.emit("Add a fleet first.")
            return None
        fleet = self._fleet if self._fleet in fleets else fleets[0]
        x, y, facing = self.battle.width / 2, self.battle.depth / 2, (90, 270)[fleets.index(fleet) % 2]
        return Warship(id=new_id(), name=self._names.word(), fleet=fleet, x=x, y=y, facing=facing)

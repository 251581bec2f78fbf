"""The list of fleets, ships and terrain, and the form for the one that is chosen."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from starnav.battle import turns
from starnav.battle.table import Item, name_of
from starnav.model.battle import Battle, Fleet, Warship
from starnav.ui.battle.fields import FIGURES, POSITION, battle_form, identity
from starnav.ui.battle.orders import Orders
from starnav.ui.battle.state import BattleState, new_fleet
from starnav.ui.core import theme
from starnav.ui.widgets.basic import boxed, button, column, icon_button, row, scrolling

_KEY = Qt.ItemDataRole.UserRole


def _fleet_status(battle: Battle, fleet: Fleet) -> tuple[str, str]:
    on_table, total, needed = turns.muster(battle, fleet)
    if not battle.turn and on_table < needed:
        return f"{on_table:,} on table, needs {needed:,}", theme.DANGER
    return f"{on_table:,} on table" * bool(total), theme.MUTED if battle.turn else theme.GOOD


def _ship_status(battle: Battle, ship: Warship) -> tuple[str, str]:
    if ship.order and not ship.on_table:
        return f"{'reserve' if ship.state == 'reserve' else 'returns'}, turn {ship.order.turn}", theme.SECRET
    if ship.state != "table":
        text = {"leaving": "leaving", "due": "arrives now"}.get(ship.state)
        return (text, theme.WARNING) if text else ("gone", theme.MUTED)
    if ship.helpless:
        return "helpless", theme.DANGER
    if turns.just_arrived(battle, ship):
        return "just arrived", theme.GOOD
    return f"drives {ship.drive_damage}% damaged" * bool(ship.drive_damage), theme.MUTED


class Roster(QWidget):
    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setIndentation(12)
        self.tree.setHeaderLabels(["Name", "Points", "Status"])
        self.tree.setAccessibleName("Fleets and terrain")
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.currentItemChanged.connect(self._chosen)
        self._choosing = False
        self.orders = Orders(state)
        self.forms = [battle_form(state, fields) for fields in (identity(state), FIGURES, POSITION)]
        self.add_fleet = button(
            "Fleet", lambda: state.store("Add", new_fleet(len(state.battle.fleets))), "plus"
        )
        self.add_ship = button("Ship", self._add_ship, "plus")
        self.remove = icon_button("delete-outline", "Remove from the battle", state.remove)
        parts = column(self.orders, self.forms[0], row(*self.forms[1:]))
        parts.addStretch(1)
        details = scrolling(boxed(parts))
        layout = column(self.tree, row(self.add_fleet, self.add_ship, None, self.remove), details, margin=6)
        layout.setStretch(0, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        state.changed.connect(self._refresh)

    def _add_ship(self) -> None:
        if ship := self.state.new_ship():
            self.state.store("Add", ship)

    def _chosen(self, line: QTreeWidgetItem | None) -> None:
        self._choosing = True  # the tree must not be rebuilt under its own click
        self.state.select(line.data(0, _KEY) if line else None)
        self._choosing = False

    def _line(
        self, parent: QTreeWidgetItem, item: Item, color: str, points: str, status: tuple[str, str]
    ) -> QTreeWidgetItem:
        line = QTreeWidgetItem(parent, [name_of(item), points, status[0]])
        line.setData(0, _KEY, item.id)
        line.setForeground(0, QColor(color or theme.TEXT))
        line.setForeground(2, QColor(status[1]))
        line.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if item.id == self.state.selected:
            self.tree.setCurrentItem(line)
        return line

    def _fill_tree(self, battle: Battle) -> None:
        scrolled, root = self.tree.verticalScrollBar().value(), self.tree.invisibleRootItem()
        blocker = QSignalBlocker(self.tree)
        self.tree.clear()
        for fleet in battle.fleets:
            total = f"{turns.muster(battle, fleet).total:,}"
            heading = self._line(root, fleet, fleet.color, total, _fleet_status(battle, fleet))
            for ship in battle.ships:
                if ship.fleet == fleet.id:
                    self._line(heading, ship, "", f"{ship.points:,}", _ship_status(battle, ship))
        for piece in battle.terrain:
            self._line(root, piece, theme.MUTED, "", ("", theme.MUTED))
        self.tree.expandAll()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self.tree.scrollTo(self.tree.currentIndex())
        blocker.unblock()

    def _refresh(self) -> None:
        battle, item = self.state.battle, self.state.item
        if not self._choosing:
            self._fill_tree(battle)
        self.remove.setEnabled(item is not None)
        self.orders.setVisible(isinstance(item, Warship))
        self.forms[1].setVisible(isinstance(item, Warship))
        for form in self.forms:
            form.present_records([item] if item else [])
        if isinstance(item, Warship):
            self.orders.show_ship(battle, item)

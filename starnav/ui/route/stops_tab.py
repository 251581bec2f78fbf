"""The Stops tab: waypoints, their order and their layovers."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from starnav.model import Place
from starnav.model.words import duration
from starnav.routing.trip import trip_edits
from starnav.ui.core.theme import icon
from starnav.ui.route import search
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import button, column, icon_button, row
from starnav.ui.widgets.numbers import LoneNumber, Quantity

_INDEX = Qt.ItemDataRole.UserRole
_LAYOVER = Quantity(0.01, 1e7, wording="{} days", none="No layover")


def removable_list(name: str, remove: object) -> QListWidget:
    view = QListWidget()
    view.setAccessibleName(name)
    view.setMinimumHeight(40)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    keys = QShortcut(QKeySequence.StandardKey.Delete, view, context=Qt.ShortcutContext.WidgetShortcut)
    keys.setKeys([*keys.keys(), QKeySequence("Backspace")])  # a Mac has no forward Delete
    keys.activated.connect(remove)
    return view


class StopsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._state, self._session = state, state.session
        self.stops = removable_list("Stops", self._remove)
        self.stops.setToolTip("Drag a stop to reorder")
        self.stops.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        # Once the drop is over: the list must not be refilled in the middle of it.
        self.stops.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._reordered))
        self.stops.currentRowChanged.connect(self._show_stop)
        self.add = search.SearchField(self._session, "Add a waypoint")
        self.add.picked.connect(self._add)
        self.layover = LoneNumber(
            "Layover at this stop", _LAYOVER, self._set_layover, partial(self._session.notify, error=True)
        )
        self.up = icon_button("arrow-up", "Visit it earlier", partial(self._move, -1))
        self.down = icon_button("arrow-down", "Visit it later", partial(self._move, 1))
        self.remove = icon_button("close", "Remove this stop", self._remove)
        self.round_trip = QCheckBox("Round trip")
        self.round_trip.clicked.connect(lambda on: state.change_trip(round_trip=on))
        self.best_order = button("Best order", state.best_order, "sort")
        tools = row(self.layover, None, self.up, self.down, self.remove)
        self.setLayout(
            column(self.add, self.stops, tools, row(self.round_trip, None, self.best_order), margin=6)
        )

    def _add(self, place: Place) -> None:
        self._session.set_trip(trip_edits.with_waypoint(self._session.trip, place))

    def _order(self, indexes: list[int]) -> None:
        trip = self._session.trip
        self._session.set_trip(trip_edits.with_stops(trip, [trip.stops[index] for index in indexes]))

    def _reordered(self) -> None:
        self._order([self.stops.item(line).data(_INDEX) for line in range(self.stops.count())])

    def _move(self, step: int) -> None:
        indexes, at = list(range(self.stops.count())), self.stops.currentRow()
        indexes.insert(at + step, indexes.pop(at))
        self._order(indexes)
        self.stops.setCurrentRow(at + step)

    def _remove(self) -> None:
        if self.stops.currentRow() >= 0:
            self._session.set_trip(trip_edits.without_stop(self._session.trip, self.stops.currentRow()))

    def _set_layover(self, days: float | None) -> None:
        hours = 24 * (days or 0)
        self._session.set_trip(
            trip_edits.with_stop(self._session.trip, self.stops.currentRow(), layover_hours=hours)
        )

    def _waits(self, index: int) -> bool:
        """Whether the ship goes on from this stop, so that a layover counts."""
        return 0 < index < len(self._session.trip.stops) - 1 + self._session.trip.round_trip

    def _show_stop(self) -> None:
        at, stops = self.stops.currentRow(), self._session.trip.stops
        days = stops[at].layover_hours / 24 if 0 <= at < len(stops) else 0
        self.layover.setEnabled(self._waits(at) or bool(days))
        self.layover.settle(days)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < len(stops) - 1)
        self.remove.setEnabled(at >= 0)

    def refresh(self) -> None:
        trip, at = self._session.trip, self.stops.currentRow()
        lines = []
        for index, (stop, name) in enumerate(
            zip(trip.stops, self._state.navigator.stop_names(), strict=True)
        ):
            wait = (
                f"layover {duration(stop.layover_hours)}"
                if stop.layover_hours and (self._waits(index) or not index)
                else ""
            )
            way = self._state.navigator.book.ways.get(stop.space or "")
            lines.append("  ·  ".join(filter(None, [name, wait, f"by {way.name}" if way else ""])))
        items = [self.stops.item(line) for line in range(self.stops.count())]
        if list(enumerate(lines)) != [(item.data(_INDEX), item.text()) for item in items]:
            with QSignalBlocker(self.stops):
                self.stops.clear()
                for index, text in enumerate(lines):
                    QListWidgetItem(icon("drag-horizontal-variant"), text, self.stops).setData(_INDEX, index)
                self.stops.setCurrentRow(min(at, len(lines) - 1))
        self.round_trip.setChecked(trip.round_trip)
        self.best_order.setEnabled(len(trip.stops) + trip.round_trip > 3)
        self._show_stop()

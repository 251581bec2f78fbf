"""The tabs that shape the trip: Stops and Limits."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from starnav.model import Feature, Place, Trip
from starnav.model.chart import SPACE_NAMES
from starnav.model.places import title
from starnav.model.words import duration
from starnav.routing.trip import trip_edits
from starnav.routing.trip.limits import ZONES
from starnav.ui.core.theme import icon
from starnav.ui.route import search
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import boxed, button, column, icon_button, label, row
from starnav.ui.widgets.numbers import Amount

_INDEX = Qt.ItemDataRole.UserRole


def _list(name: str, remove: object) -> QListWidget:
    view = QListWidget()
    view.setAccessibleName(name)
    view.setMinimumHeight(40)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    keys = QShortcut(QKeySequence.StandardKey.Delete, view, context=Qt.ShortcutContext.WidgetShortcut)
    keys.activated.connect(remove)
    return view


class StopsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._state, self._session = state, state.session
        self.stops = _list("Stops", self._remove)
        self.stops.setToolTip("Drag a stop to reorder")
        self.stops.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        # Once the drop is over: the list must not be refilled in the middle of it.
        self.stops.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._reordered))
        self.stops.currentRowChanged.connect(self._show_stop)
        self.add = search.SearchField(self._session, "Add a waypoint")
        self.add.picked.connect(self._add)
        self.layover = Amount("Layover at this stop", self._set_layover, 1e7, "{} days", "No layover")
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
        self.layover.setEnabled(self._waits(at))
        self.layover.settle(stops[at].layover_hours / 24 if self._waits(at) else 0)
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
                f"layover {duration(stop.layover_hours)}" if stop.layover_hours and self._waits(index) else ""
            )
            lines.append(
                "  ·  ".join(filter(None, [name, wait, stop.space and f"by {SPACE_NAMES[stop.space]}"]))
            )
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


def limit_count(trip: Trip) -> int:
    return (
        len(trip.avoid) + bool(trip.stop_tag) + trip.lanes_only + trip.unseen + (trip.max_mishap is not None)
    )


class LimitsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._state, self._session, change = state, state.session, state.change_trip
        self.lanes_only, self.unseen = QCheckBox("Lanes only"), QCheckBox("Stay unseen")
        self.lanes_only.clicked.connect(lambda on: change(lanes_only=on))
        self.unseen.clicked.connect(lambda on: change(unseen=on))
        self.cap = Amount(
            "The highest mishap chance to accept",
            lambda n: change(max_mishap=n and n / 100),
            100,
            "{}%",
            "Any",
        )
        self.cap.setSingleStep(5)
        self.tag = search.SearchField(
            self._session, "Any star", search.tags, search.first_of(search.tags, "tag")
        )
        self.tag.setToolTip("Stop on the way only at stars with this tag, such as fuel")
        self.tag.setClearButtonEnabled(True)
        self.tag.picked.connect(lambda tag: change(stop_tag=tag))
        self.tag.textEdited.connect(lambda text: text or change(stop_tag=""))
        what = "star, region, faction or tag"
        self.avoid = search.SearchField(
            self._session, f"A {what}", search.avoidable, search.first_of(search.avoidable, what)
        )
        self.avoid.picked.connect(state.avoid)
        self.zones = {zone: QCheckBox(f"{zone.capitalize()} zones") for zone in ZONES}
        for zone, box in self.zones.items():
            box.clicked.connect(lambda _, zone=zone, box=box: state.avoid(zone, box.isChecked()))
        self.avoided = _list("Avoided", self._allow)
        self.avoided.setToolTip("Click one to allow it again")
        self.avoided.itemClicked.connect(self._allow)
        self._form = form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setVerticalSpacing(4)
        form.addRow(row(self.lanes_only, self.unseen, None))
        form.addRow(label("Mishap up to", "muted"), self.cap)
        form.addRow(label("Stop only at", "muted"), self.tag)
        form.addRow(label("Avoid", "muted"), self.avoid)
        form.addRow("", boxed(row(*self.zones.values(), None)))
        layout = column(form, self.avoided, None, margin=6)
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def _allow(self) -> None:
        if item := self.avoided.currentItem():
            self._state.avoid(item.data(_INDEX), False)

    def refresh(self) -> None:
        trip, campaign, open_ = self._session.trip, self._session.shown, not self._session.as_players
        self.lanes_only.setChecked(trip.lanes_only)
        self.unseen.setChecked(trip.unseen)
        self.unseen.setVisible(trip.unseen or not {"void", "charged"}.isdisjoint(campaign.settings.spaces))
        self.cap.settle(trip.max_mishap and 100 * trip.max_mishap)
        self.tag.settle(trip.stop_tag * open_)
        for zone, box in self.zones.items():
            box.setChecked(zone in trip.avoid)
        for line in range(2, self._form.rowCount()):
            self._form.setRowVisible(line, open_)  # these may name secrets
        keys = [key for key in trip.avoid if key not in ZONES and open_]
        self.avoided.clear()
        for key in keys:
            name = title(campaign, found) if isinstance(found := campaign.get(key), Feature) else key
            QListWidgetItem(icon("close"), name, self.avoided).setData(_INDEX, key)
        self.avoided.setVisible(bool(keys))

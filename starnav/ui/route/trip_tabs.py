"""The tabs that shape the trip: Stops and Limits."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from starnav.model import Campaign, Feature, Place, Trip
from starnav.model.places import title
from starnav.model.words import duration
from starnav.routing.report.traits import capital, traits
from starnav.routing.trip import trip_edits
from starnav.routing.trip.limits import ZONES
from starnav.rules import Book, book_of
from starnav.ui.core.session import Session
from starnav.ui.core.theme import icon
from starnav.ui.route import search
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import button, column, icon_button, literal, row
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Entered, Field, each, number, tick
from starnav.ui.widgets.inputs import Input
from starnav.ui.widgets.numbers import LoneNumber, Quantity

_INDEX = Qt.ItemDataRole.UserRole
_LAYOVER = Quantity(0.01, 1e7, wording="{} days", none="No layover")


def _list(name: str, remove: object) -> QListWidget:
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
        self.stops = _list("Stops", self._remove)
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


def limit_count(trip: Trip) -> int:
    return (
        len(trip.avoid) + bool(trip.stop_tag) + trip.lanes_only + trip.unseen + (trip.max_mishap is not None)
    )


class _Search(Input):
    """Its value is what was last picked."""

    widget: search.SearchField

    def __init__(self, session: Session, hint: str, suggest: Any, what: str) -> None:
        super().__init__()
        self.widget = search.SearchField(session, hint, suggest, search.first_of(suggest, what))
        self.widget.picked.connect(self.pick)
        self._value = ""

    def pick(self, value: str) -> None:
        self._value = value
        self._picked()

    def show(self, value: Any) -> None:
        self.widget.settle(value)

    def value(self) -> str:
        return self._value


class _TagSearch(_Search):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Any star", search.tags, "tag")
        self.widget.setClearButtonEnabled(True)
        self.widget.textEdited.connect(self._edited)

    def _edited(self, text: str) -> None:
        if not text:
            self.pick("")

    def pick(self, value: str) -> None:
        self.show(value)
        super().pick(value)


def _limit_fields(session: Session, book: Book) -> list[Field]:
    def for_gm(campaign: Campaign, trips: Sequence[Trip]) -> bool:
        return not session.as_players  # these may name secrets

    def can_hide(campaign: Campaign, trips: Sequence[Trip]) -> bool:
        ways = book.campaign_ways(campaign.settings)
        return trips[0].unseen or any(book.ways[key].exposed != "never" for key in ways)

    def can_go_wrong(campaign: Campaign, trips: Sequence[Trip]) -> bool:
        return traits(book).mishaps or trips[0].max_mishap is not None

    def zone_tick(zone: str, *, beside: bool) -> Field:
        def put(trip: Trip, entered: Entered) -> Trip:
            return trip_edits.with_avoided(trip, zone, avoided=entered.value)

        show = each(lambda trip: zone in trip.avoid)
        caption = f"{zone.capitalize()} zones"
        return tick("avoid", caption, Trip, show=show, put=put, when=for_gm, indented=True, beside=beside)

    what = "star, region, faction or tag"
    return [
        tick("lanes_only", literal(f"{capital(book.words.lane)}s only"), Trip),
        tick("unseen", "Stay unseen", Trip, when=can_hide, beside=True),
        number(
            "max_mishap",
            f"{capital(book.words.mishap)} up to",
            Trip,
            low=0.01,
            high=100,
            step=5,
            wording="{}%",
            none="Any",
            get=lambda trip: trip.max_mishap and 100 * trip.max_mishap,
            put=lambda trip, percent, _: replace(trip, max_mishap=percent and percent / 100),
            tip=f"The highest {book.words.mishap} chance to accept",
            when=can_go_wrong,
        ),
        Field(
            "stop_tag",
            "Stop only at",
            Trip,
            partial(_TagSearch, session),
            when=for_gm,
            tip="Stop on the way only at stars with this tag, such as fuel",
        ),
        Field(
            "avoid",
            "Avoid",
            Trip,
            partial(_Search, session, f"A {what}", search.avoidable, what),
            show=lambda campaign, trips: "",
            put=lambda trip, entered: trip_edits.with_avoided(trip, entered.value, avoided=True),
            when=for_gm,
        ),
        *(zone_tick(zone, beside=index > 0) for index, zone in enumerate(ZONES)),
    ]


class LimitsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._session = state.session
        self._book = state.navigator.book
        self.form = DraftForm(self._session, _limit_fields(self._session, self._book), while_typing=False)
        self.form.grid.setVerticalSpacing(4)
        self.form.changed.connect(lambda: self._session.set_trip(self.form.draft(Trip)))
        self.avoided = _list("Avoided", self._allow)
        self.avoided.setToolTip("Click one to allow it again")
        self.avoided.itemClicked.connect(self._allow)
        layout = column(self.form, self.avoided, None, margin=6)
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def _allow(self) -> None:
        if item := self.avoided.currentItem():
            self._session.set_trip(
                trip_edits.with_avoided(self._session.trip, item.data(_INDEX), avoided=False)
            )

    def refresh(self) -> None:
        trip = self._session.trip
        campaign = self._session.shown
        if (book := book_of(campaign.settings)) is not self._book:
            self._book = book
            self.form.set_fields(_limit_fields(self._session, book))
        self.form.present(trip)
        keys = [key for key in trip.avoid if key not in ZONES and not self._session.as_players]
        self.avoided.clear()
        for key in keys:
            name = title(campaign, found) if isinstance(found := campaign.get(key), Feature) else key
            QListWidgetItem(icon("close"), name, self.avoided).setData(_INDEX, key)
        self.avoided.setVisible(bool(keys))

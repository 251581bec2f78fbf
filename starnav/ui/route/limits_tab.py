"""The Limits tab: what a route must keep to."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem, QWidget

from starnav.model import Campaign, Feature, Trip
from starnav.model.places import title
from starnav.routing.trip import trip_edits
from starnav.routing.trip.limits import ZONES
from starnav.routing.trip.stored_trips import known_sources
from starnav.rules import Book, book_of
from starnav.rules.traits import capital, traits
from starnav.ui.core.session import Session
from starnav.ui.core.theme import icon
from starnav.ui.route import search
from starnav.ui.route.state import RouteState
from starnav.ui.route.stops_tab import removable_list
from starnav.ui.widgets.basic import column, literal, row
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Entered, Field, each, number, section, tick
from starnav.ui.widgets.inputs import Input

_INDEX = Qt.ItemDataRole.UserRole
_TICKS_IN_A_LINE = 3


def limit_count(book: Book, trip: Trip) -> int:
    ticked = trip.lanes_only, trip.unseen, trip.deep_space
    set_ = trip.max_mishap is not None, known_sources(book, trip) is not None
    return len(trip.avoid) + len(trip.tags_to_stop_at) + sum(ticked) + sum(set_)


def _stopping_at(trip: Trip, tags: Sequence[str]) -> Trip:
    first, *others = [tag for tag in dict.fromkeys(tags) if tag] or [""]
    return replace(trip, stop_tag=first, stop_tags=tuple(others))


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


def _source_ticks(book: Book) -> list[Field]:
    sources = book.fuel.sources if book.fuel else {}

    def allowed(trip: Trip) -> tuple[str, ...]:
        known = known_sources(book, trip)
        return tuple(sources) if known is None else known

    def source_tick(key: str, *, beside: bool) -> Field:
        def put(trip: Trip, entered: Entered) -> Trip:
            keys = tuple(k for k in sources if (entered.value if k == key else k in allowed(trip)))
            return replace(trip, fuel_sources=None if len(keys) == len(sources) else keys)

        show = each(lambda trip: key in allowed(trip))
        return tick("fuel_sources", literal(sources[key].name), Trip, show=show, put=put, beside=beside)

    ticks = (source_tick(key, beside=index % _TICKS_IN_A_LINE > 0) for index, key in enumerate(sources))
    return section("Refuel from", *ticks)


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

    what = "star, region, faction, tag or fact"
    return [
        tick("lanes_only", literal(f"{capital(book.words.lane)}s only"), Trip),
        tick("unseen", "Stay unseen", Trip, when=can_hide, beside=True),
        tick(
            "deep_space",
            "Empty hexes",
            Trip,
            when=lambda campaign, trips: campaign.is_hex or trips[0].deep_space,
            beside=True,
            tip="Allow stops in deep space, to cross a rift",
        ),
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
            show=each(lambda trip: next(iter(trip.tags_to_stop_at), "")),
            put=lambda trip, entered: _stopping_at(trip, [entered.value, *trip.tags_to_stop_at[1:]]),
            when=for_gm,
            tip="Stop on the way only at stars with this tag, such as fuel",
        ),
        Field(
            "stop_tags",
            "or at",
            Trip,
            partial(_Search, session, "Another tag", search.tags, "tag"),
            show=lambda campaign, trips: "",
            put=lambda trip, entered: _stopping_at(trip, [*trip.tags_to_stop_at, entered.value]),
            when=lambda campaign, trips: for_gm(campaign, trips) and bool(trips[0].tags_to_stop_at),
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
        *_source_ticks(book),
    ]


class LimitsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._session = state.session
        self._book = state.navigator.book
        self.form = DraftForm(self._session, _limit_fields(self._session, self._book), while_typing=False)
        self.form.grid.setVerticalSpacing(4)
        self.form.changed.connect(lambda: self._session.set_trip(self.form.draft(Trip)))
        self.avoided = removable_list("Avoided", self._allow)
        self.avoided.setToolTip("Click one to allow it again")
        self.avoided.itemClicked.connect(self._allow)
        self.tags = removable_list("Other tags to stop at", self._drop_tag)
        self.tags.setToolTip("Click one to remove it")
        self.tags.itemClicked.connect(self._drop_tag)
        layout = column(self.form, row(self.tags, self.avoided), None, margin=6)
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def _allow(self) -> None:
        if item := self.avoided.currentItem():
            self._session.set_trip(
                trip_edits.with_avoided(self._session.trip, item.data(_INDEX), avoided=False)
            )

    def _drop_tag(self) -> None:
        if item := self.tags.currentItem():
            trip = self._session.trip
            tags = [tag for tag in trip.tags_to_stop_at if tag != item.data(_INDEX)]
            self._session.set_trip(_stopping_at(trip, tags))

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
        tags = () if self._session.as_players else trip.tags_to_stop_at[1:]
        self.tags.clear()
        for tag in tags:
            QListWidgetItem(icon("close"), f"or at {tag}", self.tags).setData(_INDEX, tag)
        self.tags.setVisible(bool(tags))

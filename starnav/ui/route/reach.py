"""Routes from the trip's start to every star: the map's shading, and the preview under the pointer."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from starnav.errors import StarnavError
from starnav.model import Route, Trip
from starnav.model.words import chance, duration
from starnav.progress import Progress
from starnav.rules.traits import capital, traits
from starnav.ui.core import jobs
from starnav.ui.route.navigator import Navigator

if TYPE_CHECKING:
    from starnav.routing import Reach
    from starnav.ui.map.canvas import Canvas

Measure = Literal["time", "risk"]


class ReachMap(QObject):
    changed = Signal()

    def __init__(self, navigator: Navigator, canvas: "Canvas") -> None:
        super().__init__(navigator)
        self._navigator, self._canvas = navigator, canvas
        self.shading: Measure | None = None
        self.found: Reach | None = None
        self.job = jobs.Latest(self)
        self._basis: tuple[Any, ...] = ()
        self._sought = False
        navigator.asked.connect(self._refresh)

    @property
    def measure(self) -> Measure:
        safest = self._navigator.prefer == "safest" and traits(self._navigator.book).mishaps
        return self.shading or ("risk" if safest else "time")

    @property
    def _origin(self) -> Trip:
        """The start and the limits; where the trip goes from there does not matter."""
        trip = self._navigator.session.trip
        stops = trip.stops[:1] if all(self._navigator.stop_names()[:1]) else ()
        return replace(trip, stops=stops, round_trip=False, by=None)

    def shade(self, measure: Measure | None) -> None:
        self.shading = measure
        if measure and not self._origin.stops:
            self._navigator.session.notify("Pick a start, and the map is shaded from there.")
        self._refresh()

    def route_to(self, star: str) -> Route | None:
        """None until `changed` says that the search has ended. It starts on first need, not on every edit."""
        self._seek()
        return self.found.route_to(star) if self.found else None

    def _refresh(self) -> None:
        if self.shading == "risk" and not traits(self._navigator.book).mishaps:
            self.shading = None
        basis = self._navigator.figures_key, self._origin, self.measure
        if basis != self._basis:
            self._basis, self.found, self._sought = basis, None, False
            self.job.cancel()
        if self.shading:
            self._seek()
        self._show()

    def _seek(self) -> None:
        if self._sought or not self._origin.stops:
            return
        self._sought, measure = True, self.measure
        question = self._navigator.question._replace(trip=self._origin)

        def search(progress: Progress) -> "Reach":
            planner, trip = question.planner_and_trip()
            return planner.reach(trip, measure, progress)

        self.job.start(search, self._take, self._failed)

    def _failed(self, error: StarnavError) -> None:
        if self.shading and not self._navigator.session.as_players:
            self._navigator.session.notify(str(error), error=True)
        self._show()

    def _take(self, found: "Reach") -> None:
        self.found = found
        self._show()

    def _show(self) -> None:
        if self.shading and self.found:
            book = self._navigator.book
            what = f"{capital(book.words.mishap)} chance"
            words = duration if self.shading == "time" else chance
            if self.shading == "time":
                what = "Expected time" if traits(book).dice else "Time"
            caption = f"{what} from {self._navigator.stop_names()[0]}"
            self._canvas.set_shading(self.found.xy, self.found.values, caption, words, self.found.z)
        else:
            self._canvas.clear_shading()
        self.changed.emit()

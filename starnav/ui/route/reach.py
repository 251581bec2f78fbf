"""Routes from the trip's start to every star: the map's shading, and the preview under the pointer."""

from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from starnav.errors import StarnavError
from starnav.model import Route, Trip
from starnav.model.base import new_id
from starnav.model.words import chance, duration
from starnav.rules.traits import capital, traits
from starnav.ui.core import jobs
from starnav.ui.route.navigator import Navigator
from starnav.ui.route.searches import Measure, ReachSearch, Shading
from starnav.worker import remote

if TYPE_CHECKING:
    from starnav.ui.map.canvas import Canvas


class ReachMap(QObject):
    changed = Signal()

    def __init__(self, navigator: Navigator, canvas: "Canvas") -> None:
        super().__init__(navigator)
        self._navigator, self._canvas = navigator, canvas
        self.shading: Measure | None = None
        self.found: Shading | None = None
        self.job, self._preview_job = jobs.Latest(self), jobs.Latest(self)
        self._basis: tuple[Any, ...] = ()
        self._search: ReachSearch | None = None
        self._previews: dict[str, Route | None] = {}  # of the last star asked for
        navigator.asked.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self.job.busy or self._preview_job.busy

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
        """None until `changed` says that it is known. The search starts on first need, not on every edit."""
        self._seek()
        if self._search and self.found and star not in self._previews:
            self._previews = {star: None}
            work = remote(partial(self._search.route_to, star))
            self._preview_job.start(work, partial(self._take_preview, star), self._failed)
        return self._previews.get(star)

    def _take_preview(self, star: str, route: Route | None) -> None:
        self._previews = {star: route}
        self.changed.emit()

    def _refresh(self) -> None:
        if self.shading == "risk" and not traits(self._navigator.book).mishaps:
            self.shading = None
        basis = self._navigator.figures_key, self._origin, self.measure
        if basis != self._basis:
            self._basis, self.found, self._search, self._previews = basis, None, None, {}
            self.job.cancel()
            self._preview_job.cancel()
        if self.shading:
            self._seek()
        self._show()

    def _seek(self) -> None:
        if self._search or not self._origin.stops:
            return
        question = self._navigator.question._replace(trip=self._origin)
        self._search = ReachSearch(question, self.measure, new_id())
        self.job.start(remote(self._search.shading), self._take, self._failed)

    def _failed(self, error: StarnavError) -> None:
        if self.shading and not self._navigator.session.as_players:
            self._navigator.session.notify(str(error), error=True)
        self._show()

    def _take(self, found: Shading) -> None:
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

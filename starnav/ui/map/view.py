"""A map that pans and zooms. It shows the scene that it is given, and knows of nothing else."""

import math
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from starnav.model import Campaign, Change, Place, Star
from starnav.model.base import MAX_COORDINATE
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.render import Bounds, Layers, Style, Viewport, colouring, ground, index, legend, regions, seen
from starnav.render.damage import Damage, damage
from starnav.render.scene import Scene
from starnav.render.viewport import Projection, bounds_of
from starnav.ui.core import jobs
from starnav.ui.map.tiles import Tiles

Key = Qt.Key
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_DEGREES = 0.4  # of a turn, for each pixel of a drag
_TURNED_WHOLE = 2000  # stars; a larger map has no names or lanes while it turns
_RESTED_MS = 120
ZOOM_STEP = 1.25  # of a wheel's notch
CLOSEST, CLOSEST_FIT = 600, 130  # pixels to a hex, or to a star on a free map
# Seconds of drawing in one frame: little while the map moves, and more when what it shows has changed.
_MOVING, _CHANGED = 0.006, 0.010
_LATE = 0.016  # seconds of other work, after which a large map leaves its drawing to the next frame
_BACKLOG = 40_000  # a larger one is indexed in the background


def _prepared(scene: Scene) -> None:
    _ = scene.extent, scene.lanes, scene.spacing, scene.landmarks, scene.has_worlds, scene.star_count
    _ = scene.groups, scene.selected
    for hazard in scene.campaign.hazards.values():
        regions.outline(hazard, FROM_ABOVE)
    for territory in scene.campaign.territories.values():
        _ = regions.outline(territory, FROM_ABOVE).heart
    for backdrop in scene.campaign.backdrops.values():
        ground.picture(backdrop.image, 0)


class MapView(QWidget):
    view_changed = Signal()
    look_changed = Signal()  # the style, the layers or the sight
    _ready = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(Campaign())
        self.view = Viewport(0, 0, 50, 640, 480)
        self.fitted = True  # it shows the whole map, and goes on doing so as the window is resized
        self.jumped = False
        self._fit_owed = False
        self.magnify = 1.0  # text and symbols, for a screen across the room
        self._legend: tuple[legend.Key, ...] | None = None
        self._legend_on = False
        self._tiles, self._seconds = Tiles(), _CHANGED
        self._indexing = jobs.Latest(self)
        self._more = QTimer(self, singleShot=True)
        self._more.timeout.connect(self.update)
        self._asked_at = math.inf  # for a frame, by the clock of the window's own work
        self._grab: QPointF | None = None
        self.panning = self._turning = self._just_turned = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 160)
        self.setAccessibleName("Map")

    @property
    def chart_style(self) -> Style:
        return self.scene.style

    @chart_style.setter
    def chart_style(self, style: Style) -> None:
        self.change(style=style)
        self.look_changed.emit()

    @property
    def layers(self) -> Layers:
        return self.scene.layers

    @layers.setter
    def layers(self, layers: Layers) -> None:
        self.change(layers=layers)
        self.look_changed.emit()

    @property
    def sight(self) -> Sight:
        return self.scene.sight

    @sight.setter
    def sight(self, sight: Sight) -> None:
        """A map with no heights stays as it is."""
        if sight == self.sight or self._indexing.busy or not seen.has_heights(self.scene.campaign):
            return
        pivot = self._pivot()
        before = self.to_pixel(*pivot)
        self._tiles.clear()
        self.change(sight=sight)
        self.fit() if self.fitted else self.pan(before - self.to_pixel(*pivot))
        self._just_turned = True
        self.look_changed.emit()

    def _pivot(self) -> tuple[float, float, float]:
        """What holds still as the map turns: a selected star, stop or ship in view, or else the middle."""
        scene, middle = self.scene, self.view.rect.center()
        inner = [at for at in scene.marked_places if self.view.rect.contains(self.view.to_pixel(at.x, at.y))]
        if not inner:
            return *self.to_map(middle), self.sight.level
        at = min(
            inner, key=lambda at: (at.star not in scene.selection, math.dist((at.x, at.y), self.view[:2]))
        )
        return *self.sight.to_map(at.x, at.y, at.z), at.z

    @property
    def projection(self) -> Projection:
        return Projection(self.view, self.sight)

    @property
    def settled(self) -> bool:
        """Whether all that is in view has been drawn as it now is."""
        return not self._indexing.busy and self._tiles.whole(self._drawn_view)

    def when_ready(self, run: Callable[[], None]) -> None:
        """After each change to the scene, and now unless a large map is still being indexed."""
        self._ready.connect(run)
        if not self._indexing.busy:
            run()

    def show_legend(self, on: bool) -> None:
        self._legend_on, self._legend = on, None
        if self.fitted:
            self.fit()
        self.update()

    def show_campaign(self, campaign: Campaign, change: Change | None, **parts: Any) -> None:
        """`change` led here from the last campaign shown; with None, anything may differ."""
        old, trail = self.scene.campaign, self.scene.trail
        now = campaign.settings.now
        if not campaign.log:
            trail = ()
        elif campaign.log is not old.log or campaign.stars is not old.stars or now != old.settings.now:
            from starnav.voyage import log

            trail = trail if (flown := log.trail(campaign, now)) == trail else flown
        if change is None:
            self._tiles.clear()  # a picture that lingered could show the players what they must not see
            self._fit_owed = True
        self.change(change and change.ids, campaign=campaign, trail=trail, **parts)

    def change(self, ids: Collection[str] | None = (), **parts: Any) -> None:
        """Show other `parts` of the scene, in which the records with these `ids` may differ."""
        old, self._asked_at = self.scene, min(self._asked_at, time.thread_time())
        new = self.scene = old.but(**parts)
        known = {id(backdrop.image) for backdrop in old.campaign.backdrops.values()}
        unread = sum(len(b.image) for b in new.campaign.backdrops.values() if id(b.image) not in known)
        if (
            self._indexing.busy
            or colouring.is_slow(new)
            or (new.selection is not old.selection and len(new.selection) > _BACKLOG)
            or index.backlog(new.campaign) + unread / 10 > _BACKLOG
        ):
            self._indexing.start(lambda _: _prepared(new), lambda _: self._shown(None))
        else:
            self._shown(damage(old, new, ids))
        self.update()

    def _shown(self, harm: Damage | None) -> None:
        if self.sight != FROM_ABOVE and not seen.has_heights(self.scene.campaign):
            self.scene, harm = self.scene.but(sight=FROM_ABOVE), None
            self._fit_owed = True
            self.look_changed.emit()
        self._tiles.revise(self.scene, harm)
        self._legend, self._seconds = None, _CHANGED
        if self.fitted and self._fit_owed:
            self.fit()
        self._ready.emit()
        self.update()

    def set_view(self, view: Viewport, *, jump: bool = False, fitted: bool = False) -> None:
        """A jump comes from a command, and any other move from the hand."""
        x, y = (min(max(value, -MAX_COORDINATE), MAX_COORDINATE) for value in (view.x, view.y))
        self.view = Viewport(x, y, view.scale, self.width(), self.height())
        self.fitted, self.jumped, self._seconds = fitted, jump, _CHANGED if jump else _MOVING
        self.view_changed.emit()
        self.update()

    def fit(self, bounds: Bounds | None = None) -> None:
        """Show all of `bounds` on the sheet, or the whole map."""
        self._fit_owed = bounds is None and self._indexing.busy
        if self._fit_owed:
            self.fitted = True
            return
        card = self._legend_card()
        aside = card.deviceIndependentSize().width() if card else 0
        names = 0 if self.scene.campaign.is_hex else 130  # they stand beside their stars
        width, margin = (
            max(self.width() - (aside + names) * self.magnify, self.width() / 2),
            50 if bounds else 20,
        )
        view = Viewport.fitting(bounds or self.scene.extent, width, self.height(), margin * self.magnify)
        scale = min(view.scale, CLOSEST_FIT * self.magnify / self.scene.spacing)
        self.set_view(
            view._replace(x=view.x - aside / 2 / scale, scale=scale), jump=True, fitted=bounds is None
        )

    def fit_route(self) -> None:
        if route := self.scene.route:
            self.fit_round(route.places, self.scene.spacing)

    def fit_round(self, places: Iterable[Place | Star], margin: float) -> None:
        self.fit(bounds_of((self.sight.project(at.x, at.y, at.z) for at in places), margin))

    def reveal(self, x: float, y: float, z: float | None = None) -> None:
        """Bring a spot into view, close enough to read the names there."""
        scale = max(self.view.scale, 16 / self.scene.spacing)
        if scale > self.view.scale or not self.view.rect.adjusted(20, 20, -20, -20).contains(
            self.to_pixel(x, y, z)
        ):
            self.centre_on(x, y, scale if scale == self.view.scale else 48 / self.scene.spacing, z)

    def centre_on(self, x: float, y: float, scale: float | None = None, z: float | None = None) -> None:
        x, y = self.sight.project(x, y, z)
        self.set_view(self.view._replace(x=x, y=y, scale=scale or self.view.scale), jump=True)

    def pan(self, by: QPointF) -> None:
        """Slide the map by this many pixels."""
        x, y = self.view.to_map(self.view.rect.center() - by)
        self.set_view(self.view._replace(x=x, y=y))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """The spot under `about` stays put."""
        if self._indexing.busy:
            return
        view, spacing = self.view, self.scene.spacing
        scale = min(view.scale * factor, CLOSEST / spacing * (1 if self.scene.campaign.is_hex else 20))
        if factor < 1 and scale * spacing < 2:
            whole = Viewport.fitting(self.scene.extent, view.width, view.height)
            scale = max(scale, min(whole.scale / 2, 2 / spacing, view.scale))
        (x, y), shrink = view.to_map(view.rect.center() if about is None else about), view.scale / scale
        self.set_view(view._replace(x=x + (view.x - x) * shrink, y=y + (view.y - y) * shrink, scale=scale))

    def to_pixel(self, x: float, y: float, z: float | None = None) -> QPointF:
        """With no height, on the plane that the grid and the regions lie in."""
        return self.projection.to_pixel(x, y, z)

    def pixel_of(self, at: Place | Star) -> QPointF:
        return self.to_pixel(at.x, at.y, at.z)

    def to_map(self, point: QPointF, z: float | None = None) -> tuple[float, float]:
        return self.projection.to_map(point, z)

    @property
    def _drawn_view(self) -> Viewport:
        return Viewport(*self.view[:2], *(value / self.magnify for value in self.view[2:]))

    def _legend_card(self) -> QImage | None:
        if not (self._legend_on or self.layers.colour_by) or self._indexing.busy:
            return None
        if self._legend is None:
            self._legend = tuple((legend.legend_keys if self._legend_on else legend.colour_keys)(self.scene))
        rows, density = max((self.height() - 70) // legend.ROW, 4), self.devicePixelRatioF()
        return legend.legend_card(self.scene.style, self._legend, rows, density) if self._legend else None

    def paintEvent(self, event: QPaintEvent) -> None:
        view, scene, density = self._drawn_view, self.scene, self.devicePixelRatioF() * self.magnify
        if not self._indexing.busy:
            self._draw_tiles(view, density)
        with QPainter(self) as painter:
            painter.save()
            painter.scale(self.magnify, self.magnify)
            self._tiles.paint(painter, view, scene.style.background)
            legend.paint_scale(painter, view, scene.style, scene.campaign.settings.unit)
            if not self._indexing.busy:
                legend.paint_sight(painter, view, scene)
            if scene.shading:
                legend.paint_shades(painter, view, scene.style, scene.shading)
            if card := self._legend_card():
                painter.drawImage(8, 8, card)
            painter.restore()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_over(painter)

    def _draw_tiles(self, view: Viewport, density: float) -> None:
        """A turn leaves nothing of use in the tiles, and the next would spoil any that were drawn."""
        is_late, self._asked_at = time.thread_time() > self._asked_at + _LATE, math.inf
        if self._just_turned:
            self._just_turned = False
            self._tiles.sketch(self.scene, view, density, bare=len(self.scene.campaign.stars) > _TURNED_WHOLE)
            self._more.start(_RESTED_MS)
        elif is_late and len(self.scene.campaign.stars) > _TURNED_WHOLE:
            self._more.start(1)
        elif self._tiles.work(self.scene, view, density, self._seconds, self.jumped):
            self._asked_at = time.thread_time()
            self._more.start(1)

    def paint_over(self, painter: QPainter) -> None:
        """What goes over the chart, in widget pixels."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view = self.view._replace(width=self.width(), height=self.height())
        self.fit() if self.fitted else self.view_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grab = event.position()
        self._turning = self._turns(event)

    def _turns(self, event: QMouseEvent) -> bool:
        """Whether a drag that starts so turns the map. Any other slides it."""
        held = (
            event.button() != Qt.MouseButton.LeftButton
            and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        return bool(held) and not self._indexing.busy and seen.has_heights(self.scene.campaign)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None or not event.buttons():
            return
        moved = event.position() - self._grab
        if self.panning or moved.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._grab, self.panning = event.position(), True
            if self._turning:
                self.sight = self.sight.swung(_DEGREES * moved.x(), -_DEGREES * moved.y())
            else:
                self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grab, self.panning = None, False

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. A trackpad, whose scrolls come in phases, pans; with Ctrl it zooms."""
        turn, control = event.angleDelta(), event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if (event.phase() != Qt.ScrollPhase.NoScrollPhase and not control) or not turn.y():
            self.pan(QPointF(turn) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta()))
        else:
            self.zoom(math.pow(ZOOM_STEP, min(max(turn.y() / 120, -6), 6)), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(max(1 + event.value(), 0.2), event.position())
            elif event.gestureType() == Qt.NativeGestureType.SmartZoomNativeGesture:
                self.fit()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROWS:
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.pan(QPointF(*ARROWS[key]) * (-300 if far else -60))
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(1 / ZOOM_STEP if key == Key.Key_Minus else ZOOM_STEP)
        else:
            event.ignore()

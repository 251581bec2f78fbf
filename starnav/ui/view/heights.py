"""Turning and slicing a map that has heights. Any other map shows none of this."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from starnav.model.sight import MAX_TILT, Sight
from starnav.render import index, seen
from starnav.render.ground import round_step
from starnav.ui.map.strip import Strip
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, column, icon_button, label, row, tip
from starnav.ui.widgets.numbers import LoneNumber, Quantity

USUAL_TILT = 55
_STEP = 15  # degrees, of a command


def _first_slice(window: MainWindow) -> tuple[float, float]:
    """Round the ship, or the middle star. It follows only what the crew knows, since they may see it."""
    known = window.session.known
    heights = index.star_columns(known.stars).data[index.HEIGHT] if known.stars else np.zeros(1)
    low, middle, high = np.nanpercentile(heights, [10, 50, 90]).tolist()
    half = round_step(max(high - low, 0.1) / 14)
    middle = round((known.ship.place.z if known.ship.place else middle) / half) * half
    return middle - half, middle + half


class HeightControls(Strip):
    """In the top right corner of the map. Only the two switches show until one is on."""

    def __init__(self, window: MainWindow) -> None:
        self._window, self._canvas = window, window.canvas
        self.tilted, self.sliced = QCheckBox("3D view"), QCheckBox("Slice")
        self.tilted.setToolTip(tip("Or hold Shift, and drag the map with the right or the middle button"))
        self.sliced.setToolTip(tip("Show only the stars between two heights. Routes still use them all"))
        self.tilt, self.turn = self._slider("Tilt", 0, MAX_TILT), self._slider("Turn", -180, 180)
        self.low, self.high = (
            LoneNumber(name, Quantity(wording="{} pc", power=1), partial(self._set_face, face), self._refused)
            for face, name in enumerate(("Lowest height", "Greatest height"))
        )
        self.down, self.up = (
            icon_button(f"chevron-{way}", f"Move the slice {way}", window.commands[f"slice_{way}"].trigger)
            for way in ("down", "up")
        )
        self._angles = boxed(column(row(label("Tilt"), None, self.tilt), row(label("Turn"), None, self.turn)))
        self._faces = boxed(row(self.low, self.high, self.down, self.up))
        self.low.setFixedWidth(74)
        self.high.setFixedWidth(74)
        super().__init__(
            self._canvas, [boxed(column(row(self.tilted, self.sliced), self._angles, self._faces))]
        )
        self.tilted.clicked.connect(window.commands["view_3d"].trigger)
        self.sliced.clicked.connect(window.commands["slice"].trigger)
        for box in (self.tilted, self.sliced):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._canvas.installEventFilter(self)

    def _slider(self, name: str, low: int, high: int) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(low, high)
        slider.setPageStep(_STEP)
        slider.setAccessibleName(name)
        slider.setFixedWidth(160)
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.valueChanged.connect(self._slid)
        return slider

    def _slid(self) -> None:
        self._canvas.sight = self._canvas.sight._replace(turn=self.turn.value(), tilt=self.tilt.value())

    def _set_face(self, face: int, height: float) -> None:
        """One that passes the other takes it along."""
        low, high = self._canvas.sight.heights or (height, height)
        heights = (min(low, height), height) if face else (height, max(high, height))
        self._canvas.sight = self._canvas.sight._replace(heights=heights)

    def _refused(self, why: str) -> None:
        self._window.session.notify(why, error=True)

    def show_sight(self, sight: Sight) -> None:
        sliding = self.tilt.isSliderDown() or self.turn.isSliderDown()
        self.tilted.setChecked(sight.turned or sliding)
        self.sliced.setChecked(bool(sight.heights))
        self._angles.setVisible(sight.turned or sliding)
        self._faces.setVisible(bool(sight.heights))
        for slider, degrees in ((self.tilt, sight.tilt), (self.turn, sight.turn)):
            with QSignalBlocker(slider):
                slider.setValue(round(degrees))
        unit = self._canvas.scene.campaign.settings.unit
        for box, height in zip((self.low, self.high), sight.heights or (), strict=False):
            if box.quantity.unit != unit:
                box.work_in(unit)
                box.show_value(height)
            box.settle(height)

    def _place(self) -> None:
        self.move(self._canvas.width() - self.width() - 8, 8)

    def resizeEvent(self, event: QEvent) -> None:
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False


def install_heights(window: MainWindow) -> None:
    canvas, controls = window.canvas, list[HeightControls]()

    def tilt(on: bool) -> None:
        canvas.sight = canvas.sight._replace(turn=0, tilt=USUAL_TILT * on)

    def slice_(on: bool) -> None:
        canvas.sight = canvas.sight._replace(heights=_first_slice(window) if on else None)

    def swing(turn: int, tilt: int) -> None:
        canvas.sight = canvas.sight.swung(turn * _STEP, tilt * _STEP)

    def shift(way: int) -> None:
        """By half its thickness, so that stars near a face are seen with their neighbours on both sides."""
        low, high = canvas.sight.heights or _first_slice(window)
        step = way * ((high - low) / 2 or 1) * bool(canvas.sight.heights)
        canvas.sight = canvas.sight._replace(heights=(round(low + step, 9), round(high + step, 9)))

    menu = "View/Heights"
    commands = [
        Command("view_3d", "3D view", menu, tilt, "3", group=15, checkable=True),
        Command("turn_left", "Turn clockwise", menu, partial(swing, -1, 0), "[", group=15),
        Command("turn_right", "Turn anticlockwise", menu, partial(swing, 1, 0), "]", group=15),
        Command("tilt_more", "Tilt more", menu, partial(swing, 0, 1), "", group=15),
        Command("tilt_less", "Tilt less", menu, partial(swing, 0, -1), "", group=15),
        Command("slice", "Slice by height", menu, slice_, "", group=15, checkable=True),
        Command("slice_up", "Move the slice up", menu, partial(shift, 1), ">", group=15),
        Command("slice_down", "Move the slice down", menu, partial(shift, -1), "<", group=15),
    ]
    actions = [*map(window.add_command, commands), window.submenu(menu).menuAction()]

    def offer(wanted: bool) -> None:
        for action in actions:
            action.setVisible(wanted)
        if wanted and not controls:
            controls.append(HeightControls(window))
        for each in controls:
            each.show_sight(canvas.sight)
            each.setVisible(wanted)
        window.commands["view_3d"].setChecked(canvas.sight.turned)
        window.commands["slice"].setChecked(bool(canvas.sight.heights))

    offer(wanted=False)
    canvas.when_ready(lambda: offer(seen.has_heights(canvas.scene.campaign)))

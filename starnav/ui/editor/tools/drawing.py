"""What the editing tools share: a gesture under way, a strip of options over the map, and previews."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF
from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.model import Change
from starnav.model.chart import XY, Polygon
from starnav.render import region_path
from starnav.render.styles import pen, tint
from starnav.render.text import font
from starnav.ui.map.strip import Strip
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.tools import WindowTool
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import tip

DRAG = 5  # pixels that tell a drag from a click
DASHES = (6.0, 4.0)


def apart(a: QPointF, b: QPointF) -> float:
    return (a - b).manhattanLength()


def option(caption: str, hint: str = "") -> QCheckBox:
    """A tick for a strip. A click on it leaves the keyboard with the map."""
    box = QCheckBox(caption)
    box.setToolTip(tip(hint))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return box


class DrawingTool(WindowTool):
    layer = ""  # of the chart, that shows what it draws

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.hover: Pointer | None = None
        self.strip: Strip | None = None
        self.cancel()
        self.session.changed.connect(self._changed)

    def _changed(self, change: Change | None) -> None:
        if change is None:
            self.cancel()

    def options(self) -> list[QWidget]:
        """The controls on its strip. They are made when the tool is first used."""
        return []

    def secret_option(self) -> QCheckBox:
        self.secret = option("Secret", "Hidden from players until you reveal it")
        return self.secret

    def activate(self) -> None:
        if self.layer and not getattr(self.canvas.layers, self.layer):
            self.session.notify(
                f"The layer of {self.layer} is off. Turn it on under Layers to see what you draw."
            )
        if not self.strip and (parts := self.options()):
            self.strip = Strip(self.canvas, parts)
        if self.strip:
            self.strip.show()

    def deactivate(self) -> None:
        super().deactivate()
        self.hover = None
        if self.strip:
            self.strip.hide()

    def move(self, pointer: Pointer) -> None:
        self.hover = pointer

    def leave(self) -> None:
        self.hover = None

    def ink(
        self, painter: QPainter, color: str = "", dashes: tuple[float, ...] = (), fill: float = 0.2
    ) -> None:
        color = color or self.canvas.chart_style.selection
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(color, 1.5, 1.0, dashes))
        painter.setBrush(tint(color, fill))

    def pixels(self, points: Iterable[XY]) -> QPolygonF:
        return QPolygonF([self.canvas.to_pixel(*point) for point in points])

    def draw_area(self, painter: QPainter, polygons: Sequence[Polygon]) -> None:
        painter.drawPath(self.canvas.projection.transform.map(region_path(polygons)))

    def caption(self, painter: QPainter, at: QPointF, text: str) -> None:
        """Plain text in a box beside a point, kept inside the map."""
        style, flags = self.canvas.chart_style, Qt.TextFlag.TextWordWrap
        painter.setFont(font(12))
        box = painter.boundingRect(QRectF(0, 0, 340, 0), flags, text).adjusted(-7, -4, 7, 4)
        left, top = at.x() + 16, at.y() + 14
        box.moveLeft(left if left + box.width() < self.canvas.width() else max(at.x() - 16 - box.width(), 0))
        box.moveTop(min(top, self.canvas.height() - box.height() - 4))
        painter.setPen(pen(style.selection, 1))
        painter.setBrush(tint(style.background, 0.92))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(tint(style.text))
        painter.drawText(box.adjusted(7, 4, -6, -4), flags, text)

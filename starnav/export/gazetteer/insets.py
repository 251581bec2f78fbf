"""The gazetteer's maps: one of the whole, and a small one for each page."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from starnav.export.drawing import Drawing, as_png, image, saved
from starnav.export.figure import Figure, scope_bounds
from starnav.export.gate import Copy
from starnav.export.lettering import RULE, box
from starnav.export.palette import with_palette
from starnav.model import Feature, Region, Star
from starnav.pages.pictures import data_address
from starnav.render import Viewport, index, paint_scene

INSET = 230  # its side, in the chart's own pixels
_SHARPNESS = 1.3
_INSET_COLOURS, _WHOLE_COLOURS = 24, 96
_QUICK_PNG = 40  # half the time of Qt's default, for 6% more bytes
_GAPS = 4.4  # across the small map of a star: hexes, or on a free map the usual gaps between stars


class Insets:
    def __init__(self, copy: Copy) -> None:
        request = replace(copy.request, style=copy.request.style or "print")
        self.figure = Figure.of(copy._replace(request=request), scope_bounds(copy))
        # A small map shows what lies over the edge of the part, too.
        layers = replace(self.figure.scene.layers, ships=False, trail=False, backdrop=False, labels=False)
        # Hex numbers would be too small to read, and the page gives the star's own.
        layers = replace(layers, hex_numbers=False)
        self._scene = self.figure.scene.but(cells=None, layers=layers)

    def paint(self, feature: Feature, side: float, painter: QPainter) -> None:
        if isinstance(feature, Star):
            view = Viewport(feature.x, feature.y, INSET / _GAPS / self._scene.spacing, INSET, INSET)
        else:
            assert isinstance(feature, Region)
            view = Viewport.fitting(index.feature_bounds(feature), INSET, INSET, 24)
        with saved(painter):
            painter.scale(side / INSET, side / INSET)
            paint_scene(painter, self._scene, view)
            if isinstance(feature, Star):
                painter.setPen(QPen(QColor(self._scene.style.selection), 1.6))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(INSET / 2, INSET / 2), 10.5, 10.5)
            box(painter, view.rect, line=RULE)

    def address(self, feature: Feature) -> str:
        """The small map, as a picture inside a web page or a Markdown file."""
        picture = image(Drawing("", INSET, INSET, [partial(self.paint, feature, INSET)]), _SHARPNESS)
        return data_address(as_png(with_palette(picture, _INSET_COLOURS), _QUICK_PNG))

    def whole_address(self, width: int) -> str:
        height = round(min(replace(self.figure, title="", stamped=False).height_for(width), 1.4 * width))
        paint = self.figure.picture("").paint
        picture = image(Drawing("", width, height, [lambda painter: paint(painter, width, height)]), 2)
        if not self.figure.scene.campaign.backdrops:  # a photograph needs all its colours
            picture = with_palette(picture, _WHOLE_COLOURS)
        return data_address(as_png(picture))

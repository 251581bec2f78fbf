"""One painter for the screen, PNG, SVG and PDF."""

from starnav.render.chart import paint_chart, paint_scene
from starnav.render.index import extent
from starnav.render.legend import legend_height, paint_legend, paint_scale
from starnav.render.regions import region_path
from starnav.render.scene import Layers
from starnav.render.styles import DARK, PRINT, Style, risk_color
from starnav.render.text import ensure_gui
from starnav.render.viewport import Bounds, Viewport

__all__ = [
    "DARK",
    "PRINT",
    "Bounds",
    "Layers",
    "Style",
    "Viewport",
    "ensure_gui",
    "extent",
    "legend_height",
    "paint_chart",
    "paint_legend",
    "paint_scale",
    "paint_scene",
    "region_path",
    "risk_color",
]

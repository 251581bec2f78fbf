"""The chart's colours."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen


@dataclass(frozen=True, eq=False)
class Style:
    key: str
    name: str
    glow: bool  # light on dark; otherwise ink on paper, with as little of it as will do
    background: str
    text: str
    muted: str
    grid: str
    border: str  # of sectors and subsectors
    lane: str
    gate: str
    fuel: str
    secret: str
    ship: str
    trail: str
    selection: str
    water: str  # a world's disc
    land: str
    giant: str
    capital: str
    above: str  # a stalk
    below: str
    zones: dict[str, str]
    bodies: dict[str, str]
    hazards: dict[str, str]  # by kind, and by effect
    beacon: str
    watch: str
    ways: tuple[str, ...]  # for those after a rulebook's first, unless it gives them colours
    factions: tuple[str, ...]  # none is near a hazard's colour
    risks: tuple[str, ...]  # one for each of RISK_STEPS
    shades: tuple[str, ...]  # for reach, from near to far

    def legible(self, color: str) -> str:
        """A colour of the GM's choosing, made light enough for the dark chart or dark enough for paper."""
        return _legible(color, self.glow)


@lru_cache(256)
def _legible(name: str, on_dark: bool) -> str:
    color = QColor(name)
    parts = color.redF(), color.greenF(), color.blueF()
    luma = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2]
    if on_dark and luma < 0.52:
        return QColor.fromRgbF(*(1 - (1 - part) * 0.48 / (1 - luma) for part in parts)).name()
    if not on_dark and luma > 0.45:
        return QColor.fromRgbF(*(part * 0.45 / luma for part in parts)).name()
    return name


DARK = Style(
    key="dark",
    name="Dark",
    glow=True,
    background="#080b14",
    text="#e4eaf6",
    muted="#8492ae",
    grid="#5672a8",
    border="#6f86b6",
    lane="#6fa5c8",
    gate="#45d6c8",
    fuel="#ffc98a",
    secret="#c99bff",
    ship="#ffffff",
    trail="#e9d8a6",
    selection="#56c2f0",
    water="#5db8ff",
    land="#2b2622",
    giant="#e6b988",
    capital="#ff7d8c",
    above="#8fe3b5",
    below="#f0a870",
    zones={"amber": "#f2b632", "red": "#ff5252"},
    bodies={
        "O": "#7f9cff",
        "B": "#9fbcff",
        "A": "#e0e9ff",
        "F": "#fff6dc",
        "G": "#ffdf70",
        "K": "#ffa94d",
        "M": "#ff6f55",
        "white_dwarf": "#d9f3ff",
        "brown_dwarf": "#b0705a",
        "black_hole": "#ffb066",
        "neutron_star": "#8ff0ff",
        "station": "#9fe8c8",
        "point": "#a5b1c9",
        "unknown": "#c9cfda",
    },
    hazards={
        "cluster": "#e8b84a",
        "distortion": "#f07ab8",
        "wormhole": "#45d6c8",
        "black_hole": "#ff6a4d",
        "other": "#f0955a",
        "nebula": "#7f8cff",
        "null_field": "#a9b4c6",
        "impassable": "#ff4757",
    },
    beacon="#a58bff",
    watch="#4fe3ff",
    ways=("#a58bff", "#4fe3ff", "#c2b8a3", "#ea7fb4", "#4f9dff"),
    factions=("#3fa9f5", "#4fcf7a", "#c6e05a", "#d9b3a0", "#86e6ff", "#ee6cf5", "#7fa36a", "#ffd0ea"),
    risks=("#4fe39b", "#cfe85a", "#ffc145", "#ff8a47", "#ff5468"),
    shades=("#1c7a5c", "#1a6370", "#234b7c", "#3d3578", "#552a62", "#5c2138"),
)
PRINT = Style(
    key="print",
    name="Print",
    glow=False,
    background="#ffffff",
    text="#14181f",
    muted="#626b7a",
    grid="#6b7686",
    border="#4a5464",
    lane="#4b7391",
    gate="#0c8a80",
    fuel="#a34f00",
    secret="#7a35c9",
    ship="#14181f",
    trail="#6b3f00",
    selection="#0a7ec2",
    water="#1668b8",
    land="#fbf0d9",
    giant="#8a5420",
    capital="#c4122f",
    above="#1c8552",
    below="#b0560c",
    zones={"amber": "#d18a00", "red": "#d0202a"},
    bodies={
        "O": "#5f7ff0",
        "B": "#93b2ff",
        "A": "#e3ebff",
        "F": "#fff6d0",
        "G": "#ffd84a",
        "K": "#ff9f38",
        "M": "#ee5a40",
        "white_dwarf": "#ffffff",
        "brown_dwarf": "#96583f",
        "black_hole": "#14181f",
        "neutron_star": "#0f7f99",
        "station": "#17694a",
        "point": "#4a5464",
        "unknown": "#8b93a1",
    },
    hazards={
        "cluster": "#a87400",
        "distortion": "#bb3a80",
        "wormhole": "#0c8a80",
        "black_hole": "#c73a1d",
        "other": "#b85c18",
        "nebula": "#4d59cc",
        "null_field": "#5d6878",
        "impassable": "#c4121f",
    },
    beacon="#6340d6",
    watch="#0089b0",
    ways=("#6340d6", "#0089b0", "#7a6d52", "#c24585", "#1f6fd0"),
    factions=("#0f72b8", "#1c8f3c", "#74800a", "#6e4a3a", "#003a5c", "#c21fc9", "#2f5a24", "#6b2150"),
    risks=("#0f9459", "#7f9c0a", "#d99400", "#e0600f", "#cf1730"),
    shades=("#a9e8c6", "#b4e4ea", "#c3d5f7", "#d8cdf5", "#efcdea", "#f9d0d4"),
)
STYLES = {style.key: style for style in (DARK, PRINT)}

# A leg takes the first colour whose step its mishap chance is under. Steps read better than a blend.
RISK_STEPS = (0.15, 0.35, 0.55, 0.7, float("inf"))


def risk_band(mishap: float) -> int:
    return next(band for band, step in enumerate(RISK_STEPS) if round(mishap, 9) < step)


def risk_color(style: Style, mishap: float) -> QColor:
    return QColor(style.risks[risk_band(mishap)])


@lru_cache(1024)
def tint(color: str, alpha: float = 1.0) -> QColor:
    """Shared, so not to be changed."""
    result = QColor(color)
    result.setAlphaF(min(alpha, 1.0))
    return result


@lru_cache(1024)
def pen(color: str, width: float, alpha: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    """Shared, so copy it to change it. `dashes` are lengths in pixels, on and off in turn."""
    result = QPen(tint(color, alpha), width)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    result.setCapStyle(Qt.PenCapStyle.FlatCap if dashes else Qt.PenCapStyle.RoundCap)
    if dashes:
        result.setDashPattern([length / width for length in dashes])
    return result

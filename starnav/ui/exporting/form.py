"""The export dialog's choices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import (
    QRadioButton,
    QTabBar,
    QWidget,
)

from starnav.errors import StarnavError
from starnav.export.figure import scope_title
from starnav.export.gate import Copy
from starnav.export.request import (
    FORMATS,
    HEX_PIXELS,
    MAX_ACROSS,
    MAX_JUMP,
    MAX_SIDE,
    PAPERS,
    SUBJECTS,
    Request,
    Scope,
    Subject,
)
from starnav.model import Campaign, hexes
from starnav.model.base import Value
from starnav.model.places import title
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.model.subsectors import named_subsectors, subsector_at, subsector_keys, subsector_title
from starnav.render.seen import has_heights
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import column, label, preferences
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, measure, number, tick
from starnav.ui.widgets.inputs import Among, Choice, Line

_AREAS = {
    "whole": "The whole map",
    "view": "The view",
    "selection": "The selection",
    "around": "Round a star",
    "jump": "Jump map",
    "subsector": "A subsector",
}
# The fields that only some areas have.
_OF_AREAS = {
    "star": ("around", "jump"),
    "radius": ("around",),
    "jump": ("jump",),
    "subsector": ("subsector",),
}
_CHECKS = {
    "options": "Other options, for a vote",
    "throws": "List the dice",
    "route": "Show the route",
    "table": "Table of worlds",
    "legend": "Legend",
    "scale": "Scale bar",
    "grid": "Draw the grid",
}


_STYLES = {"": "To suit the format", "print": "Print", "dark": "Dark"}
_USUAL = Request("map", "png")


class _Choices(Value, frozen=True, kw_only=True):
    """Apart from the area and what marks it out, these are the Request's own fields."""

    subject: Subject
    format: str
    paper: str
    title: str
    area: str = "whole"
    star: str = ""
    radius: float = _USUAL.scope.radius
    jump: int = 2
    subsector: str = ""
    style: str = _USUAL.style
    width: int = _USUAL.width
    height: int = _USUAL.height
    across: int = _USUAL.across
    hex_pixels: int = _USUAL.hex_pixels
    options: bool = _USUAL.options
    throws: bool = _USUAL.throws
    route: bool = _USUAL.route
    table: bool = _USUAL.table
    legend: bool = _USUAL.legend
    scale: bool = _USUAL.scale
    grid: bool = _USUAL.grid


def _formats(campaign: object, drafts: Sequence[_Choices]) -> tuple[dict[str, str], str]:
    return {key: kind.label for key, kind in FORMATS[drafts[0].subject].items()}, drafts[0].format


def _areas(campaign: Campaign, drafts: Sequence[_Choices]) -> tuple[dict[str, str], str]:
    offered = {"jump": campaign.is_hex, "subsector": any(named_subsectors(campaign))}
    return {key: text for key, text in _AREAS.items() if offered.get(key, True)}, drafts[0].area


def _subsectors(campaign: Campaign, drafts: Sequence[_Choices]) -> tuple[dict[str, str], str]:
    keys = subsector_keys(campaign) if drafts[0].area == "subsector" else {}
    return {key: subsector_title(campaign, each) for key, each in keys.items()}, drafts[0].subsector


def _where_used(field: Field) -> Field:
    """The field, shown only for the formats that use it."""

    def when(campaign: object, drafts: Sequence[_Choices]) -> bool:
        [choices] = drafts
        uses = FORMATS[choices.subject][choices.format].uses
        if field.name == "table":
            return "table" in uses and choices.area in ("jump", "subsector")
        if field.name in _OF_AREAS:
            return "scope" in uses and choices.area in _OF_AREAS[field.name]
        return ("scope" if field.name == "area" else field.name) in uses

    return field._replace(when=when)


def _side(name: str) -> Field:
    return number(
        name,
        name.capitalize(),
        _Choices,
        low=1,
        high=MAX_SIDE,
        step=500,
        wording="{} px",
        none="To suit the map",
    )


_OPTIONAL_FIELDS = [
    Field("paper", "Paper", _Choices, partial(Choice, PAPERS)),
    Field("style", "Map style", _Choices, partial(Choice, _STYLES)),
    Field("area", "Area", _Choices, Among, _areas),
    Field("subsector", "Subsector", _Choices, Among, _subsectors),
    Field("star", "Star", _Choices, partial(Line, "Name or hex")),
    measure("radius", "Radius", _Choices, low=0.1, high=1e6),
    number("jump", "Jump", _Choices, low=1, high=MAX_JUMP),
    Field("title", "Title", _Choices, Line),
    _side("width"),
    _side("height"),
    number("across", "Across", _Choices, low=1, high=MAX_ACROSS, wording="{} pages"),
    number(
        "hex_pixels", "Grid size", _Choices, low=HEX_PIXELS[0], high=HEX_PIXELS[1], step=10, wording="{} px"
    ),
    *(tick(name, caption, _Choices, indented=True) for name, caption in _CHECKS.items()),
]
FIELDS = [Field("format", "Format", _Choices, Among, _formats), *map(_where_used, _OPTIONAL_FIELDS)]


def _usual_paper() -> str:
    imperial = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    paper = str(preferences().value("paper", "letter" if imperial else "a4"))
    return paper if paper in PAPERS else next(iter(PAPERS))


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self.tabs = QTabBar()
        for name in SUBJECTS.values():
            self.tabs.addTab(name.capitalize())
        # Never remembered: each export starts as the players' copy.
        self.players, self.gm = QRadioButton("Players’ copy"), QRadioButton("GM’s copy, with the secrets")
        self.players.setChecked(True)
        self.choices = DraftForm(window.session, FIELDS)
        first_format = next(iter(FORMATS[self.subject]))
        name = self._usual_title = window.session.shown.settings.name
        self.choices.present(
            _Choices(subject=self.subject, format=first_format, paper=_usual_paper(), title=name)
        )
        self.suggest_star()
        for_whom = label("For whom", "heading"), self.players, self.gm
        self.setLayout(column(self.tabs, *for_whom, label("As what", "heading"), self.choices, None))
        self.choices.widget("paper").activated.connect(self._remember_paper)
        self.choices.changed.connect(self._follow_area)
        self.gm.toggled.connect(self.changed)
        self.tabs.currentChanged.connect(self._subject_chosen)

    @property
    def subject(self) -> Subject:
        return list(SUBJECTS)[self.tabs.currentIndex()]

    def suggest_star(self) -> None:
        """A selected star, or else the one where the ship is, and the subsector that it lies in."""
        session = self._window.session
        shown, place = session.shown, session.shown.ship.place
        key = next((key for key in session.selection if key in shown.stars), place and place.star)
        star = shown.stars.get(key or "")
        keys = {each: key for key, each in subsector_keys(shown).items()}
        home = subsector_at(shown, *hexes.hex_at(star.x, star.y)) if star else None
        subsector = keys[home] if home in keys else next(iter(keys.values()), "")
        self._set(star=title(shown, star) if star else "", subsector=subsector)

    def choose(self, subject: Subject, format_: str = "") -> None:
        self.tabs.setCurrentIndex(list(SUBJECTS).index(subject))
        if format_:
            self._set(format=format_)

    def _set(self, **changes: str) -> None:
        self.choices.present(structs.replace(self.choices.draft(_Choices), **changes))
        self._follow_area()

    def _follow_area(self) -> None:
        """The title names the area, until the GM types another."""
        choices, session = self.choices.draft(_Choices), self._window.session
        # Only these are named after something on the map, and the crew's map may not be ready yet.
        campaign = session.known if choices.area in ("jump", "subsector") else session.shown
        with suppress(StarnavError):  # the preview tells what is wrong with a half-typed name
            usual = scope_title(Copy(campaign, self.request()))
            if choices.title == self._usual_title != usual:
                self.choices.present(structs.replace(choices, title=usual))
            self._usual_title = usual
        self.changed.emit()

    def _subject_chosen(self) -> None:
        self._set(subject=self.subject, format=next(iter(FORMATS[self.subject])))

    def _remember_paper(self) -> None:
        preferences().setValue("paper", self.choices.draft(_Choices).paper)

    def _sight(self, format_: str) -> Sight:
        """A map goes out as it is turned and sliced on the screen, so far as its format can show that."""
        session, sight = self._window.session, self._window.canvas.sight
        if sight == FROM_ABOVE or not has_heights(session.campaign if self.gm.isChecked() else session.known):
            return FROM_ABOVE
        return Request(self.subject, format_, **sight._asdict()).sight

    def request(self) -> Request:
        canvas = self._window.canvas
        choices = structs.asdict(self.choices.draft(_Choices))
        area = choices.pop("area")
        star, jump, subsector = (choices.pop(name) for name in ("star", "jump", "subsector"))
        scope = Scope(
            around=star if area in _OF_AREAS["star"] else None,
            jump=jump if area == "jump" else None,
            subsector=subsector if area == "subsector" else None,
            radius=choices.pop("radius"),
            selection=self._window.session.selection if area == "selection" else None,
            view=canvas.view.bounds if area == "view" else None,
        )
        layers = replace(canvas.layers, routes=True) if self.subject == "map" else None
        sight = self._sight(choices["format"])
        if scope.view and not sight.turned:
            scope = replace(scope, view=canvas.projection.on_plane(scope.view))
        return Request(**sight._asdict(), gm=self.gm.isChecked(), scope=scope, layers=layers, **choices)

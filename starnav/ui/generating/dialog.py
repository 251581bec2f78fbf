"""The New Sector dialog. What the preview shows is the very map that Create opens."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.errors import StarnavError
from starnav.generate import Recipe, contents, furnished, generate
from starnav.generate import recipe as limits
from starnav.model import Campaign, player_view
from starnav.model.chart import Space
from starnav.model.units import CHOICES, in_unit
from starnav.model.words import distance
from starnav.progress import Progress
from starnav.render import DARK, extent
from starnav.render.styles import tint
from starnav.rules import Rules
from starnav.ui.core import jobs
from starnav.ui.map.thumbnail import thumbnail
from starnav.ui.shell.campaigns import start_campaign
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, label, literal, row
from starnav.ui.widgets.book_choice import BookChoice
from starnav.ui.widgets.controls import MIXED
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Entered, Field, each, measure, number, tick
from starnav.ui.widgets.inputs import Buttons, Choice, Input, Line, Tick

# At the usual density the first three fill 8x10, 16x20 and 32x40 hexes.
SIZES = {"Subsector": 28, "Quadrant": 110, "Sector": 440, "Domain": 1800, "Galaxy": 20_000}
_SETTLE_MS = 60


def _summary(campaign: Campaign) -> str:
    left, bottom, right, top = extent(campaign)
    unit = campaign.settings.unit
    wide, high = in_unit(right - left, unit), in_unit(top - bottom, unit)
    size = f"{wide:,.0f} × {high:,.0f} {unit}"
    if blocks := campaign.sectors.values():
        columns, rows = max(s.column + s.columns for s in blocks), max(s.row + s.rows for s in blocks)
        size = f"{columns - 1:,} × {rows - 1:,} hexes"
    reach = Rules(campaign.settings, campaign.ship).range
    ship = "" if reach is None else f" The ship's range is {distance(reach, campaign.settings)}."
    return f"{size}: {contents(campaign)}.{ship}"


def _other_ways(recipe: Recipe) -> tuple[tuple[Space, str, bool], ...]:
    """Each one's key and name, and whether it is on."""
    book = recipe.book
    keys = [key for key in book.ways if key not in (book.main_way, book.fallback_way)]
    return tuple((key, book.ways[key].name, key in recipe.ways) for key in keys)


def _put_ways(recipe: Recipe, entered: Entered) -> Recipe:
    return replace(recipe, spaces=(recipe.book.main_way, *entered.value))


def _put_book(recipe: Recipe, entered: Entered) -> Recipe:
    if entered.value == recipe.rules:
        return recipe
    return replace(recipe, rules=entered.value, spaces=Recipe().spaces)


class _WayTicks(Input):
    """A tick for each of `_other_ways`. Its value is the keys of those that are on."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self.widget = boxed(self._layout)
        self._ticks: dict[Space, QCheckBox] = {}

    def show(self, value: Any) -> None:
        for old in self._ticks.values():
            old.hide()
            old.deleteLater()
        self._ticks = {}
        for key, name, on in value:
            self._ticks[key] = box = QCheckBox(literal(name))
            box.setAccessibleName(name)
            box.setChecked(on)
            box.clicked.connect(self._picked)
            self._layout.addWidget(box)

    def value(self) -> list[Space]:
        return [key for key, box in self._ticks.items() if box.isChecked()]


_SIZE_NAMES = {stars: name for name, stars in SIZES.items()}
_SUITED = "To suit the size"

_unit = each(lambda recipe: recipe.unit)
FIELDS = [
    Field("name", "Name", Recipe, Line, alt_key="N"),
    Field(
        "stars",
        "Size",
        Recipe,
        partial(Choice, _SIZE_NAMES, mixed="Custom"),
        each(lambda recipe: recipe.stars if recipe.stars in _SIZE_NAMES else MIXED),
        alt_key="z",
    ),
    number("stars", "Stars", Recipe, step=10, alt_key="S"),
    Field("grid", "Grid", Recipe, partial(Choice, {"hex": "Hexes", "free": "Free"}), alt_key="G"),
    Field("shape", "Shape", Recipe, partial(Choice, limits.SHAPE_NAMES), alt_key="p"),
    Field("unit", "Distances", Recipe, partial(Choice, CHOICES)),
    measure(
        "density", "Density", Recipe, unit=_unit, power=-2, step=0.05, wording="{} stars per pc²", alt_key="D"
    ),
    measure(
        "depth",
        "Depth",
        Recipe,
        low=1,
        unit=_unit,
        none="Flat",
        enabled=lambda _, recipes: recipes[0].grid == "free",
        alt_key="t",
    ),
    number("hazards_per_100", "Hazards", Recipe, wording="{} per 100 stars", none=_SUITED, alt_key="H"),
    number("factions", "Factions", Recipe, none=_SUITED, alt_key="F"),
    number("seed", "Seed", Recipe),
    Field(
        "seed",
        "Another map",
        Recipe,
        partial(Buttons, {"Another map": "dice-multiple"}),
        put=lambda recipe, _: replace(recipe, seed=limits.new_seed()),
        beside=True,
    ),
    Field("lanes", "With", Recipe, partial(Tick, "Lanes")),
    Field(
        "fill",
        "",
        Recipe,
        partial(Tick, "Worlds, ports and hooks"),
        each(lambda recipe: recipe.fill is not False),
        lambda recipe, entered: replace(recipe, fill=None if entered.value else False),
        indented=True,
    ),
    tick("secrets", "A few secrets", Recipe, indented=True),
    Field(
        "spaces",
        "",
        Recipe,
        _WayTicks,
        each(_other_ways),
        _put_ways,
        lambda _, recipes: _other_ways(recipes[0]),
        indented=True,
    ),
]


class Preview(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.stale = True
        self.setMinimumSize(320, 280)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(DARK.background))
            painter.setOpacity(0.45 if self.stale else 1)
            painter.drawImage(0, 0, self.image)


class NewSector(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "New random sector", 1060, 620)
        self._window = window
        self._made: tuple[Recipe, Campaign] | None = None
        self._job = jobs.Latest(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start)
        self.preview, self.summary = Preview(), label(role="muted", wrap=True)
        self.create_button = button("Create", self._create, primary=True)
        books = partial(BookChoice, window.session.campaign.settings)
        book = Field("rules", "Rulebook", Recipe, books, put=_put_book, alt_key="R")
        self.form = DraftForm(window.session, [FIELDS[0], book, *FIELDS[1:]])
        self.form.present(Recipe(seed=limits.new_seed()))
        self.form.changed.connect(self._changed)
        controls = boxed(column(self.form, None, row(None, button("Cancel", self.close), self.create_button)))
        controls.setFixedWidth(310)
        shown = column(self.preview, self.summary)
        shown.setStretch(0, 1)
        self.setLayout(row(controls, shown, margin=10))
        self.create_button.setDefault(True)  # only now that it is in the dialog, or Enter would cancel
        self.preview.resized.connect(self._settle.start)
        self.finished.connect(self._stop)
        self._changed()

    def recipe(self) -> Recipe:
        recipe = self.form.draft(Recipe)
        return recipe if recipe.grid == "free" else replace(recipe, depth=0)

    def _changed(self) -> None:
        self.create_button.setEnabled(True)
        self.summary.setText("Generating…")
        self.preview.stale = True
        self.preview.update()
        self._job.cancel()
        self._settle.start()

    def _bare(self, recipe: Recipe, progress: Progress) -> Campaign:
        """The preview shows no entries, so it does not wait for them."""
        made = self._made
        return made[1] if made and made[0] == recipe else generate(replace(recipe, fill=False), progress)

    def _campaign(self, recipe: Recipe, progress: Progress) -> Campaign:
        bare = self._bare(recipe, lambda done: progress(done / 2))
        return furnished(bare, recipe, lambda done: progress(0.5 + done / 2))

    def _start(self) -> None:
        recipe, size, ratio = self.recipe(), self.preview.size(), self.devicePixelRatioF()
        as_players = self._window.session.as_players

        def work(progress: Progress) -> tuple[Campaign, QImage, str]:
            campaign = self._bare(recipe, progress)
            shown = player_view(campaign) if as_players else campaign
            return campaign, thumbnail(shown, size, ratio), _summary(shown)

        self._job.start(work, partial(self._show, recipe), self._refuse)

    def _show(self, recipe: Recipe, result: tuple[Campaign, QImage, str]) -> None:
        campaign, self.preview.image, summary = result
        self._made = recipe, campaign
        self.form.widget("name").setPlaceholderText("" if recipe.name.strip() else campaign.settings.name)
        self.summary.setText(summary)
        self.preview.stale = False
        self.preview.update()

    def _refuse(self, error: StarnavError) -> None:
        self.summary.setText(str(error))
        self.create_button.setEnabled(False)

    def _stop(self) -> None:
        self._settle.stop()
        self._job.cancel()

    def _create(self) -> None:
        if not self.form.complete():
            return
        self._stop()
        with self._window.session.reporting():
            campaign = jobs.wait(self, "Generating the sector…", partial(self._campaign, self.recipe()))
            start_campaign(self._window, campaign)
            self.accept()
            return
        self._changed()

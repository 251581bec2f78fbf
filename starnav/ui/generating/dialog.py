"""The New Sector dialog. What the preview shows is the very campaign that Create opens."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from starnav.errors import StarnavError
from starnav.generate import Recipe, contents, generate
from starnav.generate import recipe as limits
from starnav.model import Campaign, player_view
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.words import parsecs
from starnav.progress import Progress
from starnav.render import DARK, extent
from starnav.render.styles import tint
from starnav.ui.core import jobs
from starnav.ui.map.thumbnail import thumbnail
from starnav.ui.shell.campaigns import start_campaign
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, icon_button, label, row

# At the usual density the first three fill 8x10, 16x20 and 32x40 hexes.
SIZES = {"Subsector": 28, "Quadrant": 110, "Sector": 440, "Domain": 1800, "Galaxy": 20_000}
SPACES: tuple[Space, ...] = ("void", "charged")
_SETTLE_MS = 60


def _summary(campaign: Campaign) -> str:
    left, bottom, right, top = extent(campaign)
    size = f"{right - left:,.0f} × {parsecs(round(top - bottom))}"
    if blocks := campaign.sectors.values():
        columns, rows = max(s.column + s.columns for s in blocks), max(s.row + s.rows for s in blocks)
        size = f"{columns - 1:,} × {rows - 1:,} hexes"
    return f"{size}: {contents(campaign)}. The ship's range is {parsecs(campaign.ship.range or 0)}."


def _spin(low: int, high: int, at_low: str, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=low, suffix=suffix)
    box.setSpecialValueText(at_low)
    return box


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
        self.create_button.setDefault(True)
        controls = boxed(
            column(self._form(), None, row(None, button("Cancel", self.close), self.create_button))
        )
        controls.setFixedWidth(310)
        shown = column(self.preview, self.summary)
        shown.setStretch(0, 1)
        self.setLayout(row(controls, shown, margin=10))
        self.preview.resized.connect(self._settle.start)
        self.finished.connect(self._stop)
        self._changed()

    def _form(self) -> QFormLayout:
        usual = Recipe()
        self.name = QLineEdit()
        self.preset, self.grid, self.shape = QComboBox(), QComboBox(), QComboBox()
        self.preset.setPlaceholderText("Custom")
        for box, choices in (
            (self.preset, {stars: name for name, stars in SIZES.items()}),
            (self.grid, {"hex": "Hexes", "free": "Free"}),
            (self.shape, limits.SHAPE_NAMES),
        ):
            for value, text in choices.items():
                box.addItem(text, value)
        self.stars = QSpinBox(minimum=1, maximum=limits.MAX_STARS, value=usual.stars, singleStep=10)
        self.stars.setGroupSeparatorShown(True)
        self.density = QDoubleSpinBox(
            minimum=limits.MIN_DENSITY,
            maximum=limits.MAX_DENSITY,
            singleStep=0.05,
            value=usual.density,
            suffix=" stars per pc²",
        )
        self.thickness = _spin(0, limits.MAX_DEPTH, "Flat", " pc")
        self.hazards = _spin(-1, limits.MAX_HAZARDS_PER_100, "To suit the size", " per 100 stars")
        self.factions = _spin(-1, limits.MAX_FACTIONS, "To suit the size")
        self.seed = QSpinBox(maximum=2**31 - 1, value=limits.new_seed())
        self.shuffle = icon_button(
            "dice-multiple", "Another map", lambda: self.seed.setValue(limits.new_seed())
        )
        self.lanes = QCheckBox("Lanes")
        self.lanes.setChecked(True)
        self.secrets = QCheckBox("A few secrets")
        self.spaces = {space: QCheckBox(SPACE_NAMES[space]) for space in SPACES}

        form = QFormLayout()
        form.setLabelAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for text, field in {
            "&Name": self.name,
            "Si&ze": self.preset,
            "&Stars": self.stars,
            "&Grid": self.grid,
            "Sha&pe": self.shape,
            "&Density": self.density,
            "Dep&th": self.thickness,
            "&Hazards": self.hazards,
            "&Factions": self.factions,
        }.items():
            form.addRow(text, field)
        form.addRow("Seed", row(self.seed, self.shuffle))
        form.addRow("With", column(self.lanes, self.secrets, *self.spaces.values()))

        self.preset.activated.connect(lambda: self.stars.setValue(self.preset.currentData()))
        self.name.textChanged.connect(self._changed)
        for choice in (self.grid, self.shape):
            choice.currentIndexChanged.connect(self._changed)
        for number in (self.stars, self.density, self.thickness, self.hazards, self.factions, self.seed):
            number.valueChanged.connect(self._changed)
        for tick in (self.lanes, self.secrets, *self.spaces.values()):
            tick.toggled.connect(self._changed)
        return form

    def recipe(self) -> Recipe:
        hazards, factions = self.hazards.value(), self.factions.value()
        return Recipe(
            stars=self.stars.value(),
            grid=self.grid.currentData(),
            shape=self.shape.currentData(),
            seed=self.seed.value(),
            density=round(self.density.value(), 2),
            depth=self.thickness.value() if self.grid.currentData() == "free" else 0,
            hazards_per_100=None if hazards < 0 else hazards,
            factions=None if factions < 0 else factions,
            lanes=self.lanes.isChecked(),
            secrets=self.secrets.isChecked(),
            spaces=("t-space", *(space for space, tick in self.spaces.items() if tick.isChecked())),
            name=self.name.text(),
        )

    def _changed(self) -> None:
        self.preset.setCurrentIndex(self.preset.findData(self.stars.value()))
        self.thickness.setEnabled(self.grid.currentData() == "free")
        self.create_button.setEnabled(True)
        self.summary.setText("Generating…")
        self.preview.stale = True
        self.preview.update()
        self._job.cancel()
        self._settle.start()

    def _campaign(self, recipe: Recipe, progress: Progress) -> Campaign:
        made = self._made
        return made[1] if made and made[0] == recipe else generate(recipe, progress)

    def _start(self) -> None:
        recipe, size, ratio = self.recipe(), self.preview.size(), self.devicePixelRatioF()
        as_players = self._window.session.as_players

        def work(progress: Progress) -> tuple[Campaign, QImage, str]:
            campaign = self._campaign(recipe, progress)
            shown = player_view(campaign) if as_players else campaign
            return campaign, thumbnail(shown, size, ratio), _summary(shown)

        self._job.start(work, partial(self._show, recipe), self._refuse)

    def _show(self, recipe: Recipe, result: tuple[Campaign, QImage, str]) -> None:
        campaign, self.preview.image, summary = result
        self._made = recipe, campaign
        self.name.setPlaceholderText("" if recipe.name.strip() else campaign.settings.name)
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
        self._stop()
        with self._window.session.reporting():
            campaign = jobs.wait(self, "Generating the sector…", partial(self._campaign, self.recipe()))
            start_campaign(self._window, campaign)
            self.accept()
            return
        self._changed()

"""The export dialog's choices."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QTabBar,
    QWidget,
)

from starnav.export.request import (
    FORMATS,
    HEX_PIXELS,
    MAX_ACROSS,
    MAX_SIDE,
    PAPERS,
    SUBJECTS,
    Request,
    Scope,
    Subject,
)
from starnav.model.places import title
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import column, label, preferences

_AREAS = {
    "whole": "The whole map",
    "view": "The view",
    "selection": "The selection",
    "around": "Round a star",
}
_CHECKS = {
    "options": "Other options, for a vote",
    "throws": "List the dice",
    "route": "Show the route",
    "legend": "Legend",
    "scale": "Scale bar",
    "grid": "Draw the grid",
}


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, usual = window, Request("map", "png")
        self.tabs = QTabBar()
        for name in SUBJECTS.values():
            self.tabs.addTab(name.capitalize())
        # Never remembered: each export starts as the players' copy.
        self.players, self.gm = QRadioButton("Players’ copy"), QRadioButton("GM’s copy, with the secrets")
        self.players.setChecked(True)
        self.format, self.paper, self.area = self._combo({}), self._combo(PAPERS), self._combo(_AREAS)
        self.look = self._combo({"": "To suit the format", "print": "Print", "dark": "Dark"})
        imperial = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        paper = preferences().value("paper", "letter" if imperial else "a4")
        self.paper.setCurrentIndex(max(0, self.paper.findData(paper)))
        self.paper.activated.connect(lambda: preferences().setValue("paper", self.paper.currentData()))
        self.title = QLineEdit(window.session.shown.settings.name)
        self.star = QLineEdit(placeholderText="Name or hex")
        self.suggest_star()
        self.radius = QDoubleSpinBox(suffix=" pc", decimals=1, minimum=0.1, maximum=1e6, value=Scope().radius)
        self.numbers = {
            "width": QSpinBox(suffix=" px", maximum=MAX_SIDE, singleStep=500),
            "height": QSpinBox(suffix=" px", maximum=MAX_SIDE, singleStep=500),
            "across": QSpinBox(suffix=" pages", minimum=1, maximum=MAX_ACROSS),
            "hex_pixels": QSpinBox(suffix=" px", minimum=HEX_PIXELS[0], maximum=HEX_PIXELS[1], singleStep=10),
        }
        self.checks = {field: QCheckBox(text) for field, text in _CHECKS.items()}
        self._rows: list[tuple[str, str, QWidget]] = [
            ("paper", "Paper", self.paper),
            ("style", "Map style", self.look),
            ("scope", "Area", self.area),
            ("around", "Star", self.star),
            ("around", "Radius", self.radius),
            ("title", "Title", self.title),
            *zip(
                self.numbers, ("Width", "Height", "Across", "One parsec"), self.numbers.values(), strict=True
            ),
            *((field, "", box) for field, box in self.checks.items()),
        ]
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow("Format", self.format)
        for _, text, widget in self._rows:
            self._form.addRow(text, widget)
        heading = label("For whom", "heading"), label("As what", "heading")
        self.setLayout(column(self.tabs, heading[0], self.players, self.gm, heading[1], self._form, None))
        for field, spin in self.numbers.items():
            spin.setValue(getattr(usual, field))
            spin.setSpecialValueText("" if spin.minimum() else "To suit the map")
        for field, box in self.checks.items():
            box.setChecked(getattr(usual, field))
        for signal in (
            self.gm.toggled,
            self.title.textChanged,
            self.star.textChanged,
            self.radius.valueChanged,
            *(combo.currentIndexChanged for combo in (self.format, self.paper, self.area, self.look)),
            *(spin.valueChanged for spin in self.numbers.values()),
            *(box.toggled for box in self.checks.values()),
        ):
            signal.connect(self._edited)
        self.tabs.currentChanged.connect(self._list_formats)
        self._list_formats()

    @staticmethod
    def _combo(choices: Mapping[str, str]) -> QComboBox:
        combo = QComboBox(maxVisibleItems=20)
        for key, text in choices.items():
            combo.addItem(text, key)
        return combo

    @property
    def subject(self) -> Subject:
        return list(SUBJECTS)[self.tabs.currentIndex()]

    def suggest_star(self) -> None:
        """A selected star, or else the one where the ship is."""
        session = self._window.session
        shown, place = session.shown, session.shown.ship.place
        key = next((key for key in session.selection if key in shown.stars), place and place.star)
        star = shown.stars.get(key or "")
        self.star.setText(title(shown, star) if star else "")

    def choose(self, subject: Subject, format_: str = "") -> None:
        self.tabs.setCurrentIndex(list(SUBJECTS).index(subject))
        if format_:
            self.format.setCurrentIndex(self.format.findData(format_))

    def _list_formats(self) -> None:
        self.format.blockSignals(True)
        self.format.clear()
        for key, format_ in FORMATS[self.subject].items():
            self.format.addItem(format_.label, key)
        self.format.blockSignals(False)
        self._edited()

    def _edited(self) -> None:
        uses = set(FORMATS[self.subject][self.format.currentData()].uses)
        if "scope" in uses and self.area.currentData() == "around":
            uses.add("around")
        for field, _, widget in self._rows:
            self._form.setRowVisible(widget, field in uses)
        self.changed.emit()

    def request(self) -> Request:
        canvas, area = self._window.canvas, self.area.currentData()
        choices: dict[str, Any] = {field: box.isChecked() for field, box in self.checks.items()}
        choices |= {field: spin.value() for field, spin in self.numbers.items()}
        scope = Scope(
            around=self.star.text() if area == "around" else None,
            radius=self.radius.value(),
            selection=self._window.session.selection if area == "selection" else None,
            view=canvas.view.bounds if area == "view" else None,
        )
        return Request(
            self.subject,
            self.format.currentData(),
            self.gm.isChecked(),
            self.paper.currentData(),
            self.look.currentData(),
            scope=scope,
            title=self.title.text(),
            layers=replace(canvas.layers, routes=True) if self.subject == "map" else None,
            **choices,
        )

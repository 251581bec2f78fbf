"""One check with no route or map. It changes nothing in the campaign."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from starnav.errors import StarnavError
from starnav.model import Course
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.words import duration, parsecs
from starnav.rules import DRIVES, Rules
from starnav.rules.dice import Roller, totals
from starnav.rules.printed import band_rows, odds_rows
from starnav.ui.shell.window import MainWindow
from starnav.ui.voyage.log_view import LogView
from starnav.ui.voyage.rule_tables import table_html
from starnav.ui.widgets.basic import Dialog, button, column, label, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.numbers import Amount
from starnav.voyage import log
from starnav.voyage.legs import quick_roll

KEPT = 20  # results on show


class QuickRoll(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Quick roll", 800, 480)
        self._session = window.session
        shown = self._session.shown
        self._ship = ship = replace(shown.ship, hull=shown.ship.hull or shown.ship.full_hull)
        self._told: list[log.Told] = []
        self.space = Picker("Space", {key: SPACE_NAMES[key] for key in shown.settings.spaces or ("t-space",)})
        self.drive = Picker("Drive", {d.type: f"Type {d.type}: {duration(d.hours)} a parsec" for d in DRIVES})
        self.drive.choose(ship.drive)
        self.distance = Amount("Distance", lambda _: None, 1e6, "{} pc", least=0.01)
        self.distance.setKeyboardTracking(True)
        self.distance.settle(1)
        self.penalty = QSpinBox(minimum=-30, maximum=0)
        self.save = QSpinBox(minimum=1, maximum=30, value=ship.save)
        self.extra = QSpinBox(minimum=-30, maximum=30, value=ship.extra)
        age = 0 if ship.charts_dated is None else (shown.settings.now - ship.charts_dated) // 24
        self.age = QSpinBox(maximum=100_000, value=int(min(max(age, 0), 100_000)), suffix=" days")
        self.pilot, self.lane = QCheckBox("Trained pilot"), QCheckBox("On a charted lane")
        self.beacon, self.region = QCheckBox("Ends at a beacon"), QCheckBox("Through a Charged region")
        self.pilot.setChecked(ship.pilot)
        # Each field with its caption, and the one space that it concerns, if there is only one.
        self._fields: list[tuple[str, QWidget, Space | None]] = [
            ("Space", self.space, None),
            ("Drive", self.drive, "t-space"),
            ("Distance", self.distance, None),
            ("Hazard penalty", self.penalty, None),
            ("", self.lane, "t-space"),
            ("", self.beacon, "void"),
            ("", self.region, "charged"),
            ("Age of charts", self.age, "charged"),
            ("Target save", self.save, None),
            ("GM's extra", self.extra, None),
            ("", self.pilot, None),
        ]
        self._form = QFormLayout()
        for caption, field, _ in self._fields:
            self._form.addRow(caption, field)
            signals = ("currentIndexChanged", "valueChanged", "toggled")
            next(getattr(field, name) for name in signals if hasattr(field, name)).connect(self._show_odds)
        self.odds, self.results = LogView(), LogView()
        self.odds.setAccessibleName("Odds")
        self.dice = QLineEdit(placeholderText="Your own dice, if any: 1, 7")
        self.dice.setAccessibleName("Totals to throw first")
        self.problem = label(role="danger", wrap=True)
        self.problem.hide()
        self.roll = button("Roll", self._roll, "dice-d20", primary=True)
        self.roll.setDefault(True)
        layout = row(
            column(self._form, self.odds),
            column(row(self.dice, self.roll), self.problem, self.results),
            margin=12,
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.results.show_cards([], "Press Enter to roll. Nothing here changes the campaign.")
        self._session.changed.connect(self._show_odds)
        self._session.opened.connect(self.close)
        self._show_odds()
        self.distance.setFocus()
        self.distance.selectAll()

    def _asked(self) -> tuple[Rules, Course]:
        settings, space = self._session.shown.settings, self.space.currentData()
        ship = replace(
            self._ship,
            drive=self.drive.currentData(),
            save=self.save.value(),
            extra=self.extra.value(),
            pilot=self.pilot.isChecked(),
            charts_dated=settings.now - 24 * self.age.value(),
        )
        return Rules(settings, ship), Course(
            distance=self.distance.value(),
            space=space,
            penalty=self.penalty.value(),
            charted=self.lane.isChecked() and space == "t-space",
            beacon=self.beacon.isChecked(),
            in_region=self.region.isChecked(),
        )

    def _show_odds(self) -> None:
        rules, course = self._asked()
        for _, field, space in self._fields:
            self._form.setRowVisible(field, space in (None, course.space))
        self._form.setRowVisible(self.space, self.space.count() > 1)
        roll, *figures = odds_rows(rules, course)
        halves = "".join(
            f"<td width='50%'>{table_html(rows)}</td>" for rows in (figures, band_rows(rules, course))
        )
        self.odds.setHtml(
            f"<b>{table_html([roll])}</b><table width='100%' cellspacing='4'><tr>{halves}</tr></table>"
        )

    def _roll(self) -> None:
        rules, course = self._asked()
        try:
            entry = quick_roll(rules, course, Roller(typed=totals(self.dice.text())))
        except StarnavError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.problem.hide()
        self.dice.clear()
        told = log.told(self._session.shown, entry)
        title = f"Roll {len(self._told) + 1}: {parsecs(course.distance)}"
        self._told.insert(0, told._replace(date="", title=title, facts=told.facts[1:]))
        self.results.show_cards((each, {}) for each in self._told[:KEPT])
        self.results.verticalScrollBar().setValue(0)

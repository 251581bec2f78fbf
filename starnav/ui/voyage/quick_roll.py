"""One check with no route or map. It changes nothing in the campaign."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit

from starnav.errors import StarnavError
from starnav.model import Course, Ship
from starnav.model.chart import SPACE_NAMES, Space
from starnav.model.words import parsecs
from starnav.rules import Rules
from starnav.rules.dice import Roller, totals
from starnav.rules.printed import band_rows, odds_rows
from starnav.ui.shell.window import MainWindow
from starnav.ui.voyage.log_view import LogView
from starnav.ui.voyage.rule_tables import table_html
from starnav.ui.widgets.basic import Dialog, button, column, label, row
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, number, tick
from starnav.ui.widgets.inputs import Choice
from starnav.ui.widgets.ship_stats import STATS
from starnav.voyage import log
from starnav.voyage.legs import quick_roll

KEPT = 20  # results on show


class QuickRoll(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Quick roll", 800, 480)
        self._session = window.session
        shown = self._session.shown
        self._told: list[log.Told] = []
        spaces = shown.settings.spaces or ("t-space",)
        self.form = DraftForm(self._session, self._fields(spaces))
        ship = replace(shown.ship, hull=shown.ship.hull or shown.ship.full_hull)
        self.form.present(ship, Course(distance=1, space=spaces[0]))
        self.form.changed.connect(self._show_odds)
        self.odds, self.results = LogView(), LogView()
        self.odds.setAccessibleName("Odds")
        self.dice = QLineEdit(placeholderText="Your own dice, if any: 1, 7")
        self.dice.setAccessibleName("Totals to throw first")
        self.problem = label(role="danger", wrap=True)
        self.problem.hide()
        self.roll = button("Roll", self._roll, "dice-d20", primary=True)
        self.roll.setDefault(True)
        layout = row(
            column(self.form, self.odds),
            column(row(self.dice, self.roll), self.problem, self.results),
            margin=12,
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.results.show_cards([], "Press Enter to roll. Nothing here changes the campaign.")
        self._session.changed.connect(self._campaign_changed)
        self._session.opened.connect(self.close)
        self._show_odds()
        self.form.widget("distance").setFocus()
        self.form.widget("distance").selectAll()

    def _fields(self, spaces: tuple[Space, ...]) -> list[Field]:
        def only_in(space: Space, field: Field) -> Field:
            return field._replace(when=lambda *_: self.form.draft(Course).space == space)

        names = {space: SPACE_NAMES[space] for space in spaces}
        return [
            Field("space", "Space", Course, partial(Choice, names), when=lambda *_: len(spaces) > 1),
            only_in("t-space", STATS["drive"]),
            number("distance", "Distance", Course, low=0.01, high=1e6, wording="{} pc"),
            number("penalty", "Hazard penalty", Course, low=-30, high=0),
            only_in("t-space", tick("charted", "On a charted lane", Course, indented=True)),
            only_in("void", tick("beacon", "Ends at a beacon", Course, indented=True)),
            only_in("charged", tick("in_region", "Through a Charged region", Course, indented=True)),
            only_in("charged", STATS["charts_dated"]),
            STATS["save"],
            STATS["extra"],
            STATS["pilot"]._replace(indented=True),
        ]

    def _asked(self) -> tuple[Rules, Course]:
        course = self.form.draft(Course)
        course = replace(course, charted=course.charted and course.space == "t-space")
        return Rules(self._session.shown.settings, self.form.draft(Ship)), course

    def _campaign_changed(self) -> None:
        self.form.present()  # the charts age with the calendar
        self._show_odds()

    def _show_odds(self) -> None:
        if self.form.problem:
            self.odds.clear()
            return
        rules, course = self._asked()
        roll, *figures = odds_rows(rules, course)
        halves = "".join(
            f"<td width='50%'>{table_html(rows)}</td>" for rows in (figures, band_rows(rules, course))
        )
        self.odds.setHtml(
            f"<b>{table_html([roll])}</b><table width='100%' cellspacing='4'><tr>{halves}</tr></table>"
        )

    def _roll(self) -> None:
        if not self.form.complete():
            return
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

"""One check with no route or map. It changes nothing in the campaign."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit

from starnav.errors import StarnavError
from starnav.model import Course, Ship
from starnav.model.words import distance
from starnav.rules import Book, Inputs, Rules, book_of
from starnav.rules.dice import Roller, totals
from starnav.rules.printed import band_rows, odds_rows
from starnav.ui.shell.window import MainWindow
from starnav.ui.voyage.log_view import LogView
from starnav.ui.voyage.rule_tables import table_html
from starnav.ui.widgets.basic import Dialog, button, column, label, row
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Entered, Field, measure, number, tick
from starnav.ui.widgets.inputs import Choice, Line
from starnav.ui.widgets.ship_stats import basis, stat_field
from starnav.voyage import log
from starnav.voyage.legs import quick_roll

KEPT = 20  # results on show


def _stats_read(rules: Rules, course: Course) -> set[str]:
    """The keys of the stats that a leg in this way turns on."""
    book, way = rules.book, rules.book.way_key(course.space)
    steps = [book.steps[key] for key in book.reached(book.ways[way].start)]
    formulas = [book.ways[way].hours, *(formula for step in steps for formula in book.deciding(step, way))]
    return {name.partition(".")[0] for formula in formulas for name in formula.names}


def _tags(name: str, title: str, when: Callable[..., bool]) -> Field:
    def put(course: Course, entered: Entered) -> Course:
        return replace(course, **{name: tuple(tag.strip() for tag in entered.value.split(","))})

    def show(campaign: object, courses: Sequence[Course]) -> str:
        return ", ".join(getattr(courses[0], name))

    return Field(name, title, Course, partial(Line, "Tags, with commas between"), show, put, when)


class QuickRoll(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Quick roll", 800, 480)
        self._session = window.session
        shown = self._session.shown
        self._told: list[log.Told] = []
        self._book = book = book_of(shown.settings)
        self._basis = basis(shown.settings)
        spaces = book.campaign_ways(shown.settings) or (book.main_way,)
        self.form = DraftForm(self._session, self._fields(book, spaces))
        ship = replace(shown.ship, hull=shown.ship.hull or shown.ship.full_hull)
        tank = Rules(shown.settings, ship).sound_tank
        self.form.present(ship, Course(distance=1, space=spaces[0], unrefined=bool(tank and tank.unrefined)))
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

    def _fields(self, book: Book, spaces: tuple[str, ...]) -> list[Field]:
        """Only what a leg's dice or its time depend on, in the way that is chosen."""

        def counts(part: str) -> Callable[..., bool]:
            return lambda *_: bool(getattr(self._inputs(), part))

        def of_ship(key: str) -> Field:
            field = stat_field(book, key, self._session.shown.settings.unit)

            def when(*shown: Any) -> bool:
                return field.when(*shown) and key in _stats_read(*self._asked())

            return field._replace(when=when, section="", indented=True)

        def ticked(name: str, caption: str) -> Field:
            return tick(name, caption, Course, indented=True, when=counts(name))

        names = {space: book.ways[space].name for space in spaces}
        return [
            Field("space", "Space", Course, partial(Choice, names), when=lambda *_: len(spaces) > 1),
            *([of_ship(book.drive)] if book.drive else []),
            measure("distance", "Distance", Course, low=0.01, high=1e6),
            number("penalty", "Hazard penalty", Course, low=-30, high=0, when=counts("penalty")),
            ticked("charted", f"On a charted {book.words.lane}"),
            ticked("beacon", "Ends at a beacon"),
            ticked("in_region", "Through a region of this space"),
            ticked("unrefined", "On unrefined fuel"),
            _tags("start_tags", "From a star with", counts("start_tags")),
            _tags("end_tags", "To a star with", counts("end_tags")),
            *(of_ship(key) for key in book.stats if key != book.drive),
        ]

    def _inputs(self) -> Inputs:
        rules, course = self._asked()
        return rules.inputs(course.space)

    def _asked(self) -> tuple[Rules, Course]:
        return Rules(self._session.shown.settings, self.form.draft(Ship)), self.form.draft(Course)

    def _campaign_changed(self) -> None:
        if basis(self._session.shown.settings) != self._basis:
            self._session.changed.disconnect(self._campaign_changed)
            self.close()  # its fields were made from the other book, or in the other unit
            return
        self.form.present()  # the charts age with the calendar
        self._show_odds()

    def _show_odds(self) -> None:
        if self.form.problem:
            self.odds.clear()
            return
        rules, course = self._asked()
        try:
            (roll, *figures), bands = odds_rows(rules, course), band_rows(rules, course)
        except StarnavError as error:
            self.odds.setPlainText(str(error))
            return
        halves = "".join(f"<td width='50%'>{table_html(rows)}</td>" for rows in (figures, bands))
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
        title = f"Roll {len(self._told) + 1}: {distance(course.distance, rules.settings)}"
        self._told.insert(0, told._replace(date="", title=title, facts=told.facts[1:]))
        self.results.show_cards((each, {}) for each in self._told[:KEPT])
        self.results.verticalScrollBar().setValue(0)

"""The tabs that weigh a route: Options and Forecast."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from starnav.model import Plan
from starnav.model.calendar import date_text, day_end, day_of, understood
from starnav.model.plan import Prefer
from starnav.routing.report import compare
from starnav.routing.report.deadlines import margin_text
from starnav.rules import Book
from starnav.rules.traits import traits
from starnav.ui.route.plots import ArrivalPlot, Option, TradeOffPlot
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import boxed, button, column, icon_button, label, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.dates import Dated, DateInput

_NAMING_ORDER: tuple[Prefer, ...] = (
    "fewest-jumps",
    "cheapest",
    "balanced",
    "safest",
    "fastest",
)  # the last wins
_SHADINGS = {None: "No shading", "time": "Shade by time", "risk": "Shade by risk"}


class OptionsTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._state, choose = state, state.navigator.choose
        self.plot = TradeOffPlot()
        self.plot.picked.connect(choose)
        self.plot.hovered.connect(state.window.canvas.set_preview)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("From speed to safety")
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(lambda index: choose(self.plot.options[index].route))
        self.partial = label("On a map this large, some may be missing.", "muted", wrap=True)
        self.shading = Picker("Shade the map", _SHADINGS)
        self.shading.activated.connect(lambda: state.reach.shade(self.shading.currentData()))
        state.reach.changed.connect(self._show_shading)
        self._show_shading()
        self.drives = button(
            "Which drive?", state.window.commands["compare_drives"].trigger, "engine-outline"
        )
        self._scale = boxed(row(label("Speed", "muted"), self.slider, label("Safety", "muted")))
        self._riskless = label(
            "No route is riskier than another, so there is nothing to weigh.", "muted", wrap=True
        )
        self._riskless.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._book: Book | None = None
        tools = row(self.drives, None, self.shading)
        self.setLayout(column(self.plot, self._riskless, self._scale, self.partial, tools, margin=6))

    def _follow_book(self, book: Book) -> None:
        if book is self._book:
            return
        self._book = book
        risky = traits(book).mishaps
        self.plot.setVisible(risky)
        self._scale.setVisible(risky)
        self._riskless.setVisible(not risky)
        self.drives.setVisible(bool(book.drive))
        shadings = {key: name for key, name in _SHADINGS.items() if risky or key != "risk"}
        self.shading.offer(shadings, self._state.reach.shading)

    def _show_shading(self) -> None:
        self.shading.choose(self._state.reach.shading or None)

    def show_plan(self, plan: Plan) -> None:
        details, best = self._state.details, self._state.details.best
        self._follow_book(book := self._state.navigator.book)
        cards = self._state.navigator.cards
        names = {cards[prefer]: compare.aim_name(book, prefer) for prefer in _NAMING_ORDER}
        routes = list(plan.options)
        if plan.route not in routes:
            routes = sorted([*routes, plan.route], key=lambda route: route.expected_hours)
        options = [Option(r, names.get(r, ""), details.in_time(r), r is best) for r in routes]
        self.plot.show_options(book, options, plan.route)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(routes) - 1)
            self.slider.setValue(routes.index(plan.route))
        self.slider.setEnabled(len(routes) > 1)
        self.partial.setVisible(not plan.complete and not self._state.navigator.job.busy)


class ForecastTab(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self._state = state
        self.deadline = DateInput("Deadline: 30 Mar, 27 days", end_of_day=True)
        self.deadline.widget.setAccessibleName("Deadline")
        self.deadline.line.setToolTip(
            "A date, which means the end of that day, or a time from now: “27 days”"
        )
        self.deadline.finished.connect(self._enter_deadline)
        self._dated: Dated | None = None
        state.session.trip_changed.connect(self._show_deadline)
        self.verdict = label(wrap=True)
        self.take_best = icon_button("star", "Take the option with the best chance", self._take_best)
        self.plot = ArrivalPlot()
        self.plot.picked.connect(self._pick_deadline)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(1)
        self._grid.setColumnMinimumWidth(2, 8)
        self._grid.setColumnStretch(2, 1)
        self.figures: dict[str, QLabel] = {}
        top = row(self.deadline.widget, self.verdict, self.take_best)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        layout = column(top, self.plot, self._grid, None, margin=6)
        layout.setStretchFactor(self.plot, 100)
        self.setLayout(layout)

    def _show_headings(self, headings: list[str]) -> None:
        if headings == list(self.figures):
            return
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        self.figures = {}
        for number, name in enumerate(headings):
            side, line = divmod(number, (len(headings) + 1) // 2)
            self.figures[name] = label()
            self._grid.addWidget(label(name, "muted"), line, 3 * side)
            self._grid.addWidget(self.figures[name], line, 3 * side + 1, Qt.AlignmentFlag.AlignRight)

    def _show_deadline(self, *, afresh: bool = False) -> None:
        """What is being typed is left alone, unless there is news."""
        session = self._state.session
        dated = Dated(session.shown.settings, session.trip.by)
        if afresh or dated != self._dated:
            self._dated = dated
            self.deadline.show(dated)

    def _enter_deadline(self) -> None:
        if not self.deadline.line.isModified():
            return  # it has only lost the focus, and may still show another trip's date
        with self._state.session.reporting():
            self._state.change_trip(by=self.deadline.value())
        self._show_deadline(afresh=True)

    def _pick_deadline(self, hours: float) -> None:
        """`hours` count from departure. On a plot of whole days, the deadline is the end of that day."""
        by = self._state.navigator.departs + hours
        self._state.change_trip(by=day_end(day_of(by)) if hours % 24 == 0 else by)

    def _take_best(self) -> None:
        if best := self._state.details.best:
            self._state.navigator.choose(best)

    def show_plan(self, plan: Plan) -> None:
        details = self._state.details
        settings = self._state.session.shown.settings
        hours = plan.time_left
        self._show_deadline()
        self.take_best.setVisible(details.best not in (None, plan.route))
        odds = details.forecast
        book = self._state.navigator.book
        dice = traits(book).dice
        self.plot.setVisible(dice)
        self.plot.show_forecast(odds if dice else None, hours)
        self._show_headings(compare.forecast_headings(book))
        texts = compare.forecast_figures(odds, book) if odds else ["…"] * len(self.figures)
        for figure, text in zip(self.figures.values(), texts, strict=True):
            figure.setText(text)
        arrival = plan.departs + plan.route.expected_hours
        by = plan.trip.by
        if not dice:
            margin = "" if by is None else f", {margin_text(by - arrival)}"
            self.verdict.setText(f"Arrives {date_text(settings, arrival)}{margin}")
        elif by is not None:
            share = compare.rough(odds.deadline_chance(by - plan.departs)) if odds else "…"
            self.verdict.setText(f"{share} by {understood(settings, by, end_of_day=True)}")
        else:
            self.verdict.setText(f"Expected {date_text(settings, arrival)}")

"""A leg that the GM sets, with its odds before the edit and now."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from starnav.errors import StarnavError
from starnav.model import Campaign, Course
from starnav.rules import Book, Rules, book_of, using
from starnav.rules.printed import band_rows, odds_rows
from starnav.ui.core import jobs, theme
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import column, label, literal, put_text, tip
from starnav.ui.widgets.controls import PENALTIES, Picker, TextLine
from starnav.ui.widgets.numbers import NumberBox, Quantity

_NONE = "–"


class Column(NamedTuple):
    figures: dict[tuple[bool, str], str]  # by whether it is a band, and its caption
    note: str = ""


def _column(campaign: Campaign, book: Book | None, course: Course, drive: str | None) -> Column:
    if not book or course.space not in book.ways:
        return Column({})
    try:
        rules = Rules(using(campaign.settings, book), campaign.ship)
        for choice in rules.drive_choices():
            if choice.name == drive:
                rules = Rules(rules.settings, choice.ship)
        check = rules.check(course)
        figures = {(False, "To roll"): f"{check.brief} on {check.dice}" if check else "No check"}
        if check and check.later:
            figures[False, "Adding"] = ", ".join(check.later)
        figures |= {(False, caption): figure for caption, figure in odds_rows(rules, course)[1:]}
        if book.fuel:
            figures[False, "Fuel"] = f"{rules.burn(course):,}"
        figures |= {(True, caption): figure for caption, figure in band_rows(rules, course)}
        reason = rules.leg_barred(course) if rules.in_range(course) else "it is beyond the ship's range"
        reason = rules.barred(course.space) or reason
        return Column(figures, f"This leg is barred: {reason}." if reason else "")
    except StarnavError as error:
        return Column({}, str(error))


class Sample(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._before = book_of(session.campaign.settings)
        self._now: Book | None = None
        self._job = jobs.Latest(self)
        self.way = Picker("Way", {})
        self.drive = Picker("Drive", {})
        self.distance = NumberBox(Quantity(low=0.01, high=1_000_000, wording="{} pc", power=1), "Distance")
        self.distance.work_in(session.campaign.settings.unit)
        self.distance.show_value(1)
        self.penalty = Picker("Hazards", PENALTIES)
        self.start_tags = TextLine()
        self.end_tags = TextLine()
        self.lane = QCheckBox()
        self.beacon = QCheckBox("To a beacon")
        self.unrefined = QCheckBox("On unrefined fuel")
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        for caption, widget in {
            "Way": self.way,
            "Drive": self.drive,
            "Distance": self.distance,
            "Hazards": self.penalty,
            "Start's tags": self.start_tags,
            "End's tags": self.end_tags,
        }.items():
            self._form.addRow(caption, widget)
        for box in (self.lane, self.beacon, self.unrefined):
            self._form.addRow("", box)
            box.clicked.connect(self._work_out)
        for picker in (self.way, self.drive, self.penalty):
            picker.activated.connect(self._work_out)
        for signal in (self.distance.typed, self.distance.stepped):
            signal.connect(self._work_out)
        for line in (self.start_tags, self.end_tags):
            line.textEdited.connect(self._work_out)
        self._ship = label(role="muted", wrap=True)
        self.note = label(role="warning", wrap=True)
        self.table = QTreeWidget()
        self.table.setAccessibleName("Odds")
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["", "Before", "Now"])
        self.table.header().setStretchLastSection(False)  # or it keeps a width that needs a scroll bar
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, 125)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            column(label("A sample leg", "heading"), self._ship, self._form, self.note, self.table)
        )
        self._offer(self._before)

    @property
    def busy(self) -> bool:
        return self._job.busy

    def start_afresh(self) -> None:
        """Compare from here on with the book that is in play."""
        settings = self._session.campaign.settings
        self._before = book_of(settings)
        if settings.unit != self.distance.quantity.unit:
            self.distance.work_in(settings.unit)
            self.distance.show_value(1)

    def show_book(self, book: Book | None) -> None:
        """None while the book is refused."""
        self._now = book
        if book:
            self._offer(book)
        self._work_out()

    def _offer(self, book: Book) -> None:
        """Only what this book's odds can depend on."""
        campaign = self._session.campaign
        self._ship.setText(f"For {campaign.ship.name or 'the ship'}")
        way = self.way.currentData()
        ways = {key: each.name for key, each in book.ways.items()}
        self.way.offer(ways, way if way in ways else book.main_way)
        drives = [
            choice.name for choice in Rules(using(campaign.settings, book), campaign.ship).drive_choices()
        ]
        drive = self.drive.currentData()
        self.drive.offer(
            {None: "As fitted"} | {name: name for name in drives}, drive if drive in drives else None
        )
        self.lane.setText(literal(f"On a {book.words.lane}"))
        read = {name.partition(":")[0] for name in book.names_read}
        for widget, wanted in {
            self.way: len(ways) > 1,
            self.drive: bool(drives),
            self.penalty: not read.isdisjoint({"penalty", "in_region"}),
            self.start_tags: "from_tag" in read,
            self.end_tags: "to_tag" in read,
            self.lane: "lane" in read,
            self.beacon: "beacon" in read,
            self.unrefined: "on_unrefined" in read,
        }.items():
            self._form.setRowVisible(widget, wanted)

    def _course(self) -> Course:
        return Course(
            distance=self.distance.read() or 1,
            space=self.way.currentData(),
            penalty=self.penalty.currentData(),
            in_region=bool(self.penalty.currentData()),
            charted=self.lane.isChecked(),
            beacon=self.beacon.isChecked(),
            unrefined=self.unrefined.isChecked(),
            start_tags=tuple(self.start_tags.text().split(",")),
            end_tags=tuple(self.end_tags.text().split(",")),
        )

    def _work_out(self) -> None:
        try:
            course = self._course()
        except StarnavError as error:
            self._job.cancel()
            self._show([Column({}), Column({}, str(error))])
            return
        campaign, drive = self._session.campaign, self.drive.currentData()
        books = self._before, self._now
        self._job.start(lambda _: [_column(campaign, book, course, drive) for book in books], self._show)

    def _show(self, columns: list[Column]) -> None:
        before, now = columns
        put_text(self.note, now.note)
        self.table.clear()
        for key in sorted(now.figures | before.figures, key=lambda key: key[0]):
            is_band, caption = key
            cells = [caption, before.figures.get(key, _NONE), now.figures.get(key, _NONE)]
            item = QTreeWidgetItem(self.table, cells)
            for index, cell in enumerate(cells):
                item.setToolTip(index, tip(cell))
            if is_band:
                item.setForeground(0, QColor(theme.MUTED))
            if now.figures and cells[1] != cells[2]:
                item.setForeground(2, QColor(theme.WARNING))

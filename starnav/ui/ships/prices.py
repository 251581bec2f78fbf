"""The price list at the foot of the Ships panel, in a book that sells drives."""

from PySide6.QtWidgets import QGridLayout, QWidget

from starnav.model.words import signed
from starnav.rules import Book, book_of
from starnav.rules.declared import Stat, StatOption
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import boxed, column, label
from starnav.ui.widgets.ship_stats import option_speed
from starnav.voyage.log import sentence_case


def _figures(stat: Stat, option: StatOption) -> str:
    modifiers = (
        f"{signed(int(option.figures[key]))} {column.heading.lower()}"
        for key, column in stat.columns.items()
        if column.shown_as == "modifier" and option.figures.get(key)
    )
    return "\n".join(filter(None, (option_speed(stat, option), *modifiers)))


class PriceList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._book: Book | None = None
        self._table = QWidget()
        self._layout = column(label("Drive prices", "heading"), self._table)
        self.setLayout(self._layout)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        book = book_of(self._session.shown.settings)
        if book is self._book:
            return
        self._book, stat = book, book.stats.get(book.drive)
        if not stat or all(option.price is None for option in stat.options.values()):
            self.hide()
            return
        table = boxed(self._grid(book, stat))
        self._layout.replaceWidget(self._table, table)
        self._table.deleteLater()
        self._table = table
        if self.parentWidget():
            self.show()

    def _grid(self, book: Book, stat: Stat) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        lines = [(stat.heading or stat.label, "", sentence_case(book.words.money))]
        for option in stat.options.values():
            price = "Not for sale" if option.price is None else f"{option.price:,.15g}"
            lines.append((option.name, _figures(stat, option), price))
        for down, cells in enumerate(lines):
            for across, cell in enumerate(cells):
                grid.addWidget(label(cell, "" if down else "muted"), down, across)
        return grid

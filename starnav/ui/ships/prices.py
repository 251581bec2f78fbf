"""The price list at the foot of the Ships panel, in a book that sells drives."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from starnav.model.units import Unit
from starnav.model.words import signed
from starnav.rules import Book, Stats
from starnav.rules.declared import Stat, StatOption
from starnav.rules.traits import capital
from starnav.ui.core.session import Session
from starnav.ui.widgets.basic import boxed, button, column, label, tip
from starnav.ui.widgets.ship_stats import basis, option_speed
from starnav.voyage.logbook import true_ship
from starnav.voyage.refit import refit


def _figures(stat: Stat, option: StatOption, unit: Unit) -> str:
    modifiers = (
        f"{signed(int(option.figures[key]))} {column.heading.lower()}"
        for key, column in stat.columns.items()
        if column.shown_as == "modifier" and option.figures.get(key)
    )
    return "\n".join(filter(None, (option_speed(stat, option, unit), *modifiers)))


class PriceList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._basis: tuple[Book, Unit] | None = None
        self._table = QWidget()
        self.fit: dict[str, QPushButton] = {}  # by the key of the drive
        self._layout = column(label("Drive prices", "heading"), self._table)
        self.setLayout(self._layout)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shown = self._session.shown
        book, unit = basis(shown.settings)
        if (book, unit) != self._basis:
            self._basis = book, unit
            self._rebuild(book, unit)
        fitted = Stats(shown.settings, shown.ship)[book.drive] if self.fit else None
        for key, widget in self.fit.items():
            widget.setEnabled(key != fitted and (bool(shown.ships) or not self._session.campaign.ships))

    def _buy(self, name: str) -> None:
        shown = self._session.shown
        self._session.submit(lambda campaign: refit(campaign, true_ship(campaign, shown, shown.ship), name))

    def _rebuild(self, book: Book, unit: Unit) -> None:
        self.fit = {}
        stat = book.stats.get(book.drive)
        if not stat or all(option.price is None for option in stat.options.values()):
            self.hide()
            return
        table = boxed(self._grid(book, stat, unit))
        self._layout.replaceWidget(self._table, table)
        self._table.deleteLater()
        self._table = table
        if self.parentWidget():
            self.show()

    def _grid(self, book: Book, stat: Stat, unit: Unit) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        lines = [(stat.heading or stat.label, "", capital(book.words.money))]
        for option in stat.options.values():
            price = "Not for sale" if option.price is None else f"{option.price:,.15g}"
            lines.append((option.name, _figures(stat, option, unit), price))
        for down, cells in enumerate(lines):
            for across, cell in enumerate(cells):
                grid.addWidget(label(cell, "" if down else "muted"), down, across)
        for down, (key, option) in enumerate(stat.options.items(), 1):
            if option.price is not None:
                self.fit[key] = button("Fit", partial(self._buy, option.name))
                self.fit[key].setToolTip(tip(f"Fit {option.name}, and pay for it from the purse"))
                grid.addWidget(self.fit[key], down, 3)
        return grid

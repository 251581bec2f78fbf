"""Which drive? The trip on screen, planned again for each type."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from starnav.rules.traits import traits
from starnav.ui.core import jobs
from starnav.ui.route.searches import DriveRows, drive_rows
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import Dialog, button, column, label, row
from starnav.worker import remote


class DrivesDialog(Dialog):
    def __init__(self, state: RouteState) -> None:
        super().__init__(state.window, "Which drive?", 680, 250)
        self._navigator = state.navigator
        self.heading = label(role="heading", wrap=True)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAllColumnsShowFocus(True)
        self.table.setStyleSheet("QTreeView::item, QHeaderView::section { padding: 3px 8px }")
        self.table.itemDoubleClicked.connect(self._fit)
        self.fit = button("Fit this drive", self._fit, primary=True)
        self.setLayout(
            column(self.heading, self.table, row(None, self.fit, button("Close", self.close)), margin=10)
        )
        self.job = jobs.Latest(self)
        self.finished.connect(self.job.cancel)
        self._basis: tuple[Any, ...] = ()
        self._navigator.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        navigator, question = self._navigator, self._navigator.question
        if not navigator.book.drive:
            self.close()  # the book has changed to one with no drive
            return
        ready = navigator.session.plan is not None
        basis = (
            navigator.figures_key,
            question.trip,
            question.departs,
            question.ship.hull,
            navigator.prefer,
            ready,
        )
        if basis == self._basis:
            return
        self._basis = basis
        self.table.clear()
        self.fit.setEnabled(False)
        if ready:
            aim = navigator.prefer
            if aim == "balanced" and not traits(navigator.book).mishaps:
                aim = "fastest"
            names = navigator.stop_names()
            self.heading.setText(f"{names[0]} to {names[-1]}: the {aim} route with each drive")
            self.job.start(remote(partial(drive_rows, question, navigator.prefer)), self._show)
        else:
            self.heading.setText("Planning…" if navigator.job.busy else "Plan a route first.")
            self.job.cancel()

    def _show(self, rows: DriveRows) -> None:
        (_, headings), *rows = rows
        self.table.setColumnCount(len(headings))
        self.table.setHeaderLabels(headings)
        for drive, cells in rows:
            fitted = drive == self._navigator.own_drive
            item = QTreeWidgetItem(
                self.table, [*cells[:-1], "; ".join(filter(None, ["fitted" if fitted else "", cells[-1]]))]
            )
            item.setData(0, Qt.ItemDataRole.UserRole, drive)
            for number in range(1, len(cells) - 1):
                for each in (item, self.table.headerItem()):
                    each.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if fitted:
                self.table.setCurrentItem(item)
        for number in range(len(headings)):
            self.table.resizeColumnToContents(number)
        self.fit.setEnabled(True)

    def _fit(self) -> None:
        if item := self.table.currentItem():
            self._navigator.refit(item.data(0, Qt.ItemDataRole.UserRole))

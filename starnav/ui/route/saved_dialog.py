"""Naming the route on screen, and going back to one that was named."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from starnav.model import Campaign, SavedRoute
from starnav.routing.report import compare, saved
from starnav.rules import Book
from starnav.ui.core import jobs, theme
from starnav.ui.core.theme import icon
from starnav.ui.route.state import RouteState
from starnav.ui.widgets.basic import Dialog, button, column, row

_ID = Qt.ItemDataRole.UserRole


def _states(campaign: Campaign) -> list[tuple[SavedRoute, str]]:
    return [(record, saved.outdated(campaign, record)) for record in saved.in_order(campaign)]


def _described(book: Book, record: SavedRoute, change: str) -> str:
    lines = [record.name or "Route"]
    if route := record.route:
        basis = ", on the true map" if record.true_map else ""
        lines.append(f"{route.stops[0]} to {route.stops[-1]}: {compare.summary(book, route)}{basis}")
    if change:
        lines.append(f"Outdated. {change}")
    return "\n".join(lines)


class SavedRoutesDialog(Dialog):
    def __init__(self, state: RouteState) -> None:
        super().__init__(state.window, "Saved routes", 480, 360)
        self._state, self._session = state, state.session
        self.name = QLineEdit(placeholderText="A name for the route on screen")
        self.save = button("Save", self._save, "bookmark-plus-outline", primary=True)
        self.routes = QListWidget()
        self.routes.setWordWrap(True)
        self.routes.setSpacing(3)
        self.routes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.routes.itemDoubleClicked.connect(self._open)
        self.show_it, self.delete = button("Show", self._open), button("Delete", self._delete)
        foot = row(self.show_it, self.delete, None, button("Close", self.close))
        self.setLayout(column(row(self.name, self.save), self.routes, foot, margin=10))
        self.save.setDefault(True)
        self.job = jobs.Latest(self)
        self._session.changed.connect(self._refresh)
        self._session.plan_changed.connect(self._suggest)
        self.name.textChanged.connect(self._enable)
        self.routes.currentRowChanged.connect(self._enable)
        self._refresh()
        self._suggest()

    def _suggest(self) -> None:
        if not self.name.isModified() and (plan := self._session.plan):
            record = self._session.campaign.routes.get(self._state.navigator.saved or "")
            self.name.setText(
                record.name
                if record
                else f"{plan.trip.stops[0].place.name} to {plan.trip.stops[-1].place.name}"
            )
            self.name.selectAll()
        self._enable()

    def _enable(self) -> None:
        name = self.name.text().strip()
        self.save.setEnabled(bool(name and self._session.plan))
        self.save.setText("Replace" if saved.named(self._session.campaign, name) else "Save")
        for each in (self.show_it, self.delete):
            each.setEnabled(self._record is not None)

    @property
    def _record(self) -> SavedRoute | None:
        item = self.routes.currentItem()
        return self._session.campaign.routes.get(item.data(_ID)) if item else None

    def _refresh(self) -> None:
        if self._session.as_players:
            self.close()
        else:
            campaign = self._session.campaign
            self.job.start(lambda _: _states(campaign), self._show)

    def _show(self, states: list[tuple[SavedRoute, str]]) -> None:
        wanted = self._record.id if self._record else self._state.navigator.saved
        self.routes.clear()
        for record, change in states:
            mark = icon("alert-outline", theme.WARNING) if change else icon("bookmark-outline")
            item = QListWidgetItem(mark, _described(self._state.navigator.book, record, change), self.routes)
            item.setData(_ID, record.id)
            item.setForeground(QColor(theme.WARNING if change else theme.TEXT))
            if record.id == wanted or self.routes.count() == 1:
                self.routes.setCurrentItem(item)
        self._enable()

    def _save(self) -> None:
        if plan := self._session.plan:
            record = saved.saving(self._session.campaign, plan, self.name.text())
            if self._session.edit(f"Save the route {record.name}", [record]):
                self._state.navigator.saved = record.id

    def _open(self) -> None:
        if record := self._record:
            self.name.setModified(False)
            self._state.navigator.open_saved(record)
            self._state.show_trip()
            self._state.window.show_panel("route")

    def _delete(self) -> None:
        if (record := self._record) and self._session.edit(
            f"Delete the route {record.name}", delete=[record.id]
        ):
            self._session.notify(f"Deleted the route “{record.name}”.")

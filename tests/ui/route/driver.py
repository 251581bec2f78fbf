"""The window with the planner in it, driven as a GM would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QListWidget, QMenu

from starnav.ui.route.search import SearchField
from starnav.ui.route.state import RouteState

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
QUICK, LANES = ["Aster", "Mid", "Brume"], ["Aster", "Nock", "Oriel", "Pike", "Brume"]


class Planning:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.session, self.canvas = window, qtbot, window.session, window.canvas
        self.state, self.panel = window.findChild(RouteState), window.show_panel("route")
        self.canvas.fit((-3, -4, 9, 6))
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.state.busy, timeout=30_000)
        self.qtbot.wait(1)

    @property
    def plan(self):
        self.settle()
        return self.session.plan

    @property
    def stops(self):
        return self.plan and self.plan.route.stops

    @property
    def asked(self):
        return [stop.place.name for stop in self.session.trip.stops]

    @property
    def text(self):
        """All that the panel says."""
        self.settle()
        kinds = QLabel, QLineEdit, QAbstractButton
        shown = [w for kind in kinds for w in self.panel.findChildren(kind) if w.isVisible()]
        lists = [view for view in self.panel.findChildren(QListWidget) if view.isVisible()]
        items = [view.item(line).text() for view in lists for line in range(view.count())]
        return "\n".join([f"{w.text()} {w.accessibleDescription()}" for w in shown] + items)

    def pixel(self, where):
        star = self.session.campaign.stars[where.lower()] if isinstance(where, str) else None
        return self.canvas.to_pixel(*((star.x, star.y) if star else where)).toPoint()

    def click(self, where, modifier=NONE):
        self.qtbot.mouseClick(self.canvas, LEFT, modifier, self.pixel(where))
        self.settle()

    def drag(self, start, end, escape=False):
        self.qtbot.mousePress(self.canvas, LEFT, NONE, self.pixel(start))
        self.qtbot.mouseMove(self.canvas, self.pixel(end))
        if escape:
            self.qtbot.keyClick(self.canvas, Qt.Key.Key_Escape)
        self.qtbot.mouseRelease(self.canvas, LEFT, NONE, self.pixel(end))
        self.settle()

    def press(self, text, within=None):
        buttons = (within or self.panel).findChildren(QAbstractButton)
        (found,) = [b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())]
        self.qtbot.mouseClick(found, LEFT, NONE, QPoint(8, found.height() // 2))
        self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, f"{text}\r")
        self.qtbot.waitUntil(lambda: not isinstance(field, SearchField) or not field.job.busy)
        self.settle()

    def tab(self, name):
        bar = self.panel.tabs.tabBar()
        index = next(n for n in range(bar.count()) if bar.tabText(n).startswith(name))
        self.qtbot.mouseClick(bar, LEFT, NONE, bar.tabRect(index).center())
        self.settle()
        return self.panel.tabs.currentWidget().widget()

    def select_leg(self, index, modifier=NONE):
        legs = self.panel.legs
        self.qtbot.mouseClick(
            legs.viewport(), LEFT, modifier, legs.visualItemRect(legs.topLevelItem(index)).center()
        )

    def menu(self, where, text):
        self.qtbot.mouseClick(self.canvas, Qt.MouseButton.RightButton, NONE, self.pixel(where))
        (menu,) = [m for m in self.window.findChildren(QMenu) if m.isVisible()]
        (action,) = [a for m in (menu, *menu.findChildren(QMenu)) for a in m.actions() if a.text() == text]
        menu.close()
        action.trigger()
        self.settle()

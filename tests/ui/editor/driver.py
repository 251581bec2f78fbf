"""A GM's mouse and keyboard. Events go in through the window, so focus and shortcuts behave as in use."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from starnav.document import load
from starnav.model import Campaign, Settings
from starnav.model.geometry import shape

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Gm:
    def __init__(self, open_window, qtbot, records, settings):
        self.qtbot = qtbot
        self.window = open_window(
            Campaign.of([Settings(**settings), *records]),
            features=("history", "editor", "places", "ships", "options"),
        )
        self.session, self.canvas = self.window.session, self.window.canvas
        self.canvas.fit((-2, -10, 10, 2))
        self.notices = []
        self.session.noticed.connect(lambda notice: self.notices.append(notice.text))
        self._handle = self.window.windowHandle()

    @property
    def map(self):
        return self.session.campaign

    @property
    def steps(self):
        document = self.session.document
        return [change.label for change in document.history[: document.position]]

    @property
    def on_disk(self):
        return load(self.session.document.path)

    def only(self, table):
        (record,) = getattr(self.map, table).values()
        return record

    def area(self, table="hazards"):
        return shape(self.only(table).polygons)

    def _pixel(self, spot):
        at = (spot.x, spot.y, getattr(spot, "z", None)) if hasattr(spot, "x") else spot
        return self.canvas.mapTo(self.window, self.canvas.to_pixel(*at).toPoint())

    def hover(self, spot):
        QTest.mouseMove(self._handle, self._pixel(spot))

    def hold(self, *spots, held=PLAIN):
        self.hover(spots[0])
        QTest.mousePress(self._handle, LEFT, held, self._pixel(spots[0]))
        for spot in spots[1:]:
            self.hover(spot)
        self.canvas.repaint()

    def let_go(self, spot, held=PLAIN):
        QTest.mouseRelease(self._handle, LEFT, held, self._pixel(spot))

    def drag(self, *spots, held=PLAIN):
        self.hold(*spots, held=held)
        self.let_go(spots[-1], held)

    def click(self, *spots, held=PLAIN):
        for spot in spots:
            self.drag(spot, held=held)

    def double_click(self, spot):
        QTest.mouseDClick(self._handle, LEFT, PLAIN, self._pixel(spot))

    def click_on(self, widget, at=None, held=PLAIN):
        QApplication.processEvents()
        QTest.mouseClick(self._handle, LEFT, held, widget.mapTo(self.window, at or widget.rect().center()))

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWindow(), QKeySequence(sequence))

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def menu(self, spot):
        """The context menu's entries, by their text."""
        QTest.mouseClick(self._handle, RIGHT, PLAIN, self._pixel(spot))
        menu = QApplication.activePopupWidget()
        actions = menu.actions() + [a for top in menu.actions() if top.menu() for a in top.menu().actions()]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        menu.hide()
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        return {action.text(): action for action in actions}

    def preview(self):
        """What the tool adds to the picture."""
        return self.canvas.grab().toImage()


class Filler:
    """A form's inputs, by the text beside them."""

    def __init__(self, gm, form):
        self.gm, self.form = gm, form

    @property
    def inputs(self):
        return {i.widget.accessibleName(): i.widget for i in self.form.inputs if not i.widget.isHidden()}

    def type(self, title, text, end="Return"):
        self.inputs[title].setFocus()
        QApplication.focusWidget().selectAll()
        self.gm.keys("Backspace")
        self.gm.type(text)
        self.gm.keys(*end.split())

    def tick(self, title):
        self.inputs[title].setFocus()
        self.gm.keys("Space")

    def choose(self, title, text):
        picker = self.inputs[title]
        picker.setCurrentIndex(picker.findText(text))
        picker.activated.emit(picker.currentIndex())

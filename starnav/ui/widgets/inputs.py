"""A form's input widgets. Each shows one value, or that its records have several."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QLabel, QSizePolicy, QWidget

from starnav.model import Campaign
from starnav.ui.core.theme import icon
from starnav.ui.widgets.basic import boxed, button, icon_button, label, row, tip
from starnav.ui.widgets.controls import MIXED, SEVERAL, Picker, TextBox, TextLine
from starnav.ui.widgets.numbers import NumberBox, Quantity

COLORS = {
    "": "Automatic",
    "#4f9dff": "Blue",
    "#3fc6d1": "Teal",
    "#4fcf8a": "Green",
    "#d9b64a": "Gold",
    "#f0955a": "Orange",
    "#e8554f": "Red",
    "#ea7fb4": "Pink",
    "#b583f0": "Violet",
    "#9aa5b8": "Grey",
}


class Input(QObject):
    touched = Signal()  # the GM changed it
    stepped = Signal()  # and it counts at once, though more of the same may follow
    finished = Signal()  # the GM is done with it
    widget: QWidget
    stretches = True  # it takes up the spare room on a line that it shares

    def show(self, value: Any) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        """Raises StarnavError if what it holds will not do."""
        raise NotImplementedError

    def know(self, shown: Campaign, source: str) -> None:
        """For an input that offers what is on the map. `source` is the id of its one record, if any."""

    def _picked(self) -> None:
        self.touched.emit()
        self.finished.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finished.emit()
        return False


class Line(Input):
    widget: TextLine

    def __init__(self, prompt: str = "", widget: TextLine | None = None) -> None:
        super().__init__()
        self.widget = widget or TextLine()
        self._prompt = prompt
        self.widget.setMaxLength(2**31 - 1)  # the default would cut a long imported text short
        self.widget.textEdited.connect(self.touched)
        self.widget.returnPressed.connect(self.finished)
        self.widget.installEventFilter(self)

    def show(self, value: Any) -> None:
        self.widget.setText("" if value is MIXED else value)
        self.widget.setCursorPosition(0)
        self.widget.setPlaceholderText(SEVERAL if value is MIXED else self._prompt)

    def value(self) -> str:
        return self.widget.text()


class Number(Input):
    widget: NumberBox

    def __init__(self, quantity: Quantity, *, resets: bool = False) -> None:
        """With `resets`, a button empties it."""
        super().__init__()
        self.widget = NumberBox(quantity)
        self.widget.typed.connect(self.touched)
        self.widget.stepped.connect(self.touched)
        self.widget.stepped.connect(self.stepped)
        self.widget.editingFinished.connect(self.finished)
        if resets:
            reset = self.widget.line.addAction(icon("restore"), TextLine.ActionPosition.TrailingPosition)
            reset.setToolTip(tip(f"Back to: {quantity.none}"))
            reset.setVisible(False)
            reset.triggered.connect(self._reset)
            self.widget.line.textChanged.connect(lambda text: reset.setVisible(bool(text)))

    def _reset(self) -> None:
        self.widget.show_value(None)
        self._picked()

    def show(self, value: Any) -> None:
        self.widget.show_value(value)

    def value(self) -> float | None:
        return self.widget.read()


class Measure(Number):
    """A distance, or a figure per distance. It is shown a pair: the figure for parsecs, and the unit."""

    def show(self, value: Any) -> None:
        figure, unit = value
        self.widget.work_in(unit)
        super().show(figure)


class Box(Input):
    widget: TextBox
    make: Callable[[], TextBox] = TextBox

    def __init__(self, prompt: str = "", lines: int = 4, *, grows: bool = False) -> None:
        """With `grows`, `lines` is the least, and it is as high as its text."""
        super().__init__()
        self.widget = self.make()
        self._prompt = prompt
        self.widget.setTabChangesFocus(True)
        self.widget.set_lines(lines, grows=grows)
        self.widget.textChanged.connect(self.touched)
        self.widget.installEventFilter(self)

    def show(self, value: Any) -> None:
        with QSignalBlocker(self.widget):
            self.widget.setPlainText("" if value is MIXED else value)
        self.widget.setPlaceholderText(SEVERAL if value is MIXED else self._prompt)

    def value(self) -> str:
        return self.widget.toPlainText()


class Tick(Input):
    widget: QCheckBox
    stretches = False

    def __init__(self, text: str) -> None:
        super().__init__()
        self.widget = QCheckBox(text)
        self.widget.clicked.connect(self._picked)

    def show(self, value: Any) -> None:
        self.widget.setTristate(False)
        states = {MIXED: Qt.CheckState.PartiallyChecked, True: Qt.CheckState.Checked}
        self.widget.setCheckState(states.get(value, Qt.CheckState.Unchecked))

    def value(self) -> bool:
        return self.widget.isChecked()


class Reading(Input):
    """A value that is only shown."""

    widget: QLabel

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.widget = label(role=role, wrap=True)

    def show(self, value: Any) -> None:
        self.widget.setText(value)


class Buttons(Input):
    """Captions, each with an icon to stand in for it or none. Its value is the caption last pressed."""

    def __init__(self, icons: Mapping[str, str]) -> None:
        super().__init__()
        self._pressed = ""
        layout = row()
        for text, name in icons.items():
            press = partial(self._press, text)
            layout.addWidget(icon_button(name, text, press) if name else button(text, press))
        self.widget = boxed(layout)
        self.widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def _press(self, text: str) -> None:
        self._pressed = text
        self._picked()

    def show(self, value: Any) -> None:
        """Buttons look the same whatever the value."""

    def value(self) -> str:
        return self._pressed


class Choice(Input):
    """A value that is not among the choices joins them while it is shown, worded by `other`."""

    widget: Picker

    def __init__(
        self, choices: Mapping[Any, str], other: Callable[[Any], str] = str, *, mixed: str = SEVERAL
    ) -> None:
        super().__init__()
        self.widget = Picker("", choices)
        self._other = other
        self._count = len(choices)
        self.widget.setPlaceholderText(mixed)
        self.widget.activated.connect(self._picked)

    def show(self, value: Any) -> None:
        if self.widget.count() > self._count:
            self.widget.removeItem(self._count)
        self.widget.choose(value)
        if value is not MIXED and self.widget.currentIndex() < 0:
            self.widget.addItem(self._other(value), value)
            self.widget.choose(value)

    def value(self) -> Any:
        return self.widget.currentData()


class Among(Choice):
    """A choice among things that come and go. It is shown a pair: the choices, and the one chosen."""

    def __init__(self) -> None:
        super().__init__({}, mixed="")

    def show(self, value: Any) -> None:
        choices, chosen = value
        self.widget.offer(choices, chosen)


class Color(Choice):
    def __init__(self) -> None:
        super().__init__({**COLORS, "?": "Other…"})
        self._shown: Any = ""

    def show(self, value: Any) -> None:
        super().show(value)
        self._shown = value
        for index in range(self.widget.count()):
            if (color := self.widget.itemData(index)).startswith("#"):
                swatch = QPixmap(14, 14)
                swatch.fill(QColor(color))
                self.widget.setItemIcon(index, QIcon(swatch))

    def _picked(self) -> None:
        if self.value() == "?":
            color = QColorDialog.getColor(QColor("" if self._shown is MIXED else self._shown), self.widget)
            self.show(color.name() if color.isValid() else self._shown)
            if not color.isValid():
                return
        super()._picked()

"""The one way to enter a number: what it may be, how it is read and worded, and the box that takes it."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from msgspec import Struct, inspect, structs
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox

from starnav.errors import StarnavError
from starnav.model.base import MAX_COORDINATE
from starnav.model.units import Unit, in_parsecs, in_unit, parted, reworded
from starnav.ui.widgets.basic import tip
from starnav.ui.widgets.controls import MIXED, SEVERAL, TextLine, select_on_click

_DECIMALS = 4
_THOUSANDS = re.compile(r"[-+]?\d{1,3}(,\d{3})+")
_ARROWS_WIDTH = 26


def figure(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return f"{round(value, _DECIMALS) + 0:.13g}"  # adding 0 takes the sign off a negative zero


def _limit(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.13g}"


@dataclass(frozen=True)
class Quantity:
    """What a number may be, and how it reads."""

    low: float = -MAX_COORDINATE
    high: float = MAX_COORDINATE
    whole: bool = False
    wording: str = "{}"  # with its unit, as in "Range {} pc"
    none: str = ""  # the words for an empty box; without them a number is needed
    usual: float | None = None  # the figure that an empty box stands for, if there is one
    step: float = 1
    power: int = 0  # 1 for a distance, and less for a figure per distance. It is given and read in parsecs
    unit: Unit = "pc"  # that such a figure is shown in

    def _shown(self, value: float) -> float:
        return in_unit(value, self.unit, self.power) if self.power else value

    @property
    def worded(self) -> str:
        return reworded(self.wording, self.unit) if self.power else self.wording

    @property
    def _none_is_lowest(self) -> bool:
        return bool(self.none) and self.usual is None

    def is_none(self, value: float | None) -> bool:
        """Where numbers start above zero, zero is another way to say none."""
        return value is None or (value == 0 and self.low > 0 and self._none_is_lowest)

    def text(self, value: float | None) -> str:
        return "" if value is None or self.is_none(value) else self.worded.format(figure(self._shown(value)))

    def read(self, name: str, typed: str) -> float | None:
        """The number in `typed`, with or without its unit. `name` is for the refusal."""
        before, after = (words.strip().lower() for words in self.worded.split("{}"))
        digits = typed.strip().lower().removeprefix(before).removesuffix(after).strip().replace("−", "-")
        if self.none and not digits:
            return None
        digits, unit = parted(digits, self.unit) if self.power == 1 else (digits, self.unit)
        value = self._number(digits)
        value = in_parsecs(value, unit, self.power) if self.power else value
        if self.is_none(value):
            return None
        if not self.low <= value <= self.high:
            noun = "a whole number" if self.whole else "a number"
            limits = f"from {_limit(self._shown(self.low))} to {_limit(self._shown(self.high))}"
            raise StarnavError(f"{name} takes {noun} {limits}, not “{typed}”.")
        return value

    def _number(self, digits: str) -> float:
        try:
            if self.whole:  # it has no decimals, so a comma can only mark thousands
                return int(digits.replace(",", "") if _THOUSANDS.fullmatch(digits) else digits)
            return float(digits.replace(",", "."))
        except ValueError:
            return math.nan

    def stepped(self, value: float | None, steps: int) -> float | None:
        """The arrows stop at the limits, or go on from the lowest number to none."""
        if value is None:
            value = min(0, self.low - self.step) if self.low <= 0 else 0
            if self.usual is not None:
                value = self.usual
        step = self.step / 10 if self.power < -1 and self.unit != "pc" else self.step  # a tenth of the figure
        value = round(self._shown(value) + steps * step, _DECIMALS)
        value = in_parsecs(value, self.unit, self.power) if self.power else value
        if value < self.low and steps < 0 and self._none_is_lowest:
            return None
        value = min(max(value, self.low), self.high)
        return int(value) if self.whole else float(value)


@cache
def _types(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in structs.fields(kind)}


def _alternatives(kind: type[Struct], name: str) -> tuple[inspect.Type, ...]:
    declared = inspect.type_info(_types(kind)[name])
    return declared.types if isinstance(declared, inspect.UnionType) else (declared,)


def takes_none(kind: type[Struct], name: str) -> bool:
    return inspect.NoneType() in _alternatives(kind, name)


def declared_limits(kind: type[Struct], name: str) -> dict[str, Any]:
    """The arguments of a Quantity that the model gives for one of its fields."""
    limits: dict[str, Any] = {}
    for declared in _alternatives(kind, name):
        if not isinstance(declared, inspect.IntType | inspect.FloatType):
            continue
        limits["whole"] = isinstance(declared, inspect.IntType)
        least = 1 if limits["whole"] else 10**-_DECIMALS
        limits["low"] = declared.ge if declared.gt is None else declared.gt + least
        limits["high"] = declared.le if declared.lt is None else declared.lt - least
    return {key: value for key, value in limits.items() if value is not None}


class NumberBox(QAbstractSpinBox):
    """It takes any typing, and `read` says what is wrong with it. Qt's spin boxes drop keys in silence."""

    typed = Signal()
    stepped = Signal()

    def __init__(self, quantity: Quantity, name: str = "") -> None:
        super().__init__()
        self.quantity = quantity
        self.line = TextLine()
        self._value: Any = None
        self.setLineEdit(self.line)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.line.textEdited.connect(self.typed)
        self.editingFinished.connect(self._tidy)
        self.show_value(None)

    def show_value(self, value: Any) -> None:
        """A number, None or MIXED."""
        self._value = value
        self.line.setText("" if value is MIXED else self.quantity.text(value))
        self.line.setPlaceholderText(SEVERAL if value is MIXED else self.quantity.none)
        self.line.setCursorPosition(0)
        if self.hasFocus():
            self.selectAll()
        self.update()  # the arrows

    def work_in(self, unit: Unit) -> None:
        """For a box that holds a distance. Show its value again afterwards."""
        self.quantity = replace(self.quantity, unit=unit)

    def read(self) -> float | None:
        return self.quantity.read(self.accessibleName(), self.text())

    def _tidy(self) -> None:
        if self.line.isModified():
            with suppress(StarnavError):  # whoever reads it reports that
                value = self.read()
                # Rounded for show, it would be read back as another number.
                if value is None or value == self.quantity.read("", self.quantity.text(value)):
                    self.show_value(value)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = QAbstractSpinBox.StepEnabledFlag
        if self._value is MIXED and not self.text():
            return flags.StepNone
        return flags.StepUpEnabled | flags.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        try:
            value = self.read()
        except StarnavError:
            self.editingFinished.emit()  # so that it is refused
            return
        self.show_value(self.quantity.stepped(value, steps))
        self.stepped.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not edit the map

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if not select_on_click(self, event) and not self.line.isModified():
            self.selectAll()  # so that typing replaces the number and its unit

    def sizeHint(self) -> QSize:
        samples = self.quantity.none, self.quantity.worded.format(30)
        width = max(map(self.fontMetrics().horizontalAdvance, samples))
        return QSize(width + _ARROWS_WIDTH, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() - QSize(12, 0)


class LoneNumber(NumberBox):
    """A box outside any form. It hands on each new number, or the reason why it kept the old one."""

    def __init__(
        self,
        name: str,
        quantity: Quantity,
        changed: Callable[[Any], object],
        refused: Callable[[str], object],
    ) -> None:
        super().__init__(quantity, name)
        self._changed = changed
        self._refused = refused
        self.settled: Any = None
        self._touched = False
        self.setToolTip(tip(name))
        self.typed.connect(self._touch)
        self.stepped.connect(self._touch)
        self.stepped.connect(self._finish)
        self.editingFinished.connect(self._finish)

    def settle(self, value: float | None) -> None:
        """Show a value without reporting it, and leave alone what is being typed if it is no news."""
        if value != self.settled:
            self.settled = value
            self._touched = False
            self.show_value(value)

    def _touch(self) -> None:
        self._touched = True

    def _finish(self) -> None:
        if not self._touched:
            return
        self._touched = False
        try:
            self.settled = self.read()
        except StarnavError as error:
            self.show_value(self.settled)
            self._refused(str(error))
        else:
            self._changed(self.settled)

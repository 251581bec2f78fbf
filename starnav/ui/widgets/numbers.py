"""Entering a number."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, QTimer
from PySide6.QtGui import QFocusEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox


class Amount(QDoubleSpinBox):
    """A number with no trailing zeros. With `none`, zero or an empty field stands for no number at all."""

    def __init__(
        self,
        name: str,
        changed: Callable[[float | None], object],
        most: float,
        form: str,
        none: str = "",
        least: float = 0,
        decimals: int = 2,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setDecimals(decimals)
        self.setRange(least, most)
        prefix, suffix = form.split("{}")
        self.setPrefix(prefix)
        self.setSuffix(suffix)
        self.setSpecialValueText(none)
        self.setKeyboardTracking(False)
        self._sample = max(none, form.format(30), key=len)
        self.valueChanged.connect(lambda value: changed(value or None))

    def sizeHint(self) -> QSize:
        # Qt's own leaves room for the largest value, which nobody types.
        return QSize(self.fontMetrics().horizontalAdvance(self._sample) + 26, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() - QSize(12, 0)

    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def _blank(self, text: str) -> bool:
        return (
            bool(self.specialValueText())
            and not text.removeprefix(self.prefix()).removesuffix(self.suffix()).strip()
        )

    def validate(self, text: str, pos: int) -> tuple[QValidator.State, str, int]:
        return (QValidator.State.Acceptable, text, pos) if self._blank(text) else super().validate(text, pos)

    def valueFromText(self, text: str) -> float:
        return 0 if self._blank(text) else super().valueFromText(text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # so that typing replaces "Any range"

    def settle(self, value: float | None) -> None:
        """Show a value without reporting it, and leave alone what is being typed if it is no news."""
        if round(value or 0, self.decimals()) != self.value():
            with QSignalBlocker(self):
                self.setValue(value or 0)

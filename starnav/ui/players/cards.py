"""The lettered options, beside the players' map."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from starnav.render.text import font
from starnav.routing.report.ballot import MOST_OPTIONS, Ballot, Option
from starnav.ui.widgets.basic import column, label, put_text, row, tip
from starnav.ui.widgets.card_frame import paint_card_frame

_MOST_IN_FULL = 4  # with more cards than this, only the chosen one gives its reasons


class OptionCard(QWidget):
    clicked = Signal(object)  # its Route

    def __init__(self) -> None:
        super().__init__()
        self.option: Option | None = None
        self.letter, self.name, self.time = label(), label(), label()
        self.figures, self.why = label(wrap=True), label(role="muted", wrap=True)
        self.fuel, self.caution = label(wrap=True), label(role="warning", wrap=True)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head = row(self.letter, self.name, self.time)
        head.setStretch(1, 1)
        head.setSpacing(10)
        layout = column(head, self.figures, self.fuel, self.why, self.caution)
        layout.setContentsMargins(10, 5, 10, 7)
        layout.setSpacing(1)
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def magnify(self, factor: float) -> None:
        for text, size in ((self.letter, 19), (self.name, 14), (self.time, 14)):
            text.setFont(font(round(size * factor), bold=True))
        for text in (self.figures, self.fuel, self.why, self.caution):
            text.setFont(font(round(12 * factor)))

    def show_option(self, option: Option, *, in_full: bool) -> None:
        self.option = option
        self.letter.setText(option.letter)
        self.name.setText(option.name)
        self.time.setText(option.time)
        # A figure is never broken over two lines.
        figures = (text.replace(" ", "\N{NO-BREAK SPACE}") for text in option.figures)
        self.figures.setText(" · ".join(figures))
        put_text(self.why, f"Arrives {option.arrives}. {option.why if in_full else ''}")
        put_text(self.fuel, option.fuel)
        put_text(self.caution, option.caution)
        self.setToolTip(tip(f"{option.why}\n{option.way}"[:1000]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_card_frame(painter, self.rect(), chosen=bool(self.option and self.option.chosen))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.option and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.option.route)


class OptionCards(QWidget):
    chosen = Signal(object)  # a Route

    def __init__(self) -> None:
        super().__init__()
        self.cards = [OptionCard() for _ in range(MOST_OPTIONS)]
        self.setLayout(column(*self.cards, None, margin=8))
        for card in self.cards:
            card.clicked.connect(self.chosen)

    def show_ballot(self, ballot: Ballot | None) -> None:
        options = ballot.options if ballot else ()
        for number, card in enumerate(self.cards):
            card.setVisible(number < len(options))
        for card, option in zip(self.cards, options, strict=False):
            in_full = option.chosen or len(options) <= _MOST_IN_FULL
            card.show_option(option, in_full=in_full)

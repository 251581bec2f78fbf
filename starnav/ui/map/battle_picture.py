"""The battle as the players see it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from starnav.battle.current import current_battle
from starnav.battle.turns import turn_name
from starnav.model import Campaign
from starnav.model.battle import Battle
from starnav.render.battle import BattleViewport, paint_battle
from starnav.render.styles import DARK, tint
from starnav.ui.widgets.basic import column, label

_LINES = 8  # of this turn's reports; more would crowd out the table


class BattlePicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.battle = Battle(id="none")
        self.setMinimumSize(300, 200)

    @property
    def view(self) -> BattleViewport:
        return BattleViewport(self.battle, self.width(), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(DARK.background))
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        paint_battle(painter, self.battle, self.view)


class PlayersBattle(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture, self.turn, self.news = BattlePicture(), label(role="heading"), label(wrap=True)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet(f"PlayersBattle {{ background: {DARK.background} }} QLabel {{ font-size: 17px }}")
        layout = column(self.picture, self.turn, self.news, margin=14)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_battle(self, known: Campaign) -> bool:
        """Whether there is one to show. `known` is the players' view."""
        battle = current_battle(known.battles, known.settings)
        if battle:
            self.picture.battle = battle
            self.picture.update()
            self.turn.setText(turn_name(battle))
            self.news.setText("\n".join([r.text for r in battle.reports if r.turn == battle.turn][-_LINES:]))
        return battle is not None

"""The battle window: the table, the turn counter, and what each turn brings."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStackedLayout,
    QTabWidget,
    QToolButton,
)

from starnav.battle import turns
from starnav.battle.current import has_battles
from starnav.model import Change
from starnav.model.battle import Battle
from starnav.ui.battle.aids import Aids
from starnav.ui.battle.board import Board
from starnav.ui.battle.fields import TABLE, battle_form
from starnav.ui.battle.roster import Roster
from starnav.ui.battle.state import BattleState
from starnav.ui.core import theme
from starnav.ui.map.battle_picture import PlayersBattle
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, icon_button, label, row, scrolling

_TOOLS = {
    "select": "cursor-default-outline",
    "ship": "navigation",
    "asteroid": "octagon-outline",
    "planet": "earth",
    "nebula": "cloud-outline",
    "null_field": "circle-off-outline",
}
_HINTS = {
    "select": "Drag a piece to move it, or a ship's knob to turn it. Arrow keys nudge; Delete removes.",
    "ship": "Click to place a ship of the fleet chosen in the list. Drag to set its facing.",
}
_LISTED_REPORTS = 200


class BattleWindow(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Battle", 1200, 680)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.session = window.session
        self.state = state = BattleState(window, self)
        self.board, self.roster, self.aids = Board(state), Roster(state), Aids(state)
        self.turn, self.hint, self.refusal = (
            label(role="heading"),
            label(role="muted"),
            label(role="danger", wrap=True),
        )
        self.turn.setStyleSheet("font-size: 18px")
        self.hint.setMinimumWidth(1)
        self.next = button("", self._next_turn, "skip-next", primary=True)
        self.shown = QCheckBox("Show in the player window")
        self.shown.clicked.connect(self._show_players)
        self.end = button("End the battle", self._end)
        self.news = QListWidget()
        self.news.setWordWrap(True)
        self.news.setAccessibleName("Turn by turn")
        self.news.setFixedHeight(112)
        self.news.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.news.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tools = {key: self._tool(key, icon) for key, icon in _TOOLS.items()}
        self.tabs = self._tabs()

        shared = window.commands.keys() & {"undo", "redo", "player_window"}
        self.addActions([window.commands[key] for key in shared])
        history = [icon_button(key, key.title(), window.commands[key].trigger) for key in ("undo", "redo")]
        left = column(
            row(*self.tools.values(), None, *history), self.board, self.hint, self.refusal, self.news
        )
        left.setStretch(1, 1)
        right = boxed(column(row(self.turn, None, self.next), self.tabs, row(self.shown, None, self.end)))
        right.setFixedWidth(370)
        self.players = PlayersBattle()
        nothing = label("The players see no battle.", "muted")
        nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pages = QStackedLayout(self)
        for page in (boxed(row(left, right, margin=8)), self.players, nothing):
            self.pages.addWidget(page)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # or Enter in any field would press one

        state.changed.connect(self._refresh)
        state.said.connect(self._say)
        self.board.tool_changed.connect(self._tool_changed)
        self.session.changed.connect(self._follow)
        self.session.opened.connect(self.close)
        self.board.use("select")
        self._say("")
        self._follow(None)
        state.select_due()

    def _tool(self, key: str, icon_name: str) -> QToolButton:
        tool = QToolButton()
        tool.setCheckable(True)
        tool.setAutoExclusive(True)
        tool.setText(key.replace("_", " ").capitalize())
        tool.setIcon(theme.icon(icon_name))
        tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tool.clicked.connect(lambda: self.board.use(key))
        return tool

    def _tool_changed(self, key: str) -> None:
        self.tools[key].setChecked(True)
        self.hint.setText(
            _HINTS.get(key, "Click to place it, or drag to size it. Escape goes back to Select.")
        )
        self.board.setFocus()

    def _tabs(self) -> QTabWidget:
        self.table = battle_form(self.state, TABLE)
        note = label(
            "These are fixed once the battle begins, since the orders depend on them.", "muted", wrap=True
        )
        tabs = QTabWidget(documentMode=True)
        tabs.addTab(self.roster, "Fleets")
        tabs.addTab(boxed(column(self.table, note, None, margin=8)), "Table")
        tabs.addTab(scrolling(self.aids), "Aids")
        return tabs

    def _show_players(self, on: bool) -> None:
        self.state.do(
            "Show the battle" if on else "Hide the battle", lambda battle: replace(battle, shown=on)
        )

    def _next_turn(self) -> None:
        if self.state.do(f"Start turn {self.state.battle.turn + 1} of the battle", turns.next_turn):
            self.board.use("select")
        if self.state.select_due():
            self.tabs.setCurrentWidget(self.roster)

    def _end(self) -> None:
        self.session.edit("End the battle", delete=self.session.campaign.battles)

    def _say(self, text: str) -> None:
        self.refusal.setText(text)
        self.refusal.setVisible(bool(text))
        self.hint.setVisible(not text)

    def _follow(self, change: Change | None) -> None:
        self.state.heard(change)  # after the forms have heard of it, since they may empty themselves
        if not has_battles(self.session.campaign.settings):
            self.close()
        elif self.session.as_players:
            self.pages.setCurrentIndex(1 if self.players.show_battle(self.session.known) else 2)
        else:
            self.pages.setCurrentIndex(0)

    def _refresh(self) -> None:
        battle = self.state.battle
        self.turn.setText(turns.turn_name(battle))
        self.next.setText("Next turn" if battle.turn else "Start the battle")
        self.shown.setChecked(battle.shown)
        self.end.setEnabled(self.state.stored is not None)
        self.table.present_records([battle])
        self.table.setEnabled(not battle.turn)
        self.news.clear()
        for text, color in _news(battle):
            QListWidgetItem(text, self.news).setForeground(QColor(color))


def _news(battle: Battle) -> list[tuple[str, str]]:
    """What is owed, this turn, what the next will bring, and then the earlier turns."""
    reports = battle.reports[-_LISTED_REPORTS:][::-1]
    lines = [(text, theme.WARNING) for text in turns.problems(battle)]
    lines += [(f"Turn {r.turn}: {r.text}", theme.TEXT) for r in reports if r.turn == battle.turn]
    lines += [(f"Next turn: {text}", theme.SECRET) for _, text in turns.coming(battle)]
    lines += [(f"Turn {r.turn}: {r.text}", theme.MUTED) for r in reports if r.turn != battle.turn]
    return lines or [("Who leaves, who fails to and who arrives is listed here, turn by turn.", theme.MUTED)]

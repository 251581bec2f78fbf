"""The bar over the map that says that sharing is on, and how the players are voting."""

from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from starnav.model.words import counted
from starnav.ui.core import theme
from starnav.ui.sharing.control import ShareControl
from starnav.ui.sharing.pings import Pings
from starnav.ui.widgets.basic import boxed, button, column, icon_button, label, row, tip
from starnav.web.messages import Choice, Listen, Pinged

_ON_GROUND = "#12362b"
_MOST_CHOICES = 3  # the Share dialog has them all


def reach_text(on: Listen) -> str:
    where = "on the local network" if on.address else "on this computer only"
    if on.host:
        return f"{where} and through your tunnel" if on.address else "through your tunnel"
    return where


class ChoiceRow(QFrame):
    """It is kept from one tally to the next, so that a vote never takes a button from under the pointer."""

    def __init__(self, control: ShareControl, choice: Choice, *, wrap: bool) -> None:
        super().__init__()
        self.choice = choice
        self.text = label(wrap=wrap)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.take = button("Take", lambda: control.take(self.choice))
        self.take.setAutoDefault(False)
        layout = row(self.take, self.text)
        layout.setStretch(1, 1)
        if not choice.letter:
            drop = partial(control.dismiss, choice.key)
            layout.addWidget(icon_button("close", "Dismiss this proposal", drop))
        self.setLayout(layout)


class Choices(QFrame):
    def __init__(self, control: ShareControl, *, wrap: bool) -> None:
        super().__init__()
        self._control, self._wrap = control, wrap
        self.rows: dict[tuple[str, bool], ChoiceRow] = {}
        self._layout = column()
        self._layout.setSpacing(2)
        self.setLayout(self._layout)

    def present(self, choices: list[Choice]) -> None:
        wanted = {(choice.key, bool(choice.letter)): choice for choice in choices}
        for key in self.rows.keys() - wanted.keys():
            gone = self.rows.pop(key)
            self._layout.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for at, (key, choice) in enumerate(wanted.items()):
            if key not in self.rows:
                self.rows[key] = ChoiceRow(self._control, choice, wrap=self._wrap)
            line = self.rows[key]
            if self._layout.indexOf(line) != at:
                self._layout.insertWidget(at, line)
            line.choice = choice
            line.text.setText(choice.text)
            line.text.setToolTip(tip(choice.text))
        self.setVisible(bool(choices))


class ShareBar(QFrame):
    def __init__(self, control: ShareControl, pings: Pings) -> None:
        super().__init__()
        self._control, window = control, control.window
        self._is_on: bool | None = None
        self.text = label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.to_ping = icon_button("access-point", "", pings.go_to_last)
        self.to_ping.hide()
        self.again = button("Share again", control.start)
        self.stop = button("Stop", control.stop)
        self.choices = Choices(control, wrap=False)
        link = button("Link…", window.commands["share"].trigger, "qrcode")
        top = row(self.text, self.to_ping, self.again, link, self.stop)
        top.setStretch(0, 1)
        self.setLayout(column(boxed(top), self.choices, margin=4))
        self.setMinimumWidth(1)
        window.above_map.addWidget(self)
        control.changed.connect(self._refresh)
        control.pinged.connect(self._pinged)
        self._refresh()

    def _pinged(self, ping: Pinged) -> None:
        self.to_ping.setToolTip(tip(f"Go to {ping.name}’s ping"))
        self.to_ping.setAccessibleName("Go to the last ping")
        self.to_ping.show()

    def _refresh(self) -> None:
        control = self._control
        sharing, tally = control.sharing, control.tally
        self.setVisible(bool(sharing or control.trouble))
        if self._is_on != bool(sharing):
            self._is_on = bool(sharing)
            ground, edge = (_ON_GROUND, theme.GOOD) if sharing else (theme.RAISED, theme.DANGER)
            self.setStyleSheet(f"ShareBar {{ background: {ground}; border-bottom: 1px solid {edge} }}")
            self.stop.setText("Stop" if sharing else "Close")
        self.again.setVisible(not sharing)
        if not sharing:
            self.to_ping.hide()
            self.text.setText(f" Not sharing. {control.trouble}")
        elif sharing.on:
            self.text.setText(f" ● Sharing {reach_text(sharing.on)}  ·  {counted(tally.players, 'player')}")
        else:
            self.text.setText(" ● Starting to share…")
        live = [choice for choice in tally.choices if choice.voters or choice.by]
        leading = sorted(live, key=lambda choice: -len(choice.voters))[:_MOST_CHOICES]
        self.choices.present([choice for choice in live if choice in leading])

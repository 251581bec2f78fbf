"""Typing a name on the map itself."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from starnav.model import Feature, Label, Star
from starnav.model.editing import features, listing
from starnav.ui.core import theme
from starnav.ui.core.clashes import set_aside
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.controls import TextLine


class NameBox(TextLine):
    """Keeps what was typed however it is left, except by Escape. It serves once."""

    def __init__(
        self,
        window: MainWindow,
        at: tuple[float, float, float | None],
        text: str,
        prompt: str,
        keep: Callable[[str], object],
    ) -> None:
        super().__init__(text, window.canvas)
        self._window, self._at, self._first = window, at, text
        self._keep: Callable[[str], object] | None = keep
        self.setPlaceholderText(prompt)
        self.setAccessibleName(prompt)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setStyleSheet(f"border: 1px solid {theme.ACCENT}; border-radius: 4px; padding: 2px")
        window.session.typing_ended.connect(self.finish)
        window.session.changed.connect(self._changed)
        window.canvas.view_changed.connect(self._place)
        self.textChanged.connect(self._place)
        self._place()
        self.show()
        self.selectAll()
        self.setFocus()

    def _place(self) -> None:
        canvas = self._window.canvas
        width = self.fontMetrics().horizontalAdvance(self.text() or self.placeholderText()) + 30
        self.resize(min(max(width, 80), canvas.width()), self.sizeHint().height())
        centre = canvas.to_pixel(*self._at)
        left = min(max(centre.x() - self.width() / 2, 0), canvas.width() - self.width())
        self.move(round(left), round(min(max(centre.y() + 11, 0), canvas.height() - self.height())))

    def _changed(self, change: object) -> None:
        # The name may be a secret, and the window may have turned to the players' view.
        if change is None or not self.isModified():
            self.finish()

    def finish(self) -> None:
        keep, self._keep = self._keep, None
        if keep:
            if self.hasFocus():
                self._window.canvas.setFocus()
            self.hide()
            self.deleteLater()
            if self.text() != self._first:
                keep(self.text().strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._first)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason or self.isModified():
            self.finish()


def rename(window: MainWindow, feature: Feature, step: str = "") -> None:
    """Ask for a name in place. With `step`, the name joins the step that just made the feature."""
    session = window.session
    if not session.shown.get(feature.id):
        return

    document = session.document
    first_name = feature.name

    def renamed_elsewhere() -> bool:
        now = session.campaign.get(feature.id)
        return document.times_changed_elsewhere != seen and getattr(now, "name", None) != first_name

    def store(name: str) -> None:
        if isinstance(now := session.campaign.get(feature.id), Feature) and (
            name or not isinstance(now, Label)
        ):
            last = document.history[document.position - 1 : document.position]
            joins = bool(step and last and last[0].label == step and last[0].deltas[0].id == now.id)
            label = step if joins else f"Rename {features.named(session.campaign, [now])}"
            session.submit(lambda campaign: campaign.edit(label, [replace(now, name=name)]), merge=joins)

    def keep(name: str) -> None:
        if not renamed_elsewhere():
            store(name)  # this may be what brings the other edit to light
        now = session.campaign.get(feature.id)
        if renamed_elsewhere() and getattr(now, "name", None) != name:
            set_aside(session, f"name of {first_name}", name, partial(store, name) if now else None)

    seen = document.times_changed_elsewhere
    at = listing.position(session.shown, feature)
    height = feature.z if isinstance(feature, Star) else None
    if not isinstance(feature, Star) or not step:
        window.canvas.reveal(at.x, at.y, height)
    NameBox(window, (at.x, at.y, height), feature.name, f"Name the {features.NOUNS[type(feature)][0]}", keep)

"""Adding an entry and revealing one, which the Inspector, the page and the map's menu all offer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QToolButton

from starnav.model import Feature
from starnav.model.editing import entries, features
from starnav.model.entries import ancestors
from starnav.ui.core.session import Session
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import icon_button, literal


def edit(window: MainWindow, key: str) -> None:
    window.session.select([key])
    if "inspector" in window.panels:
        window.show_panel("inspector").setFocus()


def add_entry(window: MainWindow, parent: str, category: str = "", **fields: Any) -> None:
    """The GM goes on by typing its name."""
    window.session.typing_ended.emit()
    change = window.session.submit(lambda campaign: entries.added(campaign, parent, category, **fields))
    if change.deltas:
        edit(window, change.deltas[0].id)


def add_from_link(window: MainWindow, parent: str, target: str) -> None:
    """It starts out secret. Players have not seen its name, even in their own notes."""
    add_entry(window, parent, name=target.strip(), secret=True)


def list_categories(window: MainWindow, menu: QMenu, parent: str) -> None:
    menu.clear()
    for category in entries.categories(window.session.shown):
        text = literal(category[:1].upper() + category[1:60])
        menu.addAction(text, partial(add_entry, window, parent, category))
    menu.addSeparator()
    menu.addAction("Something else", partial(add_entry, window, parent))


def may_add_to(session: Session, key: str) -> bool:
    """Not as the players see it, where a new secret would vanish."""
    return isinstance(session.shown.get(key), entries.HOLDERS) and not session.as_players


def add_button(window: MainWindow, parent: Callable[[], str]) -> QToolButton:
    widget = icon_button(
        "plus", "Add an entry under this: a planet, a port, a person, a rumour…", lambda: None
    )
    menu = QMenu(widget)
    menu.aboutToShow.connect(lambda: list_categories(window, menu, parent()))
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    widget.setStyleSheet("QToolButton::menu-indicator { image: none }")
    return widget


def _reveal(session: Session, ids: list[str]) -> bool:
    found = [each for each in map(session.campaign.get, ids) if isinstance(each, Feature)]
    shown = partial(replace, secret=False)
    label = f"Reveal {features.named(session.campaign, found[:1])}" if found else ""
    return bool(session.submit(lambda campaign: campaign.edit(label, map(shown, found))).deltas)


def reveal(session: Session, key: str) -> None:
    if _reveal(session, [key]) and not explain_if_still_hidden(session, key):
        session.offer_undo(f"{session.document.history[-1].label.replace('Reveal', 'Revealed', 1)}.")


def explain_if_still_hidden(session: Session, key: str) -> bool:
    """Of an entry that has just been revealed. True if something above it still keeps it from the crew."""
    campaign = session.campaign
    if key not in campaign.entries:
        return False
    above = [campaign.get(each) for each in ancestors(campaign.entries, campaign.entries[key])]
    if secrets := [each for each in above if isinstance(each, Feature) and each.secret]:
        names = " and ".join(features.named(campaign, [each]) for each in secrets)
        offer = {f"Reveal {names}": partial(_reveal, session, [each.id for each in secrets])}
        session.notify(f"Players cannot see it until they know {names}.", offer)
        return True
    if unsurveyed := not getattr(above[-1], "surveyed", True):
        session.notify("Players will see it once they have surveyed its star.")
    return unsurveyed

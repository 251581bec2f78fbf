"""Fill in and Reroll, in the Edit menu and in a star's own."""

from functools import partial

from PySide6.QtWidgets import QMenu

from starnav.errors import StarnavError
from starnav.model import Star
from starnav.model.entries import home_of, ids_under
from starnav.ui.core import jobs
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow

_MENU, _GROUP = "Edit/Worlds, ports and hooks", 45


def _selected_stars(window: MainWindow) -> list[str]:
    """A selected entry stands for its star."""
    campaign = window.session.campaign
    homes = {home_of(campaign.entries, key) for key in window.session.selection}
    return sorted(homes & campaign.stars.keys())


def _roll(window: MainWindow, ids: list[str], *, afresh: bool) -> None:
    from starnav.generate import fill, filled_text, reroll

    session = window.session
    with session.reporting():
        if not ids:
            raise StarnavError(
                "Select one or more stars first." if session.shown.stars else "The map has no stars."
            )
        session.typing_ended.emit()  # or a half-typed edit would count as none
        change = jobs.wait(
            window, "Filling in…", partial(reroll if afresh else fill, session.campaign, ids, None)
        )
        if not change.deltas:
            why = "All that is there is your own work." if afresh else "Nothing is missing."
            session.notify(why)
        elif session.apply(change):
            # The count would tell the players of the secret entries.
            session.offer_undo(
                f"{change.label}." if session.as_players else f"{change.label}: {filled_text(change)}."
            )


def _add_map_entries(window: MainWindow, menu: QMenu, pointer: Pointer) -> None:
    star = next(iter(window.canvas.features_at(pointer)), None)
    if not isinstance(star, Star):
        return
    ids = _selected_stars(window) if star.id in window.session.selection else [star.id]
    entries = window.session.campaign.entries
    was_rolled = any(entries[key].rolled for key in ids_under(entries, star.id))
    if len(ids) > 1 or not was_rolled:
        menu.addAction("Fill in worlds, port and hook", partial(_roll, window, ids, afresh=False))
    if len(ids) > 1 or was_rolled:
        menu.addAction("Reroll worlds, port and hook", partial(_roll, window, ids, afresh=True))


def install(window: MainWindow) -> None:
    def add(key: str, text: str, *, every: bool = False, afresh: bool = False) -> None:
        def run() -> None:
            _roll(
                window, list(window.session.shown.stars) if every else _selected_stars(window), afresh=afresh
            )

        window.add_command(Command(key, text, _MENU, run, group=_GROUP))

    add("fill", "Fill in the selected stars")
    add("reroll", "Reroll the selected stars", afresh=True)
    add("fill_all", "Fill in every star", every=True)
    window.context_menus.append(partial(_add_map_entries, window))

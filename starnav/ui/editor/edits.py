"""Edits to the selection, and what the GM is told of them."""

from collections.abc import Callable
from functools import partial

from starnav.model import Change, Entry, Lane, Region, Star
from starnav.model.editing import copies, features
from starnav.model.places import address
from starnav.model.words import counted
from starnav.ui.core.session import MANY
from starnav.ui.shell.entries import explain_if_still_hidden
from starnav.ui.shell.window import MainWindow


def on_selection(
    window: MainWindow, edit: Callable[..., Change], *args: object, merge: bool = False
) -> Change:
    """Do `edit(campaign, selected ids, *args)`."""
    ids = window.session.selection
    return window.session.submit(lambda campaign: edit(campaign, ids, *args), len(ids), merge=merge)


def select_result(window: MainWindow, change: Change) -> None:
    """Not the entries that came along with it, nor what followed it with a link or a faction."""
    if change.deltas:
        session = window.session
        made = {
            key: new
            for key, old, new in change.deltas
            if new and (not old or (isinstance(new, Region) and key in session.selection))
        }
        session.select(
            key
            for key, new in made.items()
            if not (isinstance(new, Entry) and new.of in made)
            and (not session.as_players or session.shown.get(key))
        )


def warn_of_crowding(window: MainWindow, change: Change) -> None:
    if len(change.deltas) > MANY:
        return
    session, shown = window.session, window.session.shown
    placed = [
        key
        for key, old, new in change.deltas
        if isinstance(new, Star) and not (isinstance(old, Star) and (old.x, old.y) == (new.x, new.y))
    ]
    stars = features.picked(shown, placed, Star) if shown.is_hex else []
    # The chart's own positions are already up to date.
    if stars := stars and copies.crowded(stars, window.canvas.scene.stars.data[:2].T):
        more = f", and so do {counted(len(stars) - 1, 'more', 'more')}" if len(stars) > 1 else ""
        text = f"{features.named(shown, stars[:1])} shares hex {address(shown, stars[0])} with another star"
        session.offer_undo(f"{text}{more}.")


def flip_secrecy(window: MainWindow, ids: frozenset[str] = frozenset()) -> None:
    """Of the selection, unless `ids` are given."""
    session = window.session
    ids = ids or session.selection
    change = window.session.submit(lambda campaign: features.secrecy_flipped(campaign, ids), len(ids))
    if session.as_players:
        session.select(key for key in session.selection if session.shown.get(key))
        return
    if len(ids) == 1 and any(isinstance(new, Entry) and not new.secret for *_, new in change.deltas[:1]):
        explain_if_still_hidden(session, *ids)
    lanes = [new for *_, new in change.deltas if isinstance(new, Lane) and not new.secret]
    ends = frozenset(end for lane in lanes for end in (lane.a, lane.b) if session.campaign.stars[end].secret)
    if ends:
        stars = features.named(session.campaign, features.picked(session.campaign, ends))
        offer = {f"Reveal {stars}": partial(flip_secrecy, window, ends)}
        session.notify("Players cannot see a lane until they know the stars at both its ends.", offer)

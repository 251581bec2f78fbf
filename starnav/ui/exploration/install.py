"""The commands that fog a map and lift the fog, and word of what the crew finds."""

from functools import partial

from starnav.model import Change, Star
from starnav.model.editing import features, fog
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.model.voyage import LogEntry
from starnav.model.words import counted
from starnav.ui.core.session import Session
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow


def _count(session: Session, change: Change) -> str:
    """Of the stars on show, since a count of secret ones would tell the players of them."""
    shown = session.shown.stars.keys() & change.ids if session.as_players else change.deltas
    return counted(len(shown), "star")


def _fog(session: Session) -> None:
    if (change := session.submit(fog.fogged, len(session.campaign.stars))).deltas:
        session.offer_undo(f"Fogged {_count(session, change)}. The crew keeps those that they have visited.")
    else:
        session.notify("There is nothing to fog: every star is unsurveyed, or the crew has been there.")


def _lift(session: Session) -> None:
    if (change := session.submit(fog.lifted, len(session.campaign.stars))).deltas:
        session.offer_undo(f"Lifted the fog from {_count(session, change)}.")


def _announce(session: Session, change: Change) -> None:
    """A star that appears on the players' map must not take the GM by surprise."""
    found = {key for _, _, after in change.deltas if isinstance(after, LogEntry) for key in after.sighted}
    stars = [
        after
        for key, before, after in (change.deltas if found else ())
        if key in found and isinstance(before, Star) and isinstance(after, Star)
        if before.secret and not after.secret
    ]
    if stars:
        session.notify(f"The crew sights {features.named(session.shown, stars)}.")


def install(window: MainWindow) -> None:
    session = window.session
    window.add_command(Command("fog_map", "Fog the map", "Edit", partial(_fog, session), group=60))
    lift = window.add_command(Command("lift_fog", "Lift the fog", "Edit", partial(_lift, session), group=60))

    def follow(change: Change | None = None) -> None:
        lift.setVisible(bool(unsurveyed_ids(session.shown.stars)))
        if change and change.touches(LogEntry):
            _announce(session, change)

    session.changed.connect(follow)
    follow()

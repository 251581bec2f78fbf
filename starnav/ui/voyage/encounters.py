"""The results of encounter tables on a log entry's card."""

from functools import partial

from starnav.model.voyage import LogEntry
from starnav.pages.notes import as_html
from starnav.ui.core.session import Session
from starnav.ui.voyage.log_view import Aside, Offers
from starnav.ui.widgets.page_view import address_of
from starnav.voyage.encounters import results


def asides(session: Session, entry: LogEntry) -> list[Aside]:
    """`entry` is from the campaign on show, so the players' has no encounters."""
    found = []
    for position, encounter in enumerate(entry.encounters):
        offers: Offers = {}
        if encounter.text and not encounter.told:
            tell = partial(results.telling, entry_id=entry.id, position=position)
            offers["Tell the crew"] = partial(session.submit, tell)
        heading = results.throw_text(encounter) + (" · told to the crew" if encounter.told else "")
        found.append(
            Aside(heading, as_html(session.shown, encounter.text, encounter.table, address_of), offers)
        )
    return found


def crew_notes(session: Session, entry: LogEntry) -> list[Aside]:
    """What the players have been told, for their view of a card."""
    html = as_html(session.shown, entry.notes, entry.id, address_of) if session.as_players else ""
    return [Aside("", html, {})] if html else []

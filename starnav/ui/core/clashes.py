"""What becomes of typing when another program has edited the same field meanwhile."""

from collections.abc import Callable
from textwrap import shorten

from starnav.store.backups import keep_text
from starnav.ui.core.session import Session


def both_texts(first: str, theirs: str, mine: str) -> str:
    """Their text whole, and then the lines of mine that are new."""
    known = {*first.splitlines(), *theirs.splitlines()} - {""}
    added = "\n".join(line for line in mine.split("\n") if line not in known).lstrip("\n")
    return "\n".join(filter(None, [theirs, added]))


def set_aside(session: Session, what: str, text: str, use_mine: Callable[[], object] | None) -> None:
    """The other edit stays. The typed text goes to a file, since a notice passes, and is offered back."""
    quoted = shorten(text, 60, placeholder="…")
    message = f"The {what} was changed elsewhere while you typed “{quoted}”."
    with session.reporting():
        message += f" Yours is kept in {keep_text(session.document.path, what, text)}."
    if session.as_players:
        message = "Another program changed that while you typed. Yours is kept beside the backups."
    session.notify(message, {"Use mine": use_mine} if use_mine else {}, error=True)

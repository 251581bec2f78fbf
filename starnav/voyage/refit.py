"""Fitting another drive, and paying for it."""

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Ship
from starnav.model.ship import overwritten
from starnav.rules import Rules
from starnav.voyage.logbook import Logbook
from starnav.voyage.purse import paid


def refit(campaign: Campaign, ship: Ship, drive: str) -> Change:
    """One step that fits the drive with that name in `Rules.drive_choices`. Give it the true campaign.

    A price is paid from the ship's purse, in its log. A drive with no price is simply fitted.
    """
    logbook = Logbook(campaign, ship)
    before = logbook.ship
    choices = {choice.name: choice for choice in Rules(campaign.settings, before).drive_choices()}
    if not (choice := choices.get(drive)):
        raise StarnavError(f"{logbook.book.title} has no drive called “{drive}”.")
    logbook.put(choice.ship)
    if choice.price and not choice.fitted:
        payments = paid("drive", choice.price)
        logbook.note(f"{choice.name} fitted", payments=payments, overwrote=overwritten(before, choice.ship))
    return logbook.change(f"Fit {choice.name}")

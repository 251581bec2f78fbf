"""Encounters in plain words: a throw for the GM, and what the crew has been told."""

from starnav.model import Campaign
from starnav.model.tracks import log_of
from starnav.model.voyage import Encounter
from starnav.pages.notes import as_text
from starnav.voyage.captions import crew_ship
from starnav.voyage.encounters.results import throw_text
from starnav.voyage.log import last_event


def encounter_line(campaign: Campaign, encounter: Encounter) -> str:
    """ "Pirates (2d6): 7 → A raider out of Aster"."""
    result = as_text(campaign, encounter.text, encounter.table)
    return " → ".join(filter(None, [throw_text(encounter), result]))


def latest_text(known: Campaign) -> str:
    """The crew's latest log entry with its notes, which hold any result that they have been told."""
    ship = crew_ship(known)
    notes = (as_text(known, entry.notes, entry.id) for entry in log_of(known, ship.id)[-1:])
    return "  ·  ".join(filter(None, [last_event(known, ship), *notes]))

"""A throw on an encounter table, as `--json` gives it."""

from typing import Any

from starnav.model import Campaign
from starnav.model.voyage import Encounter
from starnav.pages.notes import as_text


def encounter_json(campaign: Campaign, encounter: Encounter) -> dict[str, Any]:
    if encounter.value is None:
        return {"table": encounter.name, "fault": encounter.fault}
    return {
        "table": encounter.name,
        "dice": encounter.dice,
        "value": encounter.value,
        "how": encounter.how,
        "result": as_text(campaign, encounter.text, encounter.table),
    }

"""Bringing a campaign from format 1 to format 2. The store and the GeoJSON reader share it.

It works on plain JSON, since an old record need not fit today's classes.
"""

from typing import Any

from starnav.model.upgrades.deadlines import date_deadlines
from starnav.model.upgrades.fuel import with_fuel_tags as with_fuel_tags
from starnav.model.upgrades.voyages import choose_crew, settle_clocks

Json = dict[str, Any]
# The kinds of record that change: each one's "type" in the store, and its table.
KINDS = {"ship": "ships", "voyage": "voyages", "savedroute": "routes", "logentry": "log"}


def to_format_2(settings: Json, tables: dict[str, list[Json]]) -> None:
    """Edits the records in place. `tables` has a list for each of KINDS. Defaults may be left out.

    Stars are too many for that: pass them through `with_fuel_tags`.
    """
    date_deadlines(settings, tables["voyages"], tables["routes"])
    choose_crew(settings, tables["ships"])
    settle_clocks(settings, tables["voyages"])

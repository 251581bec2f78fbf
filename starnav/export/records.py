"""An itinerary as records for programs: JSON, and rows for a spreadsheet."""

from typing import Any

from starnav.export import flown_legs
from starnav.export.itinerary import Itinerary
from starnav.export.leg_table import check_of
from starnav.export.ships import stat_values
from starnav.model.units import in_unit
from starnav.pages.notes import unlinked
from starnav.routing.report import compare
from starnav.routing.report.deadlines import deadline_text

_LEG_KEYS = (
    "from",
    "to",
    "departs",
    "arrives",
    "distance",
    "space",
    "charted",
    "hazards",
    "penalty",
    "exposed",
    "seen_by",
    "roll",
    "planned_hours",
    "expected_hours",
    "layover_hours",
    "mishap",
    "notes",
)
_FUEL_KEYS = ("refuel_source", "refuel_amount", "refuel_hours", "refuel_cost", "fuel_left")


def document(itinerary: Itinerary) -> dict[str, Any]:
    """What `route --json` prints, with the dates, rolls and notes."""
    copy, campaign, plan, date = itinerary.copy, itinerary.campaign, itinerary.plan, itinerary.date
    route = compare.route_json(campaign, plan.ship, plan.route, plan.time_left)
    for stage, leg in zip(itinerary.stages, route["legs"], strict=True):
        star, check = campaign.stars.get(stage.leg.end.star or ""), check_of(itinerary.rules, stage.leg)
        leg["departs"], leg["arrives"] = date(stage.departs), date(stage.arrives)
        leg["roll"] = check.needed if check else None
        leg["notes"] = unlinked(campaign, star.notes, star.id) if star else ""
        if itinerary.gm:
            leg["crew_mishap"] = stage.believed.mishap if copy.believed else None
            leg["gm_notes"] = unlinked(campaign, star.gm_notes, star.id) if star else ""
    names = {"name": plan.ship.name, "pilot_name": plan.ship.pilot_name}
    whole = {
        "copy": "gm" if itinerary.gm else "players",
        "campaign": campaign.settings.name,
        "ship": names | stat_values(itinerary.rules.stats) | names,
        "departure": date(itinerary.left),
        "flown": [flown_legs.record(campaign, entry, date) for entry in copy.flown],
        **route,
    }
    if plan.trip.by is not None:
        whole["deadline"] = deadline_text(campaign.settings, plan.trip.by)
    if copy.request.options:
        whole["options"] = [
            compare.route_json(campaign, plan.ship, option, plan.time_left)
            for option in itinerary.options.values()
        ]
    if itinerary.gm:
        whole["changes"] = itinerary.changes
        whole["secrets"] = [{"name": name, "text": text} for name, text in itinerary.hidden]
    return whole


def rows(itinerary: Itinerary) -> list[list[Any]]:
    """A heading, then a row for each leg."""
    whole = document(itinerary)
    keys = [*_LEG_KEYS, *(["crew_mishap", "gm_notes"] if itinerary.gm else [])]
    # New columns come last, so that a sheet that counts columns still reads the others.
    later = [*(_FUEL_KEYS if itinerary.book.fuel else ()), *(("toll", "cost") if whole["cost"] else ())]
    in_light_years = itinerary.settings.unit == "ly"
    later += ["distance_ly"] if in_light_years else []

    def row(number: int | str, leg: dict[str, Any]) -> list[Any]:
        cells = [_flat(leg.get(key)) for key in keys]
        leg = leg | {f"refuel_{key}": value for key, value in (leg.get("refuel") or {}).items()}
        if in_light_years:
            leg["distance_ly"] = in_unit(leg["distance"], "ly")
        more = [_flat(leg.get(key)) for key in later]
        return [number, *cells, leg.get("result", ""), whole["copy"], whole["rules"], *more]

    return [
        ["leg", *keys, "result", "copy", "rules", *later],
        *(row("flown", leg) for leg in whole["flown"]),
        *(row(number, leg) for number, leg in enumerate(whole["legs"], 1)),
    ]


def _flat(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return round(value, 6)
    return "; ".join(value) if isinstance(value, list) else "" if value is None else value

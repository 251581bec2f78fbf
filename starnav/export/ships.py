"""A ship as its rulebook describes it."""

from typing import Any

from starnav.export.handout import joined
from starnav.rules import Rules, Stats


def _part(stats: Stats, key: str) -> str:
    """A stat that the book gives no words is told only where it is out of the ordinary."""
    stat, value, ship = stats.declared(key), stats[key], stats.ship
    if brief := stats.brief(key):
        return brief
    label = stat.label[:1].lower() + stat.label[1:]
    if stat.field == "hull":
        return f"{label} {value} of {ship.full_hull}" if value < ship.full_hull else f"{label} {value}"
    if value == stats.default(key) or (stat.kind == "age" and not value):
        return ""
    if stat.kind == "yes-no":
        return label if value else f"{label}: no"
    text = f"{value:,.0f}" if stat.kind == "age" else stats.rounded(key).replace("-", "−")
    return stats.worded(key, f"{label} {text} {stat.unit}".strip())


def ship_line(rules: Rules) -> str:
    ship, stats = rules.ship, rules.stats
    pilot = f"{rules.book.words.pilot} {ship.pilot_name}" if ship.pilot_name else ""
    return joined(ship.name, *(_part(stats, key) for key in stats.shown()), pilot)


def stat_values(stats: Stats) -> dict[str, Any]:
    """For JSON. An option whose key is a number, such as a type of drive, is given as that number."""
    values = {key: stats[key] for key in stats.book.stats}
    return {key: int(v) if isinstance(v, str) and v.isdecimal() else v for key, v in values.items()}

"""How figures read, everywhere that a person sees them."""

from starnav.model.settings import Settings
from starnav.model.units import in_unit

HOURS_PER_YEAR = 365 * 24


def duration(hours: float) -> str:
    """The two largest units: "12 d 4 h"."""
    if hours < 0:
        return f"−{duration(-hours)}"
    for large, small, per_large, smalls_per_hour, below in (
        ("h", "min", 60, 60, 24),
        ("d", "h", 24, 1, 365),
        ("y", "d", 365, 1 / 24, float("inf")),
    ):
        whole, rest = divmod(round(hours * smalls_per_hour), per_large)
        if whole < below:
            parts = [f"{amount:,} {unit}" for amount, unit in ((whole, large), (rest, small)) if amount]
            return " ".join(parts) or "0 h"
    raise AssertionError("the last unit has no upper bound")


def chance(p: float) -> str:
    """ "37%", and "1 in 185" for a rare danger. Only a certainty reads as 0% or 100%."""
    if p <= 0:
        return "0%"
    if p < 1e-6:
        return "under 1 in a million"
    if p < 0.02:
        return f"1 in {round(1 / p):,}"
    return ">99%" if 0.995 <= p < 1 else f"{p:.0%}"


def distance(parsecs: float, settings: Settings) -> str:
    """In the campaign's unit: "4.2 pc" or "13.7 ly"."""
    figure = in_unit(parsecs, settings.unit)
    # A whole number of hexes is given exactly, since a range of 6.5 ly would fall short of two.
    exact = settings.unit == "ly" and settings.grid == "hex" and abs(parsecs - round(parsecs)) < 1e-6
    digits = f"{figure:,.{2 if figure < 1 or exact else 1}f}"
    return f"{digits.rstrip('0').rstrip('.')} {settings.unit}"


def average(count: float) -> str:
    """Of a number of events: "1.4", "0.03". Only what can never happen reads as none."""
    if count <= 0:
        return "0"
    return "<0.01" if count < 0.005 else f"{count:.{1 if count >= 0.095 else 2}f}"


def signed(modifier: int) -> str:
    return f"{modifier:+}".replace("-", "−") if modifier else "0"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

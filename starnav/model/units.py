"""The unit that a campaign's distances are shown and typed in. They are always stored in parsecs."""

import re
from typing import Literal

from starnav.errors import StarnavError

Unit = Literal["pc", "ly"]

LY_PER_PARSEC = 3.26
NAMES: dict[Unit, str] = {"pc": "parsec", "ly": "light year"}
CHOICES: dict[Unit, str] = {"pc": "Parsecs", "ly": "Light years"}
_PER_PARSEC: dict[Unit, float] = {"pc": 1, "ly": LY_PER_PARSEC}
_SUFFIX = re.compile(r"(?:(?P<pc>pc|parsecs?)|(?P<ly>lyr?s?|light[ _-]?years?))$", re.I)


def in_unit(parsecs: float, unit: Unit, power: int = 1) -> float:
    """The figure that people see. `power` is -1 for a figure per parsec, and -2 per square parsec."""
    return parsecs if unit == "pc" else float(f"{parsecs * _PER_PARSEC[unit] ** power:.13g}")


def in_parsecs(figure: float, unit: Unit, power: int = 1) -> float:
    return figure if unit == "pc" else float(f"{figure / _PER_PARSEC[unit] ** power:.15g}")


def parted(text: str, usual: Unit) -> tuple[str, Unit]:
    """The figure and the unit of "12 ly", "4pc" or a bare "4"."""
    text = text.strip()
    if not (match := _SUFFIX.search(text[-20:])):
        return text, usual
    return text.removesuffix(match[0]).strip(), "pc" if match["pc"] else "ly"


def read_distance(text: str, usual: Unit) -> float:
    """The parsecs that a person means. A bare number is in the usual unit."""
    figure, unit = parted(text, usual)
    try:
        return in_parsecs(float(figure.replace("−", "-")), unit)
    except ValueError:
        raise StarnavError(f"“{text}” is not a distance, such as 4, 4pc or 12ly.") from None


def reworded(text: str, unit: Unit) -> str:
    """Words written for parsecs, to go beside a figure that `in_unit` has converted."""
    return re.sub(r"\bpc(?![a-z])", unit, text).replace("parsec", NAMES[unit])

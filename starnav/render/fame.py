"""Which stars a reader looks for first, so that they are the first to be named."""

import math
import re

from starnav.model import Star

HOME = 1.0
LANDMARK = 0.7  # from here up, a star is named however far off the view is
_NUMBERED = re.compile(r"^$|\d\s*\w?$")  # such as "HIP 1234" or "Gl 194 B"
_PORTS = {"A": 0.35, "B": 0.15}


def fame(star: Star) -> float:
    """From 0 to 1."""
    if star.name == "Sol":
        return HOME
    facts = dict(star.facts)
    if "UWP" in facts:
        capital = not {"Cp", "Cs", "Cx"}.isdisjoint(facts.get("Remarks", "").split())
        return 0.65 if capital else _PORTS.get(facts["UWP"][:1], 0.0)
    if "Absolute magnitude" not in facts or _NUMBERED.search(star.name):
        return 0.0
    try:
        # As bright as it looks from Earth. Any name is better known than a catalogue's number.
        looks = float(facts["Absolute magnitude"]) + 5 * math.log10(math.hypot(star.x, star.y, star.z) / 10)
    except ValueError:
        return 0.0
    return min(max(0.9 - 0.05 * looks, 0.2), 0.99) if math.isfinite(looks) else 0.0

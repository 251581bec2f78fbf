"""What Traveller's world codes mean for a ship that needs fuel."""

from functools import lru_cache

DIGITS = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # extended hex


def digit_at(code: str, index: int) -> int | None:
    """None where it is missing or not known."""
    digit = code[index : index + 1]
    return DIGITS.index(digit) if digit and digit in DIGITS and digit != "X" else None


def fuel_tags(profile: str, pbg: str) -> tuple[str, ...]:
    """A tag for each source of fuel, and "fuel" wherever there is any."""
    return _fuel_tags(profile[:1], profile[2:4], pbg[2:3])


@lru_cache(maxsize=1 << 14)
def _fuel_tags(port: str, air_and_water: str, gas_giants: str) -> tuple[str, ...]:
    air, water = digit_at(air_and_water, 0), digit_at(air_and_water, 1)
    sources = {
        "refined fuel": port in ("A", "B"),
        "unrefined fuel": port in ("A", "B", "C", "D"),
        "gas giant": digit_at(gas_giants, 0),
        "water": water and air is not None and not 10 <= air <= 12,  # those seas are not water
    }
    found = tuple(tag for tag, has in sources.items() if has)
    has_spaceport = port in ("F", "G")
    return ("fuel", *found) if found or has_spaceport else ()

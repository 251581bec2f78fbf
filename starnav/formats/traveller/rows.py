"""What generators put in a SEC row besides the usual fields: zones, gas giants and names in other places."""

import re

from starnav.formats.bodies import body_of
from starnav.formats.report import Log

# "Red dwarf" and "(Little Green)" are no zones.
_ZONE_WORD = re.compile(r"(?i)(?<!\S)([(\[])?(amber|red|green)(?: zone)?(?(1)[)\]])(?!\S| [a-z]{3})")
_GIANT = re.compile(r"(?<!\S)(?:GG?|(?i:gas giant))(?!\S)")
_ZONE_LETTER = re.compile(r"(?<!\S)[AR](?!\S)")
_ZONE_AMONG_STARS = re.compile(r"^[AR](?=$| +[OBAFGKM]\d)|(?<=[VID] )[AR]$")
_NAME = re.compile(r"(?<!\S)[A-Z][^\W\d]{3,}(?: [^\W\d][\w'-]{2,})*$")


def _taken(world: dict[str, str], heading: str, pattern: re.Pattern[str]) -> str:
    """The first match in a cell, which loses it."""
    text = world.get(heading, "")
    if not (match := pattern.search(text)):
        return ""
    world[heading] = " ".join(f"{text[: match.start()]} {text[match.end() :]}".split())
    return match[match.lastindex or 0]


def read_leftovers(worlds: list[tuple[int, dict[str, str]]], log: Log) -> None:
    names_lead = any(world["Name"] for _, world in worlds)
    # Where stars are given as bare letters, an A is one of them.
    bare_stars = any(re.fullmatch("[OBFGKM]", world.get("Stars", "")) for _, world in worlds)
    for line, world in worlds:
        _read_row(world, line, log, names_lead=names_lead, bare_stars=bare_stars)


def _read_row(world: dict[str, str], line: int, log: Log, *, names_lead: bool, bare_stars: bool) -> None:
    if not names_lead:
        heading = "Stars" if "PBG" in world else "Remarks"
        zone = _taken(world, heading, _ZONE_WORD)  # first, or it could pass for the name
        if name := _taken(world, heading, _NAME):
            world["Name"] = name
            log.check("the words at the end of the row were taken for its name", line)
        if zone:
            world["Zone code"] = zone
    if "PBG" not in world:
        if _taken(world, "Remarks", _GIANT):
            world["Gas giant"] = "yes"
            log.note("it has no PBG, so its G was read as a gas giant", line)
        if zone := _taken(world, "Remarks", _ZONE_WORD) or _taken(world, "Remarks", _ZONE_LETTER):
            world["Zone code"] = zone
        if re.search(r"(?<!\S)(\S|\d+)(?!\S)", world["Remarks"]):
            log.check("a lone letter or number was not understood, and is among its remarks", line)
        return
    if not world.get("Zone code"):
        zone = _taken(world, "Stars", _ZONE_WORD)
        if not zone and not (bare_stars and world["Stars"] == "A"):
            zone = _taken(world, "Stars", _ZONE_AMONG_STARS)
        if zone := zone or _taken(world, "Remarks", _ZONE_WORD):
            world["Zone code"] = zone
            log.check("its zone is not in the usual place, and was read where it stands", line)
    if world["Stars"].strip("-?. ") and not body_of(world["Stars"]):
        log.check("the text after its allegiance names no kind of star, and was kept as it is", line)

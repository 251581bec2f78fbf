"""One feature in three versions: as it was imported, as the GM has it, and as the file has it now."""

from typing import Any, NamedTuple

from msgspec.structs import fields, replace

from starnav.formats.bodies import body_of
from starnav.formats.source import shown
from starnav.model import Star
from starnav.model.chart import BODY_NAMES
from starnav.model.world_codes import fuel_tags

_NOT_MERGED = ("id", "imported", "rolled", "of", "a", "b", "x", "y", "z", "column", "row")
_SETS = ("tags", "gm_tags", "loose_lanes")
_WORDS = {"body": "kind", "gm_notes": "GM's notes", "gm_tags": "GM's tags", "polygons": "outline"}


class Merged(NamedTuple):
    record: Any
    taken: list[str]  # the file's changes, in words
    refused: list[str]  # those that gave way to the GM's


def presumed(ours: Any, theirs: Any) -> Any:
    """An original where none was kept: the file fills blanks and renews facts, and undoes nothing."""
    blanks = {field.name: field.default for field in fields(type(ours)) if not field.required}
    then = replace(ours, **blanks)
    if not isinstance(ours, Star):
        return then
    old, new = dict(ours.facts), dict(theirs.facts)
    was_read = ours.body in ("G", "unknown", body_of(old.get("Stars", old.get("Spectrum", ""))))
    return replace(
        then,
        z=ours.z,
        body="unknown" if theirs.body == "unknown" else ours.body if was_read else "G",
        facts=tuple(fact for fact in ours.facts if fact[0] in new),
        tags=fuel_tags(old.get("UWP", ""), old.get("PBG", "")) if "UWP" in new else (),
    )


def merged(then: Any, ours: Any, theirs: Any, *, is_presumed: bool) -> Merged:
    taken, refused, values = list[str](), list[str](), dict[str, Any]()

    def settled(word: str, old: Any, own: Any, new: Any) -> Any:
        if new in (old, own):
            return own
        if own != old:
            refused.append(f"{word} stays {_worded(word, own)}, though the file has {_worded(word, new)}")
            return own
        taken.append(f"{word} {_worded(word, own)} → {_worded(word, new)}")
        return new

    for name in ours.__struct_fields__:
        old, own, new = (getattr(version, name) for version in (then, ours, theirs))
        word = _WORDS.get(name, name.replace("_", " "))
        if name in _NOT_MERGED or new in (old, own):
            continue
        if name in _SETS:
            gained = [item for item in new if item not in old and item not in own]
            lost = [item for item in own if item in old and item not in new]
            values[name] = (*(item for item in own if item not in lost), *gained)
            if name != "loose_lanes":
                taken += [
                    *(f"gains {shown(tag)}" for tag in gained),
                    *(f"loses {shown(tag)}" for tag in lost),
                ]
        elif name == "facts":
            versions = dict(old), dict(own), dict(new)
            facts = {key: settled(key, *(v.get(key, "") for v in versions)) for key in dict(own) | dict(new)}
            values[name] = tuple((key, text) for key, text in facts.items() if text)
        elif name == "polygons":
            values[name] = _redrawn(old, own, new)
            (refused if values[name] == own else taken).append("the file has another outline")
        elif name in ("secret", "watch_secret") and own:
            refused.append(f"it stays {word}, though the file no longer hides it")
        elif name == "surveyed" and not own:
            refused.append("it stays unsurveyed, though the file no longer says so")
        else:
            values[name] = settled(word, old, own, new)
    if axes := [axis for axis in "xyz" if hasattr(ours, axis)]:
        old, own, new = (tuple(getattr(v, axis) for axis in axes) for v in (then, ours, theirs))
        # With no original, a difference may be a move that the GM made.
        values |= zip(axes, settled("position", None if is_presumed else old, own, new), strict=True)
    return Merged(replace(ours, **values), taken, refused)


def _redrawn(old: Any, own: Any, new: Any) -> Any:
    """The GM's area, with what the file has added and without what it has taken away."""
    from starnav.model.geometry import polygons_of, shape

    if own == old:
        return new
    before, after = shape(old), shape(new)
    area = shape(own).difference(before.difference(after)).union(after.difference(before))
    return own if area.is_empty else polygons_of(area)


def _worded(word: str, value: Any) -> str:
    if word == "kind":
        return BODY_NAMES.get(value, value)
    if word == "position" and value:
        return f"({', '.join(f'{round(number, 2):g}' for number in value)})"
    if isinstance(value, bytes):
        return f"one of {len(value):,} bytes" if value else "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        value = ", ".join(map(str, filter(None, value)))
    return "none" if value in ("", None) else shown(value)

"""The JSON that Sectors Without Number exports."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from starnav.errors import StarnavError
from starnav.formats import jsontext, limits, secrets
from starnav.formats.report import Log, Report
from starnav.formats.source import Ids, Options, Part, Source, plain, shown
from starnav.model import Campaign, Entry, Hazard, Record, Sector, Settings, Star, hexes
from starnav.model.editing import surveys
from starnav.model.entries import MAX_DEPTH
from starnav.progress import Progress
from starnav.rules import hazard_penalty

_PLACED = ("system", "blackhole")
_OWN_KEYS = ("name", "parent", "parententity", "attributes", "image", "creator")
_PLOT_LISTS = ("enemies", "friends", "complications", "things", "places")
# What anyone can tell from orbit. The rest (who is really there, and what is going on) stays with the GM.
_EVIDENT = ("atmosphere", "temperature", "biosphere", "population", "techlevel", "description")
_FUELLED = ("refuelingstation", "gasgiantmine")
# Planets, moons and notes keep the site's word.
_CATEGORIES = {
    "asteroidbelt": "belt",
    "orbitalruin": "place",
    **dict.fromkeys(
        ("asteroidbase", "moonbase", "researchbase", "spacestation", "deepspacestation"), "station"
    ),
    **dict.fromkeys(_FUELLED, "station"),
}


def _words(key: str) -> str:
    """ "gasGiantMine" as "Gas giant mine"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).capitalize()


def _text(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def _keyed(value: Any) -> dict[str, Any]:
    return {plain(key): item for key, item in value.items()} if isinstance(value, dict) else {}


@dataclass
class _Entity:
    type: str
    key: str
    members: dict[str, Any]
    children: list["_Entity"] = field(default_factory=list)
    reached: bool = False

    def __post_init__(self) -> None:
        self.name = _text(self.members.get("name"))
        self.title = f"{_words(self.type)} {self.name}".strip()
        flags = {key: value for key, value in self.members.items() if key not in _OWN_KEYS}
        self.hidden = bool(secrets.hidden_by(flags, shown(self.title)))
        attributes = self.members.get("attributes")
        self.attributes: dict[str, Any] = attributes if isinstance(attributes, dict) else {}
        tags = _keyed(attributes).get("tags")
        self.tags = [_keyed(tag) or {"name": tag} for tag in tags] if isinstance(tags, list) else []


def _gm_notes(entity: _Entity) -> str:
    """The site does not export which attributes the GM hid, so even the evident ones wait in a survey."""
    evident, plot = list[str](), list[str]()
    for key, value in sorted(entity.attributes.items(), key=lambda item: plain(item[0])):
        if text := _text(value):
            line = text if plain(key) in ("description", "content") else f"{_words(key)}: {text}"
            (evident if plain(key) in _EVIDENT else plot).append(line)
    if image := _text(entity.members.get("image")):
        plot.append(f"Picture: {image}")
    paragraphs = ["\n".join(plot)]
    for tag in entity.tags:
        lists = ((key, tag[key]) for key in _PLOT_LISTS if isinstance(tag.get(key), list) and tag[key])
        lines = [f"- {key.title()}: {'; '.join(map(_text, items))}" for key, items in lists]
        heading = f"{_text(tag.get('name'))}: {_text(tag.get('description'))}".rstrip(": ")
        paragraphs.append("\n".join([heading, *lines]))
    survey = surveys.marked("\n".join(evident)) if evident else ""
    return "\n\n".join(filter(None, [survey, *map(surveys.unmarked, paragraphs)]))


class _Found(NamedTuple):
    entity: _Entity
    entry: Entry
    hidden: bool  # by its own flag, or that of an entry above it


def _under(parent: _Entity, of: str, ids: Ids, *, hidden: bool = False, depth: int = 1) -> Iterator[_Found]:
    """An entry for all that is under an entity, whose own id is `of`."""
    parent.reached = True
    for child in parent.children:
        if (kind := plain(child.type)) not in _PLACED:
            limits.check(depth, MAX_DEPTH, "levels of nesting")
            entry = Entry(
                id=ids.make(f"{kind} {child.key}"),  # the same after a rename on the site
                of=of,
                category=_CATEGORIES.get(kind, _words(child.type).lower()),
                name=child.name,
                gm_notes=_gm_notes(child),
                secret=child.hidden or kind == "note",
                facts=(("Type", _words(child.type)),) if kind in _CATEGORIES else (),
            )
            yield _Found(child, entry, hidden or entry.secret)
            yield from _under(child, entry.id, ids, hidden=hidden or entry.secret, depth=depth + 1)


def _about(sector: _Entity) -> str:
    """A sector holds no entries, so what hangs on it goes into the campaign's notes for the GM."""
    own = _gm_notes(sector)
    others = [f"{entity.title}\n{entry.gm_notes}".strip() for entity, entry, _ in _under(sector, "", Ids())]
    texts = [surveys.unmarked(own) if sector.hidden else own, *map(surveys.unmarked, others)]
    return "\n\n".join(filter(None, texts))


@dataclass
class SwnExport(Source):
    name: str
    members: jsontext.Members
    kind = "Sectors Without Number"
    game_book = "spike-drive"

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        log, entities = report.log(self.name), self._entities(report.log(self.name))
        sectors = [entity for entity in entities if plain(entity.type) == "sector"]
        if len(sectors) != 1:
            raise StarnavError(f"it has {len(sectors)} sectors, and an export has exactly one")
        sector, ids, records = sectors[0], Ids(), list[Record]()
        name = sector.name or "Sector"
        placed = [entity for entity in entities if plain(entity.type) in _PLACED]
        for index, entity in enumerate(sorted(placed, key=lambda entity: entity.name)):
            progress(index / len(placed))
            column, row = _whole(entity, "x"), _whole(entity, "y")
            if column is not None and row is not None:
                records += _system(entity, (column, row), entity.hidden or sector.hidden, ids, name)
        about = _about(sector)
        for entity in entities:
            if not entity.reached:
                why = "has no x and y" if plain(entity.type) in _PLACED else "belongs to no system on the map"
                log.left_out(f"{shown(entity.title)} {why}")
        if any(entity.hidden for entity in entities):
            log.note("what is hidden on the site is secret here")
        if any(isinstance(record, Star | Entry) and surveys.has_survey(record) for record in records):
            log.check(
                "the export does not say which attributes you hid, so all are in the GM's notes, marked "
                "[survey]. To give them to the players, right-click a star and choose Reveal every survey"
            )
        for entity in entities:
            if plain(entity.type) == "note" and not _text(_keyed(entity.attributes).get("content")):
                log.left_out(f"the text of {shown(entity.title)}, which the site does not export")
        log.note("the site exports a description only for what has a tag. Copy any others by hand")
        log.note("one hex is taken as one parsec. The export holds no routes, layers or factions")
        columns, rows = max(1, _whole(sector, "columns") or 8), max(1, _whole(sector, "rows") or 10)
        records.append(
            Sector(id=ids.make(f"{name} sector"), name=name, columns=columns, rows=rows, first_label=0)
        )
        return [
            Part(
                self.name,
                Campaign.of([Settings(name=name, grid="hex", gm_notes=about), *records]),
                keeps_original=True,
            )
        ]

    def _entities(self, log: Log) -> list[_Entity]:
        entities: list[_Entity] = []
        by_id: dict[str, list[_Entity]] = defaultdict(list)
        for kind in sorted(self.members):
            table = jsontext.decoded(self.members[kind])
            if isinstance(table, dict) and plain(kind) in _PLACED:
                limits.check(len(table), limits.STARS, "stars")
            jsontext.check_nesting([table])
            if table and not isinstance(table, dict):
                log.left_out(f"the member {shown(kind)} is not a table of entities")
                continue
            for key, members in sorted((table or {}).items()):
                if isinstance(members, dict):
                    entities.append(_Entity(kind, key, _keyed(members)))
                    by_id[key].append(entities[-1])
                else:
                    log.left_out(f"{shown(key)} under {shown(kind)} is not an entity")
        for entity in entities:
            parents = by_id.get(_text(entity.members.get("parent")), [])
            wanted = plain(_text(entity.members.get("parententity")))
            if parents and plain(entity.type) != "sector":
                min(parents, key=lambda parent: plain(parent.type) != wanted).children.append(entity)
        return entities


def _whole(entity: _Entity, key: str) -> int | None:
    value = entity.members.get(key)
    if value in (None, ""):
        return None
    try:
        number = msgspec.convert(value, int, strict=False)
    except msgspec.ValidationError as error:
        raise StarnavError(f"{shown(entity.title)} has {key} {shown(value)}, not a whole number") from error
    if abs(number) >= limits.COORDINATE:
        raise StarnavError(
            f"{shown(entity.title)} is not within {limits.COORDINATE:,} hexes, which is the limit"
        )
    return number


def _system(entity: _Entity, cell: hexes.Hex, secret: bool, ids: Ids, sector: str) -> list[Record]:
    key, (x, y) = ids.make(f"{sector} {cell} {entity.name}", secret=secret), hexes.centre(*cell)
    found = list(_under(entity, key, ids))
    tags = (
        _text(tag.get("name")) for each in (entity, *(each.entity for each in found)) for tag in each.tags
    )
    has_fuel = any(plain(each.entity.type) in _FUELLED and not each.hidden for each in found)
    hole = plain(entity.type) == "blackhole"
    star = Star(
        id=key,
        name=entity.name,
        x=x,
        y=y,
        secret=secret,
        body="black_hole" if hole else "unknown",
        tags=("fuel",) * has_fuel,
        gm_tags=tuple(filter(None, dict.fromkeys(tags))),
        gm_notes=_gm_notes(entity),
    )
    records: list[Record] = [star, *(each.entry for each in found)]
    if not hole:
        return records
    outline = hexes.corners(*cell)
    hazard = Hazard(
        id=ids.make(f"{star.id} hazard", secret=secret),
        name=entity.name,
        polygons=(((*outline, outline[0]),),),
        preset="black_hole",
        penalty=hazard_penalty(Settings(rules=SwnExport.game_book), "black_hole"),
        secret=secret,
    )
    return [*records, hazard]

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from msgspec import Raw
from msgspec.structs import replace
from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.formats import jsontext, limits, secrets
from starnav.formats.fields import check_inner_keys, meant, names_of, record_of
from starnav.formats.geojson.entries import HOLDERS, Given, Hanger
from starnav.formats.geojson.foreign import Renamer, Stops, legs
from starnav.formats.geojson.layout import KINDS, LISTS, VERSION
from starnav.formats.geojson.rulebook import check_ways, with_checked_book
from starnav.formats.geojson.shapes import is_line, lines, position, rings
from starnav.formats.report import Level, Log, Report
from starnav.formats.source import PROGRESS_EVERY, Ids, Options, Part, Source, plain, shown
from starnav.model import (
    Campaign,
    Entry,
    Feature,
    Hazard,
    Lane,
    Record,
    Region,
    Settings,
    Star,
    hexes,
    upgrades,
)
from starnav.model.folding import folded
from starnav.progress import Progress

_TOP = frozenset({"type", "starnav", "features", "name", "crs", "bbox", "copy"})
_OUTER = frozenset({"type", "id", "geometry", "properties", "bbox"})
_SPECIAL = frozenset({"id", "kind", "from", "to", "of", "hex"})
_HEAD = frozenset({"version", "grid", *LISTS})
_KINDS = frozenset(KINDS)
_SAYS_SECRET = re.compile(rb'"secret"\s*:\s*true')
_UNSET = "?"  # stands in for an id until the content is known


@dataclass
class GeoJson(Source):
    name: str
    title: str
    members: jsontext.Members
    kind = "GeoJSON"
    is_campaign = True
    honours = frozenset({"columns"})

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        reader = _Reader(report.log(self.name, "feature"), Renamer(options.columns))
        campaign = reader.campaign(self.title, self.members, progress)
        for key in reader.renamer.unseen.values():
            reader.log.check(f"no feature has the property {shown(key)}, so its role changed nothing")
        # Our own files come back exactly as they were written.
        is_foreign = "starnav" not in map(plain, self.members) and not campaign.sectors
        return [Part(self.name, campaign, keeps_original=is_foreign, is_list=is_foreign)]


def _respelt(members: Any, keys: frozenset[str], what: str) -> dict[str, Any]:
    """An object, with those of its keys that are `keys` in another letter case put right."""
    if not isinstance(members, dict | None):
        raise StarnavError(f"{what} is not an object")
    members = members or {}
    spelt = {key: meant(key, keys) or key for key in members}
    return {(key if right in members else right): members[key] for key, right in spelt.items()}


class _Reader:
    def __init__(self, log: Log, renamer: Renamer) -> None:
        self.renamer = renamer
        self.lines: list[tuple[int, Lane, list[list[list[float]]]]] = []
        self.log, self.number = log, 0
        self.ids = Ids()
        self.records: list[Record] = []
        self.stars: dict[str, str | None] = {}  # the id in the file -> ours; None where two stars share it
        self.other_ids: dict[str, list[str]] = defaultdict(list)  # -> the ids in the file
        self.lanes: list[tuple[int, Lane, Any]] = []
        self.unnamed: list[tuple[Given, Any]] = []
        self.holders: list[Given] = []
        self.unnamed_entries: dict[Given, Any] = {}
        self.grid: str | None = None
        self.settings = Settings()
        self.is_format_1 = False

    def say(self, level: Level, text: str) -> None:
        self.log.add(level, text, self.number)

    def campaign(self, title: str, members: jsontext.Members, progress: Progress) -> Campaign:
        members = _respelt(members, _TOP, "the file")
        for key in members.keys() - _TOP:
            value = jsontext.decoded(members[key])
            jsontext.check_nesting(value)
            if secrets.hidden_by({key: value}):
                raise StarnavError(
                    f"{shown(key)} has no meaning here. Mark each secret feature “secret”: true"
                )
        for key in sorted(members.keys() - _TOP):
            self.log.left_out(f"the member {shown(key)} is not one that starnav knows")
        head = _respelt(jsontext.decoded(members.get("starnav", b"{}")), _HEAD, "the “starnav” member")
        jsontext.check_nesting(head)
        self._head(title, head)
        features = jsontext.items(members["features"], "features")
        limits.check(len(features), limits.FEATURES, "features")
        if len(features) > limits.STARS:  # refuse now what would take a long time to count
            limits.check(len(re.findall(rb'"kind"\s*:\s*"star"', members["features"])), limits.STARS, "stars")
        if head.get("grid"):
            self.grid = self.settings.grid
        else:
            self.grid = "hex" if re.search(rb'(?i)"hex"\s*:\s*[\["]', members["features"]) else "free"
            self.log.note(f"no grid is given, so this is a {self.grid} map")
        try:
            for self.number, raw in enumerate(features, 1):
                if not self.number % PROGRESS_EVERY:
                    progress(self.number / len(features))
                self._feature(raw)
            self._finish()
        except StarnavError as error:
            name = re.search(rb'"name"\s*:\s*"([^"\\]+)"', features[self.number - 1])
            called = f" ({shown(name[1].decode())})" if name else ""
            raise StarnavError(f"feature {self.number}{called}: {error}") from error
        return Campaign.of([replace(self.settings, grid=self.grid), *self.records, *self._refuelled()])

    def _refuelled(self) -> list[Star]:
        """The worlds of an old file that gain fuel tags."""
        if not self.is_format_1:
            return []
        stars = {record.id: record for record in self.records if isinstance(record, Star) and record.facts}
        gained = upgrades.with_fuel_tags((key, star.facts, star.tags) for key, star in stars.items())
        return [replace(stars[key], tags=tags) for key, tags in gained.items()]

    def _head(self, title: str, head: dict[str, Any]) -> None:
        version = head.pop("version", None)
        number = "1" if version is None else str(version).strip().removesuffix(".0")
        if number not in map(str, range(1, VERSION + 1)):
            raise StarnavError(
                f"it is in version {shown(version)} of the format, and this starnav reads up to {VERSION}"
            )
        self.ids.taken.add(Settings().id)
        lists = {name: head.pop(name, None) or [] for name in LISTS}
        for name, items in lists.items():
            if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
                raise StarnavError(f"starnav.{name} is not a list of objects")
        self.is_format_1 = number == "1"
        if self.is_format_1:
            upgrades.to_format_2(head, lists)
        try:
            settings = record_of(Settings, {"name": title} | head | {"id": Settings().id}, self.say)
            self.settings = with_checked_book(settings)
            check_ways(self.settings, self.settings)
        except StarnavError as error:
            raise StarnavError(f"the “starnav” member: {error}") from error
        for name, kind in LISTS.items():
            for index, item in enumerate(lists[name], 1):
                try:
                    record = record_of(kind, {"id": _UNSET} | item, self.say)
                    check_inner_keys(item, record)
                    check_ways(self.settings, record)
                except StarnavError as error:
                    raise StarnavError(f"starnav.{name}, item {index}: {error}") from error
                if record.id in self.ids.taken:
                    self.log.check(f"the id {shown(record.id)} in starnav.{name} is taken, and was replaced")
                if record.id in self.ids.taken or record.id == _UNSET:
                    record = replace(record, id=self._id_for(record))
                self.ids.taken.add(record.id)
                self.records.append(record)

    def _feature(self, raw: Raw) -> None:
        feature = jsontext.decoded(raw)
        members = feature.get("properties") if isinstance(feature, dict) else None
        if self.renamer.roles and isinstance(members, dict):
            jsontext.check_nesting(members)
            members = feature["properties"] = self.renamer.renamed(members)
        word = members.get("kind") if isinstance(members, dict) else None
        if not (isinstance(word, str) and word in KINDS and feature.keys() <= _OUTER and "id" in feature):
            jsontext.check_nesting(feature)
            feature = _respelt(feature, _OUTER, "it")
            members = _respelt(feature.get("properties"), _SPECIAL, "“properties”")
            # What was typed beside the properties was meant to be among them.
            members = {key: feature[key] for key in feature if key not in _OUTER} | members
            word = self._kind(members, feature.get("geometry"))
            if not word:
                return
        assert members is not None
        kind, given = KINDS[word], feature.get("id")
        members.pop("kind", None)
        if not members.keys() - _SPECIAL <= names_of(kind):
            members = _respelt(members, _SPECIAL, "“properties”")
        if given is None:
            given = members.pop("id", None)
        elif members.get("id") not in (given, None):  # GeoPandas numbers the rows, and moves the ids here
            members["other id"] = members["id"]
        is_drawn = kind is Lane and members.get("from") is None and is_line(feature.get("geometry"))
        if is_drawn:
            members |= {"from": _UNSET, "to": _UNSET}
        self._place(kind, members, feature.get("geometry"))
        usable = isinstance(given, str) and given != "" and given not in self.ids.taken
        members["id"] = given if usable else _UNSET
        record = record_of(kind, members, self.say)
        assert isinstance(record, Feature)
        if kind is Hazard:
            check_ways(self.settings, record)
        if not record.secret and _SAYS_SECRET.search(raw):
            self.say("check", "“secret”: true is misplaced or contradicted; the feature is secret")
            record = replace(record, secret=True)
        if usable:
            self.ids.taken.add(record.id)
        if "other id" in members and isinstance(record, Star):
            self.other_ids[_key(members["other id"])].append(_key(given))
        if isinstance(record, Lane) and is_drawn:
            self.lines.append((self.number, record, lines(feature["geometry"])))
        elif isinstance(record, Lane):
            self.lanes.append((self.number, record, None if usable else [given]))
        else:
            self._hold(Given(self.number, record, _key(given), _key(members.get("other id"))), given, usable)

    def _hold(self, feature: Given, given: Any, usable: bool) -> None:
        if isinstance(feature.record, HOLDERS):
            self.holders.append(feature)
        if isinstance(feature.record, Entry):
            if not usable:
                self.unnamed_entries[feature] = given
        elif usable:
            self._keep(feature.record, given)
        else:
            self.unnamed.append((feature, given))

    def _kind(self, members: dict[str, Any], geometry: Any) -> str | None:
        given = members.get("kind")
        if given not in (None, ""):
            word = meant(str(given), _KINDS) or meant(str(given), _KINDS, misspelt=True)
            if not word and members.get("of") is not None and not members.get("category"):
                word, members["category"] = "entry", given
                self.say("note", f"the kind {shown(given)} was read as an entry of that category")
            elif not word:
                self.say("left_out", f"its kind, {shown(given)}, is not one of {', '.join(KINDS)}")
            elif not meant(str(given), _KINDS):
                self.say("check", f"the kind {shown(given)} was read as “{word}”")
            return word
        shape = str(geometry.get("type")).lower() if isinstance(geometry, dict) else ""
        if members.get("from") is not None or is_line(geometry):
            word = "lane"
        elif members.get("of") is not None and not geometry:
            word = "entry"
        elif shape.endswith("polygon"):
            word = "hazard" if {"penalty", "impassable"} & {key.lower() for key in members} else "territory"
        elif shape == "point" or members.get("hex"):
            word = "star"
        else:
            self.say("left_out", "it has no “kind”, and is not a point, a line or a polygon")
            return None
        if word == "star" and "body" not in map(str.lower, members):
            members["body"] = "unknown"
        self.say("check", f"no “kind” is given, so it came in as {'an' if word == 'entry' else 'a'} {word}")
        return word

    def _place(self, kind: type[Record], members: dict[str, Any], geometry: Any) -> None:
        """Turn the geometry into the record's own fields."""
        if kind is Lane:
            for key, end in (("from", "a"), ("to", "b")):
                members[end] = _key(members.pop(key, None))
                if not members[end]:
                    raise StarnavError(f"a lane needs “{key}”, the id of a star")
        elif kind is Entry:
            members["of"] = _key(members.get("of"))
            if not members["of"].strip():
                raise StarnavError("an entry needs “of”, the id of a star, a region or another entry")
            if geometry:
                self.say("note", "an entry has no place of its own, so its geometry was ignored")
        elif issubclass(kind, Region):
            members["polygons"] = rings(geometry)
        elif kind is Star:
            cell = members.pop("hex", None) or None
            x, y, z = position(geometry, cell if self.grid == "hex" or not geometry else None)
            if self.grid == "hex" and cell is None:
                given, (x, y) = (x, y), hexes.centre(*hexes.hex_at(x, y))
                if abs(given[0] - x) + abs(given[1] - y) > 0.02:
                    self.say("note", "the star was moved to the centre of its hex")
            elif cell is not None and self.grid != "hex":
                self.say("check", "it has a “hex”, but the map's grid is free")
            members["x"], members["y"], members["z"] = x, y, z
        elif "x" in names_of(kind):
            members["x"], members["y"], _ = position(geometry)

    def _keep(self, record: Record, given: Any) -> None:
        self.records.append(record)
        if isinstance(record, Star) and (key := _key(given)):
            self.stars[key] = None if key in self.stars else record.id

    def _id_for(self, record: Record) -> str:
        content = [getattr(record, name, None) for name in ("name", "x", "y", "z", "a", "b", "polygons")]
        if isinstance(record, Entry):
            content = [record.of, record.category, record.name or record.notes]
        return self.ids.make(f"{type(record).__name__}{content}", secret=getattr(record, "secret", False))

    def _renamed(self, record: Record, given: Any) -> Record:
        if given in (None, ""):
            self.say("note", "no id is given, so one was made")
        elif isinstance(given, str):
            self.say("check", f"the id {shown(given)} is already taken, so another was made")
        else:
            self.say("note", "a numbered id was replaced, since gaps in the numbers would hint at secrets")
        return replace(record, id=self._id_for(record))

    def _finish(self) -> None:
        """Make ids once all of the file's own are known, and then tie lanes and entries to their stars."""
        for feature, given in self.unnamed:
            self.number = feature.number
            feature.record = self._renamed(feature.record, given)
            self._keep(feature.record, given)
        for number, lane, wanting in self.lanes:
            self.number = number
            a, b = self._end(lane.a), self._end(lane.b)
            lane = lane if (a, b) == (lane.a, lane.b) else replace(lane, a=a, b=b)
            if a == b:
                self.say("left_out", "the lane joins a star to itself")
            else:
                self.records.append(self._renamed(lane, *wanting) if wanting else lane)
        if self.lines:
            self._lay_lines()
        self._hang_entries()

    def _hang_entries(self) -> None:
        hanger = Hanger(self.holders)
        try:
            for feature, entry in hanger.hung():
                self.number, unnamed = feature.number, self.unnamed_entries
                feature.record = self._renamed(entry, unnamed[feature]) if feature in unnamed else entry
                self.records.append(feature.record)
        except StarnavError:
            self.number = hanger.number
            raise

    def _lay_lines(self) -> None:
        """A line becomes a lane between each two stars that it calls at."""
        stops = Stops([r for r in self.records if isinstance(r, Star)], on_hexes=self.grid == "hex")
        for number, lane, paths in self.lines:
            self.number = number
            for path in paths:
                called = stops.along(path)
                if not any(legs(called)):
                    self.say("left_out", "the line does not join two stars")
                elif not (called[0] and called[-1]):
                    self.say("left_out", "an end of the line, where there is no star")
                for a, b in legs(called):
                    leg = replace(lane, a=a, b=b)
                    self.records.append(replace(leg, id=self._id_for(leg)))

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for star in self.records:
            if isinstance(star, Star) and star.name:
                named[folded(star.name)].append(star.id)
        return named

    def _end(self, key: str) -> str:
        if found := self.stars.get(key):
            return found
        others = [self.stars.get(given) for given in self.other_ids.get(key, [])]
        stars = [None] if key in self.stars else others or self._named.get(folded(key), [])
        if len(stars) == 1 and stars[0]:
            return stars[0]
        problem = "could be any of several stars" if stars else "is not a star on this map"
        raise StarnavError(f"the lane leads to {shown(key)}, which {problem}")


def _key(given: Any) -> str:
    """An id as text: 7, 7.0 and "7" are one."""
    if isinstance(given, str):
        return given
    return str(given).removesuffix(".0") if isinstance(given, int | float) else ""

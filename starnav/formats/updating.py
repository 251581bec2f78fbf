"""A newer copy of a file changes what changed in it, and leaves the GM's own work alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from starnav.formats import originals
from starnav.formats.joining import passage, tied_lanes, under
from starnav.formats.layout import first_sector, shifted
from starnav.formats.merging import merged, presumed
from starnav.formats.report import Report
from starnav.formats.source import Ids, Part
from starnav.generate.systems.renewing import renewed_ports
from starnav.model import Campaign, Entry, Hazard, Label, Lane, Region, Sector, Star, Territory, hexes
from starnav.model.entries import MAX_DEPTH, by_depth
from starnav.model.folding import folded
from starnav.model.places import address, sector_at, snapped, title
from starnav.model.references import retargeted, targets
from starnav.model.words import counted
from starnav.progress import Progress
from starnav.rules import book_of

Key = Callable[[Any], Hashable]  # what two versions of a feature share. None matches nothing
_TABLES: dict[type, str] = {
    Star: "stars",
    Lane: "lanes",
    Territory: "territories",
    Hazard: "hazards",
    Label: "labels",
}


def updated(
    campaign: Campaign, parts: list[Part], report: Report, progress: Progress
) -> tuple[Campaign, list[Part]]:
    """The campaign after the parts that it already has, and the parts that are new to it."""
    strangers, tally, ids = list[Part](), Counter[str](), Ids()
    ids.taken = {record.id for record in campaign.records()}
    before, free = campaign, dict(campaign.sectors)
    for index, part in enumerate(parts):
        progress(index / len(parts))
        own = first_sector(part.campaign) if campaign.sectors else None
        home = own and _same_sector(campaign, list(free.values()), own, part.campaign)
        puts = None if own and not home else _Update(campaign, part, home, report, ids, tally).records()
        if puts is None:
            strangers.append(part)
            continue
        if home and not part.is_list:
            del free[home.id]
        campaign = campaign.applied(campaign.edit("", puts, factions=False))
    if any(sector.loose_lanes for sector in campaign.sectors.values()):
        campaign = campaign.applied(campaign.edit("", tied_lanes(campaign)))
    if ports := list(renewed_ports(before, campaign)):
        campaign = campaign.applied(campaign.edit("", ports))
        report.log().note(f"the class or the fuel of {counted(len(ports), 'generated port')} changed too")
    report.differences = {word: tally[word] for word in ("changed", "new", "gone from the file")}
    for part in strangers:
        name = part.campaign.settings.name
        report.log(part.source).check(f"{name} matches nothing in the campaign, so it was added")
    return campaign, strangers


def _same_sector(campaign: Campaign, sectors: list[Sector], new: Sector, part: Campaign) -> Sector | None:
    """By name. Failing that, the one that has most of these worlds in the same hexes."""
    named = [sector for sector in sectors if folded(sector.name) == folded(new.name)]
    if named:
        return min(named, key=lambda sector: (sector.position != new.position, sector.id))
    worlds = {_within(new, star) for star in part.stars.values() if star.name}
    names, shared = {name for name, *_ in worlds}, Counter[Sector]()
    for star in campaign.stars.values():
        home = sector_at(campaign, *hexes.hex_at(star.x, star.y)) if star.name in names else None
        if home and home in sectors and _within(home, star) in worlds:
            shared[home] += 1
    return next((sector for sector, count in shared.most_common(1) if 2 * count >= len(worlds)), None)


def _within(sector: Sector, star: Star) -> tuple[str, int, int]:
    column, row = hexes.hex_at(star.x, star.y)
    return star.name, column - sector.column, row - sector.row


def _name(record: Any) -> Hashable:
    return folded(record.name) or None


def _spot(record: Any) -> Hashable:
    if isinstance(record, Region):
        return record.polygons
    return round(record.x, 3), round(record.y, 3), round(getattr(record, "z", 0), 3)


def _both(record: Any) -> Hashable:
    return _name(record), _spot(record)


def _title_and_place(entry: Entry) -> Hashable:
    return (entry.of, folded(entry.category), folded(entry.name)) if entry.name else None


def _wording(entry: Entry) -> Hashable:
    return entry.of, entry.category, entry.name, entry.notes, entry.gm_notes


def _same_entry(entry: Entry) -> Hashable:
    return entry.id, entry.of


def _paired(new: list[Any], old: list[Any], keys: Sequence[Key]) -> dict[str, Any]:
    """The old feature for each new one's id, by each key in turn. Only the first key may tell twins apart."""
    pairs: dict[str, Any] = {}
    for key in keys:
        used = {record.id for record in pairs.values()}
        waiting, arriving = defaultdict(list), defaultdict(list)
        for record in old:
            if record.id not in used:
                waiting[key(record)].append(record)
        for record in new:
            if record.id not in pairs:
                arriving[key(record)].append(record)
        for shared, records in arriving.items():
            if shared is not None and (key is keys[0] or len(records) == len(waiting[shared]) == 1):
                twins = (sorted(each, key=lambda r: (r.secret, r.id)) for each in (records, waiting[shared]))
                pairs |= {record.id: match for record, match in zip(*twins, strict=False)}
    return pairs


class _Update:
    def __init__(
        self,
        campaign: Campaign,
        part: Part,
        home: Sector | None,
        report: Report,
        ids: Ids,
        tally: Counter[str],
    ) -> None:
        self.campaign, self.part, self.home, self.ids, self.tally = campaign, part, home, ids, tally
        self.log = report.log(part.source)
        self.holder = home if part.keeps_original and not part.is_list else None
        self.then: dict[str, Any] = {}  # the features as they were last imported
        for holder in [self.holder] if self.holder else campaign.stars.values():
            self.then |= originals.original_of(holder)
        self.now: dict[str, Any] = {}  # as the file has them, under the campaign's ids
        self.puts: dict[str, Any] = {}
        self.new_ids: dict[str, str] = {}
        self.arriving = self._arriving()

    def records(self) -> list[Any] | None:
        """What to put. None where the part has nothing in common with the campaign."""
        for kind in _TABLES:
            alike: list[Any] = [record for record in self.arriving if type(record) is kind]
            new = [retargeted(record, self.new_ids) for record in alike]
            pairs = _paired(new, self._candidates(kind), self._keys(kind)) if new else {}
            if kind is Star and not pairs and not self.home:
                return None
            for record in new:
                self._take(record, pairs.get(record.id))
        self._take_entries()
        if self.home and self.holder:
            own = next(record for record in self.arriving if isinstance(record, Sector))
            # Where a sector lies, and what it is called, is settled once it is on the map.
            own = replace(own, name=self.home.name, position=self.home.position)
            self._take(own, self.home)
        self._report_gone()
        self._keep_originals()
        return list(self.puts.values())

    def _take_entries(self) -> None:
        """A level at a time, so that each entry's parent already has its id in the campaign."""
        known = {key: record for key, record in self.then.items() if isinstance(record, Entry)}
        candidates = known if self.holder and self.then else self.campaign.entries | known
        for level in by_depth(self.part.campaign.entries):
            new = [retargeted(entry, self.new_ids) for entry in level]
            free = [entry for key, entry in candidates.items() if key not in self.now]
            pairs = _paired(new, free, [_same_entry, _wording, _title_and_place, lambda entry: entry.id])
            for entry in new:
                match = pairs.get(entry.id)
                self._take(entry if match else self._as_known(entry), match)
                ours = self.campaign.entries.get(match.id) if match else None
                if match and ours and entry.of not in (ours.of, match.of):
                    self.log.check(f"{self._title(ours)} stays where it is, though the file has moved it")

    def _as_known(self, entry: Entry) -> Entry:
        """Older imports named a system's planets in its notes, and the GM may have struck one out."""
        if self.holder and not self.then and not entry.secret:
            star = self.campaign.stars.get(self._home(entry))
            if star and star.notes and entry.name not in star.notes:
                self.log.check(f"{self._title(entry)} is secret, since the players' notes do not name it")
                return replace(entry, secret=True)
        return entry

    def _arriving(self) -> list[Any]:
        """The file's features, where they would lie on the campaign's map."""
        part = under(book_of(self.campaign.settings), self.part.campaign)
        records: list[Any] = [r for r in part.records() if type(r) in (*_TABLES, Sector)]
        if self.home and (own := first_sector(part)):
            across, down = self.home.column - own.column, self.home.row - own.row
            return [shifted(record, across, down) for record in records] if across or down else records
        for index, record in enumerate(records):
            if isinstance(record, Star):
                x, y = snapped(self.campaign, record.x, record.y)
                records[index] = replace(record, x=x, y=y)
        return records

    def _keys(self, kind: type) -> list[Key]:
        keys: list[Key] = [_both, _spot, _name] if self.campaign.is_hex else [_both, _name, _spot]
        if kind is Lane:
            keys = [passage]
        return keys if self.part.keeps_original else [lambda record: record.id, *keys]

    def _candidates(self, kind: type) -> list[Any]:
        """Each as it was imported, where that is known, so that one which the GM has moved is still found."""
        known = [record for record in self.then.values() if type(record) is kind]
        others = getattr(self.campaign, _TABLES[kind]).values()
        if kind is Lane:
            others = [lane for lane in others if lane.a in self.now]
        elif self.holder and self.then:
            return known  # the rest are the GM's own
        elif self.home and len(self.part.campaign.sectors) == 1:
            others = self._near(kind, others, self.home)
        return known + [record for record in others if record.id not in self.then]

    def _near(self, kind: type, records: Iterable[Any], home: Sector) -> list[Any]:
        """Those in the sector, and regions that overlap a namesake in the file."""
        if issubclass(kind, Region):
            from starnav.model.geometry import shape

            own = [
                (r.name, shape(r.polygons))
                for r in self.arriving
                if isinstance(r, Region) and type(r) is kind
            ]
            return [
                record
                for record in records
                if any(
                    name == record.name and area.intersection(shape(record.polygons)).area
                    for name, area in own
                )
            ]
        # A box round the sector first, since a universe has many stars for each of many sectors.
        left, top = hexes.centre(home.column - 1, home.row - 2)
        right, bottom = hexes.centre(home.column + home.columns, home.row + home.rows + 1)
        boxed = [(r, *_within(home, r)[1:]) for r in records if left < r.x < right and bottom < r.y < top]
        return [r for r, across, down in boxed if 0 <= across < home.columns and 0 <= down < home.rows]

    def _take(self, new: Any, match: Any) -> None:
        key = self.new_ids[new.id] = match.id if match else self._free_id(new)
        new = self.now[key] = replace(new, id=key)
        ours, then = self.campaign.get(key), self.then.get(key)
        if not match:
            if all(self.puts.get(end) or self.campaign.get(end) for end in targets(new)):
                self.puts[key] = new
                self._say("new", f"{self._title(new)} is new")
            elif isinstance(new, Entry):
                self.log.left_out(f"{self._title(new)} is new, but you have deleted what it is under")
        elif type(ours) is not type(new):
            if then != new:
                self.log.check(
                    f"{self._title(new)} has changed in the file, but you have deleted or merged it"
                )
        elif then != new and not (then is None and isinstance(new, Region) and self._is_drawn(ours, new)):
            result = merged(then or presumed(ours, new), ours, new, is_presumed=then is None)
            self.puts[key] = result.record
            if result.taken:
                self._say("changed", f"{self._title(ours)}: {'; '.join(result.taken)}")
            if result.refused:
                self.log.check(f"{self._title(ours)}: {'; '.join(result.refused)}")

    def _is_drawn(self, ours: Any, new: Region) -> bool:
        """With no original, another outline may be the GM's own, or several sectors' joined. It stays."""
        from starnav.model.geometry import shape

        if shape(new.polygons).difference(shape(ours.polygons)).area > 0.01:
            self.log.check(f"{self._title(ours)} keeps its outline, though the file has another")
        return bool(ours.polygons != new.polygons)

    def _free_id(self, record: Any) -> str:
        if record.id in self.ids.taken or record.id in self.then:
            return self.ids.make(f"{record.id} again", secret=record.secret)
        self.ids.taken.add(record.id)
        return str(record.id)

    def _report_gone(self) -> None:
        gone = [record for key, record in self.then.items() if key not in self.now]
        if self.home and not self.then:
            gone = [
                s for s in self._candidates(Star) if s.id not in self.now and (s.facts or s.body == "unknown")
            ]
        for record in gone:
            if not isinstance(record, Sector) and (ours := self.campaign.get(record.id)):
                self.tally["gone from the file"] += 1
                self.log.check(f"{self._title(ours)} is not in this file, and was kept")

    def _keep_originals(self) -> None:
        kept = self.then | self.now
        if not self.part.keeps_original or kept == self.then:
            return
        packs = (
            {self.holder.id: originals.packed(kept.values())}
            if self.holder
            else originals.by_star(kept.values())
        )
        for key, pack in packs.items():
            if holder := self.puts.get(key) or self.campaign.get(key):
                self.puts[key] = replace(holder, imported=pack)

    def _say(self, count: str, text: str) -> None:
        self.tally[count] += 1
        self.log.add("changed", text)

    def _home(self, entry: Entry) -> str:
        """The id of the star or region that it is under, in the file or else in the campaign."""
        key = entry.of
        for _ in range(MAX_DEPTH):
            if isinstance(above := self.now.get(key) or self.campaign.get(key), Entry):
                key = above.of
        return key

    def _title(self, record: Any) -> str:
        if isinstance(record, Entry):
            home: Any = self.campaign.get(key := self._home(record)) or self.now.get(key)
            what = f"The {record.category or 'entry'} {record.name}".strip()
            return f"{what} at {title(self.campaign, home)}" if home else what
        if isinstance(record, Star):
            return f"{record.name or 'The star'} ({address(self.campaign, record)})"
        if isinstance(record, Lane):
            ends = (
                self.campaign.get(key) or self.now.get(key) or self.then.get(key)
                for key in (record.a, record.b)
            )
            return (
                f"The lane {' – '.join(title(self.campaign, end) for end in ends if isinstance(end, Star))}"
            )
        return f"The {type(record).__name__.lower()} {record.name}".strip()

"""Several maps as one: no id used twice, and with the lanes that cross between sectors."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace
from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.formats import originals
from starnav.formats.layout import Layout, Placement, has_play
from starnav.formats.report import Log, Report
from starnav.formats.source import Ids, Options, Part, reading
from starnav.model import (
    Campaign,
    Change,
    Entry,
    Feature,
    Lane,
    Record,
    Region,
    Sector,
    Settings,
    Ship,
    Star,
    Territory,
    checked,
    hexes,
    links,
)
from starnav.model.campaign import TABLES
from starnav.model.entries import by_depth
from starnav.model.places import hex_label, sector_at, snapped
from starnav.model.references import HangsOn, Reference, marks, refers, retargeted, targets
from starnav.model.subsectors import is_blank
from starnav.model.words import counted
from starnav.rules import Book, book_of, with_book

# These tell of one campaign's play, and would be wrong in another.
_OF_PLAY = {
    "routes": "saved route",
    "voyages": "voyage",
    "log": "log record",
    "battles": "battle",
    "events": "event",
}


def joined(
    parts: list[Part], into: Campaign | None, options: Options, report: Report
) -> tuple[Campaign, list[Placement], Change | None]:
    if not parts:
        raise StarnavError("The files hold no map.")
    settings = parts[0].campaign.settings
    grid = "hex" if all(part.campaign.is_hex for part in parts) else "free"
    if into is None:
        names = [part.campaign.settings.name for part in parts]
        name = ", ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"
        own = has_play(parts[0].campaign)  # then the others are added to it
        grid = settings.grid if own else grid
        base = Campaign(replace(settings, name=options.name or (names[0] if own else name), grid=grid))
    elif is_blank(into):  # its frame gives way to whatever comes
        base = into.applied(into.edit("", [replace(into.settings, grid=grid)], into.sectors))
    else:
        base = into
    layout = Layout(base, parts, options, report)
    join, arrivals = _Join(base), list[dict[str, Record]]()
    for index, part in enumerate(parts):
        with reading(part.source):
            moved = under(book_of(base.settings), layout.moved(index, part.campaign))
            fresh = join.add(moved, report.log(part.source), whole=into is None and index == 0)
            arrivals.append(fresh)
            if part.keeps_original:
                join.added |= {holder.id: holder for holder in originals.holders(fresh, is_list=part.is_list)}
    if len(parts) > 1 or base.sectors:
        join.tie_loose_lanes(report.log())
        join.merge_territories()
    settings = _with_settings(base, parts[0 if into else 1 :])
    if len(parts) > 1 or into:
        join.keep_links(arrivals)
    added = Campaign.of([settings, *join.added.values()])
    report.count(added)
    if len(parts) > 1 or base.sectors:
        _note_waiting_lanes(added, report.log())
    if into is None:
        return added, layout.placements, None
    label = f"Import {parts[0].source}" if len(report.sources) == 1 else f"Import {len(report.sources)} files"
    gone = [*join.absorbed, *into.sectors.keys() - base.sectors.keys()]
    change = into.edit(label, [*added.records(), *join.changed.values()], gone, factions=False)
    return into.applied(change), layout.placements, change


def _note_waiting_lanes(added: Campaign, log: Log) -> None:
    waiting = [sector for sector in added.sectors.values() if sector.loose_lanes]
    if waiting:
        lanes = counted(sum(len(sector.loose_lanes) for sector in waiting), "lane")
        who = f"{waiting[0].name} still has" if len(waiting) == 1 else f"{len(waiting)} sectors still have"
        log.note(f"{who} {lanes} to a sector that is not on the map")


def under(book: Book, part: Campaign) -> Campaign:
    """So that a hazard of another book's main way applies in this one's."""
    if not part.hazards or book_of(part.settings).text == book.text:
        return part
    return part.applied(with_book(part, book.text))


def tied_lanes(campaign: Campaign) -> list[Record]:
    """What to put so that waiting lanes join the sectors now beside them: new lanes, and those sectors."""
    join = _Join(campaign)
    join.tie_loose_lanes(Report().log())
    return [*join.added.values(), *join.changed.values()]


def _with_settings(base: Campaign, parts: list[Part]) -> Settings:
    """The base's own, with the spaces and the notes of the maps that join it."""
    settings, book = base.settings, book_of(base.settings)
    for other in (part.campaign.settings for part in parts):
        texts = {key: (getattr(settings, key), getattr(other, key)) for key in ("notes", "gm_notes")}
        notes = {key: f"{ours}\n\n{new}".strip() for key, (ours, new) in texts.items() if new not in ours}
        settings = replace(settings, **notes)
        ways = book.campaign_ways(settings)
        if gained := [way for way in book.campaign_ways(other) if way not in ways]:
            settings = replace(settings, spaces=tuple(dict.fromkeys([*settings.spaces, *ways, *gained])))
    if base.ships and any(part.campaign.ships for part in parts):
        settings = replace(settings, active_ship=base.ship.id)  # a newcomer must not take the control
    return settings


def _identity(record: Record) -> list[object]:
    # New ids are made from this list, so each of its places keeps its meaning.
    keys = ("name", "x", "y", "a", "b", "column", "row")
    others = (name for name in marks(type(record), HangsOn) if name not in keys)
    return [type(record), *(getattr(record, key, None) for key in (*keys, *others))]


def _parents_first(campaign: Campaign) -> Iterator[Record]:
    for kind, name in TABLES.items():
        levels = by_depth(campaign.entries) if kind is Entry else [getattr(campaign, name).values()]
        for level in levels:
            yield from level


def _repinned(record: Any, new_ids: dict[str, str]) -> Any:
    """With the new ids in those of its links that hold one."""

    def repin(link: re.Match[str]) -> str:
        name, pin = links.split_target(link["target"])
        return f"[[{name}#{new_ids[pin]}{link[0][2 + len(link['target']) :]}" if pin in new_ids else link[0]

    texts = {key: text for key in ("notes", "gm_notes") if "#" in (text := getattr(record, key, ""))}
    return replace(record, **{key: links.LINK.sub(repin, text) for key, text in texts.items()})


def passage(lane: Lane) -> Hashable:
    """What two lanes share if one repeats the other. A gate repeats no lane, nor a one-way its opposite."""
    return (lane.a, lane.b) if lane.one_way else frozenset((lane.a, lane.b)), lane.hours is None


class _Present(NamedTuple):
    """What a newcomer could clash with."""

    ids: set[str]
    routes: set[Hashable]
    spots: set[tuple[float, float, float]]

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self.ids.add(record.id)
            if isinstance(record, Star):
                self.spots.add((record.x, record.y, record.z))
            elif isinstance(record, Lane):
                self.routes.add(passage(record))


class _Join:
    def __init__(self, base: Campaign) -> None:
        self.base = base
        self.added: dict[str, Any] = {}
        self.changed: dict[str, Record] = {}  # records of the base
        self.absorbed: list[str] = []  # ids of the base's territories that are now part of another
        self._ids = Ids()
        self._territories = dict.fromkeys(base.territories, 0)  # id -> the number of its part
        self._parts = 0

    @cached_property
    def _present(self) -> _Present:
        """Built when a second map arrives, so that a lone one does not pay for it."""
        present = _Present(set(), set(), set())
        present.add([*self.base.records(), *self.added.values()])
        self._ids.taken |= present.ids
        return present

    def _all(self, kind: type[Record]) -> list[Any]:
        added = (record for record in self.added.values() if type(record) is kind)
        return [*getattr(self.base, TABLES[kind]).values(), *added]

    def add(self, campaign: Campaign, log: Log, whole: bool) -> dict[str, Record]:
        """With `whole`, the part is the campaign itself, and brings its log and its voyages."""
        self._parts += 1
        records: Iterable[Record] = _parents_first(campaign)
        if not whole:
            for table, noun in _OF_PLAY.items():
                if count := len(getattr(campaign, table)):
                    log.left_out(f"{counted(count, noun)}: only the map and the ships join another campaign")
            records = (record for record in records if TABLES[type(record)] not in _OF_PLAY)
        if campaign.is_hex != self.base.is_hex:
            records = self._regridded(records, log)
        fresh = {record.id: record for record in records} if whole else self._without_clashes(records, log)
        self.added |= fresh
        self._territories |= {
            key: self._parts for key, record in fresh.items() if isinstance(record, Territory)
        }
        return fresh

    def _regridded(self, records: Iterable[Record], log: Log) -> Iterator[Record]:
        if self.base.is_hex:
            log.check(
                "this is a free map, so its stars were moved to hex centres and their heights are ignored"
            )
        else:
            log.check("this is a hex map joining a free one, so its distances become straight lines")
        for record in records:
            if isinstance(record, Star):
                x, y = snapped(self.base, record.x, record.y)
                yield checked(replace(record, x=x, y=y))
            elif isinstance(record, Sector):
                log.left_out(f"the hex numbers of {record.name}: a free map has none")
            else:
                yield record

    def _without_clashes(self, records: Iterable[Record], log: Log) -> dict[str, Record]:
        fresh: dict[str, Record] = {}
        renamed: dict[str, str] = {}
        records, (there, routes, spots) = list(records), self._present
        self._ids.taken.update(record.id for record in records)
        repeats = crowded = 0
        for record in records:  # kinds come after those that they refer to, so new ids are known in time
            record = retargeted(record, renamed) if renamed else record
            if isinstance(record, Ship) and record.place and record.place.star in renamed:
                record = replace(record, place=replace(record.place, star=renamed[record.place.star]))
            other = (self.added.get(record.id) or self.base.get(record.id)) if record.id in there else None
            same = other and _identity(other) == _identity(record) and _substance(other) == _substance(record)
            if same or (isinstance(record, Lane) and passage(record) in routes):
                repeats += 1
                continue
            if other:
                secret = isinstance(record, Feature) and record.secret
                renamed[record.id] = self._ids.make(f"{record.id}{_identity(record)[1:]}", secret=secret)
                record = replace(record, id=renamed[record.id])
            crowded += isinstance(record, Star) and (record.x, record.y, record.z) in spots
            fresh[record.id] = record
        for key, record in fresh.items() if renamed else ():
            if refers(type(record), type(record)) and not isinstance(record, Entry):
                record = retargeted(record, renamed)  # it may have come before its target
            fresh[key] = _repinned(record, renamed)
        self._present.add(fresh.values())
        if repeats:
            log.left_out(f"{counted(repeats, 'feature')} that the map already has")
        if renamed:
            log.note(f"{counted(len(renamed), 'id')} already in use had to be replaced")
        if crowded:
            log.check(f"{counted(crowded, 'star')} landed where the map already had one")
        return fresh

    def keep_links(self, arrivals: list[dict[str, Record]]) -> None:
        """A link in a newcomer's notes leads where it did in its own file, whatever else has that name."""
        whole = None
        for fresh in arrivals:
            own = Campaign.of(fresh.values()).tables()
            targets = [target for _, table in links.noted(own) for target in links.by_target(table).ids]
            if targets:
                whole = whole or Campaign.of([*self.base.records(), *self.added.values()]).tables()
                rewritten = links.relinked(own, whole, targets)
                self.added |= {record.id: record for record in rewritten if record.id in self.added}

    def tie_loose_lanes(self, log: Log) -> None:
        sectors = sorted(self._all(Sector), key=lambda sector: sector.id)
        if not any(sector.loose_lanes for sector in sectors):
            return
        stars = {
            hexes.hex_at(s.x, s.y): s for s in sorted(self._all(Star), key=lambda s: (not s.secret, s.id))
        }
        campaign, routes, tied = Campaign.of(sectors), self._present.routes, 0
        for sector in sectors:
            waiting = []
            for ends in sector.loose_lanes:
                cells = [(sector.column + c - 1, sector.row + r - 1) for c, r in (ends[:2], ends[2:])]
                a, b = (stars.get(cell) for cell in cells)
                lane = Lane(id="new", a=a.id, b=b.id) if a and b and a is not b else None
                if lane and passage(lane) not in routes:
                    routes.add(passage(lane))
                    key = self._ids.make(f"lane {sorted((lane.a, lane.b))}")
                    self.added[key] = replace(lane, id=key)
                    tied += 1
                elif not all(sector_at(campaign, *cell) for cell in cells):
                    waiting.append(ends)
                elif not (a and b):
                    a_label, b_label = (hex_label(campaign, *cell) for cell in cells)
                    log.left_out(f"{sector.name}'s border route {a_label}-{b_label} ends in an empty hex")
            self._put(replace(sector, loose_lanes=tuple(waiting)))
        if tied:
            log.note(f"{counted(tied, 'lane')} joined across sector borders")

    def merge_territories(self) -> None:
        """A faction that spans a sector border gets one outline."""
        alike: dict[Territory, list[Territory]] = defaultdict(list)
        # The base's own come first, so that one of them keeps its id and its colour.
        for territory in sorted(self._all(Territory), key=lambda t: (t.id in self.added, t.id)):
            if territory.name:
                alike[replace(territory, id="", polygons=(), color="")].append(territory)
        for group in alike.values():
            if len({self._territories[territory.id] for territory in group}) > 1:
                self._merge(group)

    def _merge(self, group: list[Territory]) -> None:
        import shapely

        from starnav.model.geometry import polygons_of, shape

        areas = [shape(territory.polygons) for territory in group]
        tree = shapely.STRtree(areas)
        for piece in shapely.get_parts(shapely.union_all(areas)):
            members = [group[index] for index in sorted(tree.query(piece, "covers"))]
            spans = len({self._territories[member.id] for member in members}) > 1
            if spans and shapely.union_all([shape(m.polygons) for m in members]).equals(piece):
                color = next((member.color for member in members if member.color), "")
                self._put(replace(members[0], polygons=polygons_of(piece), color=color))
                self.absorbed += [m.id for m in members[1:] if not self.added.pop(m.id, None)]
                self._hand_over(members[1:], members[0])

    def _hand_over(self, absorbed: list[Territory], heir: Territory) -> None:
        """What referred to the absorbed territories now refers to the one that they are part of."""
        new_ids = {territory.id: heir.id for territory in absorbed}
        for kind in TABLES:
            if refers(kind, Territory):
                for record in self._all(kind):
                    if not new_ids.keys().isdisjoint(targets(record, Reference)):
                        self._put(retargeted(self.changed.get(record.id, record), new_ids))

    def _put(self, record: Record) -> None:
        (self.added if record.id in self.added else self.changed)[record.id] = record


def _substance(record: Record) -> object:
    """What else two records must share to be one. Two entries that say different things are both kept."""
    if isinstance(record, Entry):
        return record.category, record.notes, record.gm_notes, record.facts, record.picture
    return record.polygons if isinstance(record, Region) else None

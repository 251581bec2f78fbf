"""A whole campaign at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, get_args

from msgspec import structs

from starnav.errors import StarnavError
from starnav.model import links, references
from starnav.model.base import Record
from starnav.model.battle import Battle
from starnav.model.change import Change, Delta
from starnav.model.chart import Backdrop, Hazard, Label, Lane, Sector, Star, Territory
from starnav.model.encounters import EncounterTable
from starnav.model.entries import Entry, check_nesting
from starnav.model.events import CalendarEvent
from starnav.model.plan import SavedRoute
from starnav.model.settings import Settings
from starnav.model.ship import Ship
from starnav.model.table import Table
from starnav.model.voyage import LogEntry, Voyage
from starnav.progress import paced


def _claim(record: Record | None) -> object:
    """All of a record that the stars' factions depend on."""
    if isinstance(record, Territory) and record.name and not record.secret:
        return record.name, record.polygons
    return None


@dataclass(frozen=True, repr=False)
class Campaign:
    """Immutable, so a background job can keep reading it while the GM edits."""

    settings: Settings = field(default_factory=Settings)
    stars: Table[Star] = field(default_factory=Table)
    lanes: Table[Lane] = field(default_factory=Table)
    hazards: Table[Hazard] = field(default_factory=Table)
    territories: Table[Territory] = field(default_factory=Table)
    labels: Table[Label] = field(default_factory=Table)
    backdrops: Table[Backdrop] = field(default_factory=Table)
    sectors: Table[Sector] = field(default_factory=Table)
    ships: Table[Ship] = field(default_factory=Table)
    routes: Table[SavedRoute] = field(default_factory=Table)
    voyages: Table[Voyage] = field(default_factory=Table)
    log: Table[LogEntry] = field(default_factory=Table)
    battles: Table[Battle] = field(default_factory=Table)
    events: Table[CalendarEvent] = field(default_factory=Table)
    entries: Table[Entry] = field(default_factory=Table)
    encounters: Table[EncounterTable] = field(default_factory=Table)

    @classmethod
    def of(cls, records: Iterable[Record]) -> Self:
        tables: dict[type, Table[Any]] = defaultdict(Table)
        for record in paced(records):
            tables[type(record)][record.id] = record
        settings = next(iter(tables.pop(Settings, {}).values()), Settings())
        return cls(settings, **{TABLES[kind]: table for kind, table in tables.items()})

    def __repr__(self) -> str:
        return f"<Campaign {self.settings.name!r}, {len(self.stars)} stars>"

    @property
    def is_hex(self) -> bool:
        return self.settings.grid == "hex"

    @property
    def ship(self) -> Ship:
        """The active ship; the default one in a campaign that has none."""
        active = self.ships.get(self.settings.active_ship or "")
        return active or min(self.ships.values(), key=lambda ship: ship.id, default=Ship())

    def voyage_of(self, ship: Ship) -> Voyage | None:
        return next((voyage for voyage in self.voyages.values() if voyage.ship == ship.id), None)

    def records(self) -> Iterator[Record]:
        yield self.settings
        for name in TABLES.values():
            yield from getattr(self, name).values()

    def tables(self) -> references.Tables:
        """Every record by kind, with the settings as a table of one."""
        tables = {kind: getattr(self, name) for kind, name in TABLES.items()}
        return {Settings: Table({self.settings.id: self.settings}), **tables}

    def get(self, key: str) -> Record | None:
        if key == self.settings.id:
            return self.settings
        for name in TABLES.values():
            if record := getattr(self, name).get(key):
                return record
        return None

    def parents(self, record: Record) -> list[Any]:
        """The records that one hangs on."""
        return list(filter(None, map(self.get, references.targets(record))))

    def edit(
        self, label: str, put: Iterable[Record] = (), delete: Iterable[str] = (), *, factions: bool = True
    ) -> Change:
        """The change that adds or replaces `put`, and removes `delete` with all that hangs on it.

        Links in notes follow whatever it renames. Stars take their factions from the territories that it
        puts round them, unless `factions` is false.
        """
        edits: dict[str, Record | None] = {record.id: record for record in paced(put)}
        edits |= self.kept_links(edits)
        if keys := list(delete):
            # What is put may have been moved off a deleted record, or onto one.
            edited = self.applied(self._change(label, edits)) if edits else self
            edits |= edited._removal(keys)
        change = self._change(label, edits)
        if factions and (stars := self._changing_hands(change)):
            return self._change(label, edits | stars)
        return change

    def _changing_hands(self, change: Change) -> dict[str, Star]:
        """The further edits that keep each star's faction in step with the territories."""
        typed, moved, redrawn = dict[str, Star](), list[str](), list[str]()
        for key, old, new in paced(change.deltas):
            if isinstance(new, Star):
                if isinstance(old, Star) and old.faction != new.faction:
                    if old.faction_given and new.faction_given:
                        typed[key] = structs.replace(new, faction_given=False)
                elif not isinstance(old, Star) or (old.x, old.y) != (new.x, new.y):
                    moved += [key] if self.territories or new.faction_given else []
            elif _claim(old) != _claim(new):
                redrawn.append(key)
        if not (moved or redrawn):
            return typed
        from starnav.model.factions import reassigned  # it loads numpy and shapely

        after = self.applied(change)
        stars = reassigned((self.stars, self.territories), (after.stars, after.territories), moved, redrawn)
        return typed | {star.id: star for star in stars}

    def kept_links(self, edits: Mapping[str, Record | None]) -> dict[str, Record]:
        """The further edits that keep each link in the notes leading where it leads now."""
        tables = self.tables()
        if not (names := links.names_disturbed(tables, edits)):
            return {}
        edited = self.applied(self._change("", edits))
        return {record.id: record for record in links.relinked(tables, edited.tables(), names)}

    def _removal(self, keys: Iterable[str]) -> dict[str, Record | None]:
        tables = self.tables()
        records = list(filter(None, map(self.get, paced(keys))))
        records += references.dependents(tables, records)
        gone = dict.fromkeys(record.id for record in records)
        pointing = references.referrers(tables, records, references.PointsTo)
        return {record.id: references.unlinked(record, gone) for record in pointing} | gone

    def _change(self, label: str, edits: Mapping[str, Record | None]) -> Change:
        deltas = (Delta(key, self.get(key), after) for key, after in paced(edits.items()))
        return Change(label, tuple(delta for delta in deltas if delta.before != delta.after))

    def becoming(self, other: "Campaign", label: str) -> Change:
        """The change that turns this campaign into another."""
        ours, theirs = ({record.id: record for record in c.records()} for c in (self, other))
        deltas = (Delta(key, ours.get(key), theirs.get(key)) for key in paced(ours | theirs))
        return Change(label, tuple(delta for delta in deltas if delta.before != delta.after))

    def applied(self, change: Change) -> "Campaign":
        edits: dict[type, dict[str, Record | None]] = defaultdict(dict)
        for key, before, after in paced(change.deltas):
            # A delta may change a record's kind, as when a territory becomes a hazard.
            if before:
                edits[type(before)][key] = None
            if after:
                edits[type(after)][key] = after
        fields: dict[str, Any] = {}
        for kind, records in edits.items():
            if kind is Settings:
                fields["settings"] = records.get(self.settings.id) or Settings()
            else:
                fields[TABLES[kind]] = getattr(self, TABLES[kind]).updated(records)
        return replace(self, **fields)

    def check_references(self, among: "Campaign | None" = None) -> None:
        """Refuse a record that hangs on one that is not here. With `among`, check only its records."""
        tables = self.tables()
        for kind, table in (among or self).tables().items():
            for record, key, wanted in references.dangling(tables, kind, table.values()):
                what = f"{kind.__name__} {record.id!r}"
                raise StarnavError(f"{what} leads to {key!r}, which is not a {wanted} on this map.")
        check_nesting(self.entries, (among or self).entries.values())


# Each kind of record, and the attribute that holds it.
TABLES: Mapping[type[Record], str] = {
    get_args(hint)[0]: name for name, hint in Campaign.__annotations__.items() if get_args(hint)
}

"""A whole campaign at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from starnav.errors import StarnavError
from starnav.model.base import Record
from starnav.model.battle import Battle
from starnav.model.change import Change, Delta
from starnav.model.chart import Backdrop, Hazard, Label, Lane, Sector, Star, Territory
from starnav.model.plan import SavedRoute
from starnav.model.settings import Settings
from starnav.model.ship import Ship
from starnav.model.table import Table
from starnav.model.voyage import LogEntry, Voyage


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

    @staticmethod
    def of(records: Iterable[Record]) -> "Campaign":
        tables: dict[type, Table[Any]] = defaultdict(Table)
        for record in records:
            tables[type(record)][record.id] = record
        settings = next(iter(tables.pop(Settings, {}).values()), Settings())
        return Campaign(settings, **{TABLES[kind]: table for kind, table in tables.items()})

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

    def get(self, key: str) -> Record | None:
        if key == self.settings.id:
            return self.settings
        for name in TABLES.values():
            if record := getattr(self, name).get(key):
                return record
        return None

    def edit(self, label: str, put: Iterable[Record] = (), delete: Iterable[str] = ()) -> Change:
        """The change that adds or replaces `put` and removes `delete`. A deleted star takes its lanes."""
        edits: dict[str, Record | None] = {record.id: record for record in put}
        gone = dict.fromkeys(delete)
        if any(key in self.stars for key in gone):
            gone |= {lane.id: None for lane in self.lanes.values() if lane.a in gone or lane.b in gone}
        deltas = (Delta(key, self.get(key), after) for key, after in (edits | gone).items())
        return Change(label, tuple(delta for delta in deltas if delta.before != delta.after))

    def becoming(self, other: "Campaign", label: str) -> Change:
        """The change that turns this campaign into another."""
        ours, theirs = ({record.id: record for record in c.records()} for c in (self, other))
        deltas = (Delta(key, ours.get(key), theirs.get(key)) for key in ours | theirs)
        return Change(label, tuple(delta for delta in deltas if delta.before != delta.after))

    def applied(self, change: Change) -> "Campaign":
        edits: dict[type, dict[str, Record | None]] = defaultdict(dict)
        for key, before, after in change.deltas:
            # An delta may change a record's kind, as when a territory becomes a hazard.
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

    def check_lanes(self, lanes: Iterable[Lane]) -> None:
        for lane in lanes:
            for end in (lane.a, lane.b):
                if end not in self.stars:
                    raise StarnavError(f"Lane {lane.id!r} leads to {end!r}, which is not a star on this map.")


# Each kind of record, and the attribute that holds it.
TABLES: Mapping[type[Record], str] = {
    get_args(hint)[0]: name for name, hint in Campaign.__annotations__.items() if get_args(hint)
}

"""Where a table applies, and so which tables a leg calls for."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from propcache.api import cached_property

from starnav.model import Campaign, Feature, Lane, Region, Star
from starnav.model.encounters import EncounterTable, Scope
from starnav.model.folding import folded
from starnav.model.places import title
from starnav.model.table import Derived, Table
from starnav.model.voyage import LogEntry
from starnav.routing.legs.geometry import areas_of
from starnav.routing.legs.marks import positions
from starnav.rules import book_of
from starnav.voyage.discoveries import Run, runs_of


def _words_of(stars: Table[Star]) -> tuple[set[str], set[str]]:
    lists = {star.tags for star in stars.values()} | {star.gm_tags for star in stars.values()}
    return {star.faction for star in stars.values()}, {tag for tags in lists for tag in tags}


_words = Derived(_words_of)


def in_order(campaign: Campaign) -> list[EncounterTable]:
    """Those for a leg come before those for an arrival."""
    return sorted(campaign.encounters.values(), key=lambda t: (t.when != "leg", folded(t.title), t.id))


def candidates(campaign: Campaign, scope: Scope) -> list[Feature]:
    """The lanes, or else the regions."""
    if scope == "lane":
        return list(campaign.lanes.values())
    return [*campaign.hazards.values(), *campaign.territories.values()]


def subject(campaign: Campaign, table: EncounterTable) -> Feature | None:
    """The region or the lane that a table is for, if that is on the map."""
    feature = campaign.get(table.of or "")
    wanted = {"region": Region, "lane": Lane}.get(table.scope)
    return feature if wanted and isinstance(feature, Feature) and isinstance(feature, wanted) else None


def words_in_use(campaign: Campaign, scope: Scope) -> set[str]:
    """The factions or the tags on the map."""
    factions, tags = _words(campaign.stars)
    return tags if scope == "tag" else factions.union(each.name for each in campaign.territories.values())


def applies_nowhere(campaign: Campaign, table: EncounterTable) -> bool:
    """Whether no voyage can call for it."""
    if table.scope in ("faction", "tag"):
        return not table.word.strip()
    return table.scope != "everywhere" and not subject(campaign, table)


def scope_text(campaign: Campaign, table: EncounterTable) -> str:
    """ "On a leg through The Maw"."""
    if applies_nowhere(campaign, table):
        return "Only by hand"
    feature = subject(campaign, table)
    name = title(campaign, feature) if feature else table.word
    leg = book_of(campaign.settings).words.leg
    on_leg, on_arrival = {
        "region": (f"On a {leg} through {name}", f"On arrival in {name}"),
        "lane": (f"On a {leg} along {name}", f"On arrival by {name}"),
        "faction": (f"On a {leg} in the space of {name}", f"On arrival in the space of {name}"),
        "tag": (f"On a {leg} to or from a star tagged “{name}”", f"On arrival at a star tagged “{name}”"),
        "everywhere": (f"On every {leg}", "On every arrival"),
    }[table.scope]
    return on_leg if table.when == "leg" else on_arrival


class _Surroundings:
    """Of a leg, or of its end."""

    def __init__(self, chart: Campaign, entry: LogEntry, runs: Sequence[Run]) -> None:
        self._chart, self._entry, self._runs = chart, entry, runs
        ends = (chart.stars.get(place.star or "") for run in runs for place in run)
        self._stars: list[Star] = list(filter(None, ends))

    @cached_property
    def _regions(self) -> dict[str, Region]:
        chart = self._chart
        a, b = (positions(chart, places) for places in zip(*self._runs, strict=True))
        both = areas_of(chart.hazards), areas_of(chart.territories)
        met = (areas.regions[number] for areas in both for number in areas.crossings(a, b)[1].tolist())
        return {region.id: region for region in met}

    def _took(self, lane: Lane | None) -> bool:
        entry = self._entry
        if not (lane and entry.charted and entry.start and entry.goal) or entry.gate != (
            lane.hours is not None
        ):
            return False
        ends = entry.start.star, entry.goal.star
        return ends == (lane.a, lane.b) or (not lane.one_way and ends == (lane.b, lane.a))

    def _words(self, table: EncounterTable) -> Iterable[str]:
        if table.scope == "tag":
            return (tag for star in self._stars for tag in (*star.tags, *star.gm_tags))
        territories = (region.name for key, region in self._regions.items() if key in self._chart.territories)
        return (*(star.faction for star in self._stars), *territories)

    def call_for(self, table: EncounterTable) -> bool:
        match table.scope:
            case "region":
                return bool(table.of) and table.of in self._regions
            case "lane":
                return self._took(self._chart.lanes.get(table.of or ""))
            case "faction" | "tag":
                word = folded(table.word)
                return bool(word) and word in map(folded, self._words(table))
        return table.scope == "everywhere"


def due_on(chart: Campaign, entry: LogEntry) -> list[EncounterTable]:
    """The tables for a leg that is over. `chart` is the true map on the day when it began."""
    runs = runs_of(entry)
    if not runs or entry.fate == "lost":
        return []
    around = {"leg": _Surroundings(chart, entry, runs)}
    if entry.end and entry.end.star:
        off_course = entry.end != entry.goal  # so it did not come by its lane
        arrival = replace(entry, charted=False) if off_course else entry
        around["arrival"] = _Surroundings(chart, arrival, [(entry.end, entry.end)])
    return [table for table in in_order(chart) if table.when in around and around[table.when].call_for(table)]

"""A table's throws in the log: those that wait, those that are thrown, and telling one to the crew."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Ship, links
from starnav.model.encounters import EncounterTable
from starnav.model.table import Derived
from starnav.model.voyage import Encounter, How, LogEntry
from starnav.voyage.encounters.reading import Throwable, fault_in, read

BY_HAND = "Encounter"  # the name of the log entry of a table that is thrown by hand


class TableThrow(NamedTuple):
    """A table that a leg has called for. It is no `Ask`, since even its name is the GM's secret."""

    table: EncounterTable
    throwable: Throwable
    entry: LogEntry
    position: int  # among the entry's encounters


def _patch(old: frozenset[str], edits: Mapping[str, LogEntry | None]) -> frozenset[str]:
    waiting = (key for key, entry in edits.items() if entry and any(each.waits for each in entry.encounters))
    return old.difference(edits).union(waiting)


_waiting: Derived[LogEntry, frozenset[str]] = Derived(lambda log: _patch(frozenset(), log), _patch)


def called_for(table: EncounterTable) -> Encounter:
    """A table with a fault holds up no voyage, and the log says why it was not thrown."""
    return Encounter(table=table.id, name=table.title, fault=fault_in(table.lines))


def next_throw(campaign: Campaign, ship: Ship) -> TableThrow | None:
    """The earliest that waits. It passes over a table that has been deleted or spoilt since."""
    if not campaign.encounters:
        return None
    waiting = (campaign.log[key] for key in _waiting(campaign.log))
    for entry in sorted((each for each in waiting if each.ship == ship.id), key=lambda each: each.number):
        for position, encounter in enumerate(entry.encounters):
            table = campaign.encounters.get(encounter.table)
            if encounter.waits and table and not fault_in(table.lines):
                return TableThrow(table, read(table.lines), entry, position)
    return None


def _respelt(campaign: Campaign, text: str, source: str, *, pinned: bool) -> str:
    """With each link by today's name. `pinned` adds its id, so that it needs no rewriting on a rename."""
    tables = campaign.tables()

    def link(found: re.Match[str]) -> str:
        if not (feature := links.resolve(tables, found["target"], source)):
            return found[0]
        pin = f"{links.writable(feature.name)}#{feature.id}"
        target = pin if pinned else links.target_for(tables, feature, source)
        return f"[[{target}{found[0][2 + len(found['target']) :]}"

    return links.LINK.sub(link, text)


def thrown(campaign: Campaign, table: EncounterTable, total: int, how: How) -> Encounter:
    try:
        throwable = read(table.lines)
        text = _respelt(campaign, throwable.result(total), table.id, pinned=True)
    except StarnavError as error:
        raise StarnavError(f"{table.title}: {error}") from error
    return Encounter(
        table=table.id, name=table.title, dice=throwable.dice_name, value=total, how=how, text=text
    )


def with_encounter(entry: LogEntry, position: int, encounter: Encounter | None) -> LogEntry:
    """With None, the one at that position is taken out."""
    before, after = entry.encounters[:position], entry.encounters[position + 1 :]
    return replace(entry, encounters=(*before, *filter(None, [encounter]), *after))


def is_by_hand(entry: LogEntry) -> bool:
    return entry.kind == "event" and bool(entry.encounters)


def throw_text(encounter: Encounter) -> str:
    """ "Pirates (2d6): 7". The result itself is `encounter.text`, which is Markdown."""
    if encounter.fault:
        return f"{encounter.name} was not thrown. {encounter.fault}"
    if encounter.waits:
        return f"{encounter.name}: not thrown yet"
    how = "" if encounter.how == "rolled" else f" [{encounter.how}]"
    return f"{encounter.name} ({encounter.dice}): {encounter.value}{how}"


def telling(campaign: Campaign, entry_id: str, position: int) -> Change:
    """The change that adds a result to the notes that the crew reads, without its table or dice."""
    entry = campaign.log[entry_id]
    encounter = entry.encounters[position]
    if not encounter.text or encounter.told:
        raise StarnavError("That table has no result left to tell.")
    text = _respelt(campaign, encounter.text, entry.id, pinned=False)
    entry = with_encounter(entry, position, replace(encounter, told=True))
    entry = replace(entry, notes="\n\n".join(filter(None, [entry.notes.rstrip(), text])))
    if is_by_hand(entry):
        entry = replace(entry, secret=campaign.ships.get(entry.ship, Ship()).secret)
    return campaign.edit("Tell the crew of an encounter", [entry])

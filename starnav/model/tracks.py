"""Each ship's way through space and time, as its log tells it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from starnav.model.campaign import Campaign
from starnav.model.chart import Place
from starnav.model.table import Derived, Table
from starnav.model.voyage import LogEntry, Voyage


class Stretch(NamedTuple):
    """A straight run or a stay, between two calendar hours."""

    began: float
    ended: float
    start: Place | None
    towards: Place | None
    end: Place | None  # not `towards`, where the ship was diverted
    entry: LogEntry


def _by_ship(log: Table[LogEntry]) -> dict[str, list[LogEntry]]:
    found: dict[str, list[LogEntry]] = {}
    for entry in sorted(log.values(), key=attrgetter("number", "id")):
        found.setdefault(entry.ship, []).append(entry)
    return found


_logs = Derived(_by_ship)
_tracks: Derived[LogEntry, dict[str, list[Stretch]]] = Derived(lambda log: {})  # filled on demand


def log_of(campaign: Campaign, ship: str) -> Sequence[LogEntry]:
    """One ship's entries, oldest first."""
    return _logs(campaign.log).get(ship, ())


def log_of_voyage(campaign: Campaign, voyage: Voyage) -> list[LogEntry]:
    return [entry for entry in log_of(campaign, voyage.ship) if entry.voyage == voyage.id]


def logged_ships(campaign: Campaign) -> Collection[str]:
    """The ids of the ships that have a log, even deleted ones."""
    return _logs(campaign.log).keys()


def span(entry: LogEntry) -> tuple[float, float]:
    """When an entry begins and ends on the calendar, which keeps to the crew's reckoning."""
    if entry.reckoned is None:
        return entry.began, entry.ended
    return entry.reckoned, entry.reckoned + entry.ship_hours


def _pauses(log: Sequence[LogEntry], index: int) -> list[LogEntry]:
    """What was logged at a leg's interruption, before the ship went on with that leg."""
    leg = log[index]
    if not leg.spot or leg.end == leg.spot:
        return []
    later = (log[n] for n in range(index + 1, len(log)))
    return list(takewhile(lambda entry: entry.kind != "leg" and entry.end == leg.spot, later))


def _stretches(log: Sequence[LogEntry]) -> Iterator[Stretch]:
    index = 0
    while index < len(log):
        entry, pauses = log[index], _pauses(log, index)
        began, ended = span(entry)
        start = entry.start or entry.end
        towards = entry.end if entry.end == entry.goal else entry.spot or entry.end
        if pauses:
            stays = [Stretch(*span(pause), pause.end, pause.end, pause.end, pause) for pause in pauses]
            yield Stretch(began, stays[0].began, start, entry.spot, entry.spot, entry)
            yield from stays
            ended += sum(stay.ended - stay.began for stay in stays)
            began, start = stays[-1].ended, entry.spot
        yield Stretch(began, ended, start, towards, entry.end, entry)
        index += 1 + len(pauses)


def track(campaign: Campaign, ship: str) -> Sequence[Stretch]:
    """In the order flown. Its dates run backwards where a wormhole led into the past."""
    tracks = _tracks(campaign.log)
    if ship not in tracks:
        tracks[ship] = list(_stretches(log_of(campaign, ship)))
    return tracks[ship]


def still_to_come(campaign: Campaign, ship: str, hour: float) -> list[LogEntry]:
    """The ship's latest entries, as far back as they are not over by that hour."""
    ahead = takewhile(lambda stretch: stretch.ended > hour, reversed(track(campaign, ship)))
    return list({stretch.entry.id: stretch.entry for stretch in ahead}.values())

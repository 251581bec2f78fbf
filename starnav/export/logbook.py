"""The voyage log as a handout."""

from collections.abc import Sequence

from starnav.export.figure import Figure
from starnav.export.gate import Copy
from starnav.export.handout import (
    Block,
    Cell,
    Column,
    Fact,
    Facts,
    Grid,
    Handout,
    Heading,
    Note,
    Text,
    cell,
    joined,
)
from starnav.model.calendar import date_text
from starnav.model.tracks import log_of, logged_ships
from starnav.model.voyage import LogEntry
from starnav.model.words import counted, distance, duration
from starnav.pages.encounters import encounter_line
from starnav.pages.notes import as_text
from starnav.progress import paced
from starnav.render import Layers
from starnav.render.viewport import bounds_of
from starnav.rules import book_of
from starnav.voyage import log, purse


def _totals(copy: Copy, entries: Sequence[LogEntry]) -> Facts:
    settings = copy.campaign.settings
    legs = [entry for entry in entries if entry.kind == "leg"]
    book, planned = book_of(settings), sum(leg.planned_hours for leg in legs)
    return Facts(
        [
            Fact("Opened", date_text(settings, entries[0].began), counted(len(entries), "entry", "entries")),
            Fact("Up to", date_text(settings, entries[-1].ended), log.mishaps_text(book, legs)),
            Fact(
                "Distance",
                distance(sum(leg.distance for leg in legs), settings),
                counted(len(legs), book.words.leg),
            ),
            Fact(
                "Under way", duration(sum(leg.outside_hours for leg in legs)), f"planned {duration(planned)}"
            ),
        ]
    )


def _account(copy: Copy, entries: Sequence[LogEntry]) -> list[Block]:
    book = book_of(copy.campaign.settings)
    if not (balance := purse.balance_text(book, entries)):
        return []
    return [Note("Account", cell(Text(balance, "strong"), joined(*purse.account_lines(book, entries))))]


def _totals_by_ship(copy: Copy) -> list[Block]:
    """Ships fly side by side, so their days do not add up."""
    logs = [log_of(copy.campaign, ship) for ship in logged_ships(copy.campaign)]
    blocks: list[Block] = []
    for entries in logs:
        if len(logs) > 1:
            blocks.append(Heading(entries[-1].ship_name or "Unnamed ship"))
        blocks.append(_totals(copy, entries))
        blocks += _account(copy, entries)
    return blocks


def _row(copy: Copy, entry: LogEntry, *, fleet: bool) -> list[Cell]:
    told = log.told(copy.campaign, entry)
    notes, gm_notes = (as_text(copy.campaign, text, entry.id) for text in (entry.notes, entry.gm_notes))
    return [
        cell(told.date, Text(entry.ship_name if fleet else "", "muted")),
        cell(
            Text(told.title, "strong"),
            Text(joined(*told.facts), "muted"),
            *told.story,
            *(Text(throw, "muted") for throw in told.throws if copy.request.throws),
            *(Text(encounter_line(copy.campaign, each), "secret") for each in entry.encounters),
            notes and f"Notes: {notes}",
            Text(gm_notes and f"GM’s notes: {gm_notes}", "secret"),
            Text("The crew’s copy leaves this entry out." if entry.secret else "", "secret"),
        ),
        cell(
            Text(told.result, "warning" if told.tone in ("warning", "danger") else "plain"),
            Text(told.time, "muted"),
        ),
    ]


def logbook(copy: Copy) -> Handout:
    campaign = copy.campaign
    entries = log.entries(campaign)
    ships = sorted({entry.ship_name for entry in entries} - {""})
    blocks: list[Block] = _totals_by_ship(copy) or [Note("", cell("Nothing is logged yet."))]
    if trail := log.trail(campaign):
        figure = Figure.of(copy, bounds_of((point for line in trail for point in line), 0.9))
        figure = figure.showing(trail=trail, layers=Layers(sectors=False, lanes=False, territories=False))
        blocks.append(figure.picture("A map of the way flown", 360))
    if entries:
        columns = [Column("Date", 126), Column("Entry", 430), Column("Result", 150)]
        rows = [_row(copy, entry, fleet=len(ships) > 1) for entry in paced(entries, 20)]
        blocks.append(Grid(columns, rows, leading=2, prose=True))
    name = campaign.settings.name
    title = ships[0] if len(ships) == 1 else name
    about = ", ".join(ships) if len(ships) > 1 else "Legs and events, in the order in which they were logged"
    about = joined(about, f"Rules: {book_of(campaign.settings).title}")
    return Handout("Voyage log", title, about, name, copy.request.gm, [blocks])

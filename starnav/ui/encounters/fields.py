"""The form of an encounter table."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QSizePolicy

from starnav.model import Campaign, EncounterTable
from starnav.model.encounters import Moment, Scope
from starnav.model.folding import folded
from starnav.model.places import title
from starnav.rules import book_of
from starnav.ui.widgets.fields import Entered, Field, Reader, text
from starnav.ui.widgets.inputs import Among, Choice
from starnav.ui.widgets.linking import Notes
from starnav.voyage.encounters import scopes

_SCOPES: dict[Scope, str] = {
    "nowhere": "Nowhere: only by hand",
    "region": "A region",
    "faction": "A faction",
    "lane": "A lane",
    "tag": "A tag",
    "everywhere": "Everywhere",
}
_EXAMPLE = "One result on each line:\n\n2-4 Pirates out of [[Aster]]\n5-9 Nothing\n10-12 A patrol"
_MOST_LISTED = 2000  # regions or lanes; past that, a new table takes the one that is selected
_ANY_HEIGHT = 100_000


def _lines_box() -> Notes:
    box = Notes(_EXAMPLE, lines=6)
    box.widget.setMaximumHeight(_ANY_HEIGHT)
    box.widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return box


def _put_scope(table: EncounterTable, entered: Entered) -> EncounterTable:
    return table if entered.value == table.scope else replace(table, scope=entered.value, of=None, word="")


def _features(
    campaign: Campaign, tables: Sequence[EncounterTable]
) -> tuple[dict[str | None, str], str | None]:
    """Those on offer, and the one chosen."""
    table = tables[0]
    listed = scopes.candidates(campaign, table.scope)
    is_short = len(listed) <= _MOST_LISTED
    chosen = scopes.subject(campaign, table)
    names = {
        each.id: title(campaign, each) + (" (secret)" if each.secret else "")
        for each in filter(None, [chosen, *(listed if is_short else ())])
    }
    prompt = f"Choose a {table.scope}" if is_short else "Select one on the map, then add a table"
    return {
        None: prompt,
        **dict(sorted(names.items(), key=lambda item: folded(item[1]))),
    }, chosen.id if chosen else None


def _words(campaign: Campaign, tables: Sequence[EncounterTable]) -> tuple[dict[str, str], str]:
    table = tables[0]
    words = sorted({table.word, *scopes.words_in_use(campaign, table.scope)} - {""}, key=folded)
    prompt = f"Choose a {table.scope}" if words else f"The map has no {table.scope}s yet"
    return {"": prompt, **{word: word for word in words}}, table.word


def _moments(campaign: Campaign, tables: Sequence[EncounterTable]) -> tuple[dict[Moment, str], Moment]:
    return {"leg": f"On a {book_of(campaign.settings).words.leg}", "arrival": "On arrival"}, tables[0].when


def _is_for(*wanted: Scope) -> Reader:
    return lambda campaign, tables: tables[0].scope in wanted


FIELDS = [
    text("name", "Name", EncounterTable, "Encounters", noun="table’s name"),
    Field("scope", "For", EncounterTable, partial(Choice, _SCOPES), put=_put_scope, noun="table’s place"),
    Field(
        "of",
        "",
        EncounterTable,
        Among,
        _features,
        when=_is_for("region", "lane"),
        noun="table’s place",
        beside=True,
    ),
    Field(
        "word",
        "",
        EncounterTable,
        Among,
        _words,
        when=_is_for("faction", "tag"),
        noun="table’s place",
        beside=True,
    ),
    Field(
        "when",
        "Thrown",
        EncounterTable,
        Among,
        _moments,
        when=lambda campaign, tables: tables[0].scope != "nowhere",
        noun="table’s moment",
    ),
    Field("lines", "", EncounterTable, _lines_box, live=True, noun="table’s results"),
]

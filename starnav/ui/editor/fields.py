"""What the inspector shows of each kind of feature, and how an edit changes it."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import (
    Backdrop,
    Campaign,
    Entry,
    Feature,
    Hazard,
    Label,
    Lane,
    Star,
    Territory,
    hexes,
)
from starnav.model.base import MAX_COORDINATE
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES
from starnav.model.editing import features, regions
from starnav.model.folding import folded
from starnav.model.lookup import hexes_named
from starnav.model.places import address, title
from starnav.progress import paced
from starnav.rules import Book, hazard_penalty
from starnav.ui.editor.book_fields import fuel_fields, hazard_fields, lookout_fields
from starnav.ui.editor.entry_fields import ENTRY_FIELDS
from starnav.ui.editor.exploration_fields import EXPLORATION_FIELDS
from starnav.ui.editor.lane_fields import lane_fields
from starnav.ui.editor.sector_fields import SECTOR_FIELDS
from starnav.ui.widgets.dates import date
from starnav.ui.widgets.fields import (
    Entered,
    Field,
    action,
    each,
    measure,
    notes,
    only_one,
    remark,
    section,
    text,
    tick,
)
from starnav.ui.widgets.inputs import Box, Choice, Color, Line

# By its noun, each button that stands in for some fields until they are wanted.
UNFOLDS = {"dates": ("begins", "ends"), "passage": ("one_way", "hours", "toll", "modifier")}


def _position(kind: type[Feature], axes: str = "xy", **more: Any) -> list[Field]:
    return [measure(axis, axis, kind, **more) for axis in axes]


def _tags(name: str, title_: str, prompt: str) -> Field:
    """Of several stars it shows the tags that all have, and leaves the others alone."""

    def parse(text: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))

    def show(campaign: Campaign, stars: Sequence[Star]) -> str:
        lists = set(map(attrgetter(name), paced(stars)))
        return ", ".join(tag for tag in getattr(stars[0], name) if all(tag in tags for tags in lists))

    def put(star: Star, entered: Entered) -> Star:
        now, was = parse(entered.value), parse(entered.was)
        kept = [tag for tag in getattr(star, name) if tag in now or tag not in was]
        added = [tag for tag in now if tag not in was]
        return replace(star, **{name: tuple(dict.fromkeys(kept + added))})

    return Field(name, title_, Star, partial(Line, prompt), show, put, live=True)


def _fact_line(fact: tuple[str, str]) -> str:
    return " ".join(f"{fact[0]}: {fact[1]}".splitlines())


def _put_facts(record: Star | Entry, entered: Entered) -> Star | Entry:
    # A line that was not touched keeps its exact heading and value.
    known = {_fact_line(fact): fact for fact in record.facts}
    facts = []
    for line in entered.value.splitlines():
        if line.strip():
            heading, _, value = line.partition(":")
            facts.append(known.get(line, (heading.strip(), value.strip())))
    return replace(record, facts=tuple(facts))


def _facts(kind: type[Star | Entry], example: str) -> Field:
    return Field(
        "facts",
        "Facts",
        kind,
        partial(Box, f"One a line, as in\n{example}", 2, grows=True),
        each(lambda record: "\n".join(map(_fact_line, record.facts))),
        _put_facts,
        only_one,
        tip="Players can read these",
    )


def _put_hex(star: Star, entered: Entered) -> Star:
    spots = [hexes.centre(*cell) for cell in hexes_named(entered.shown, folded(entered.value))]
    if not spots:
        raise StarnavError(f"“{entered.value}” is not a hex. Give its column and row, as in 0407.")
    # A bare number is in several sectors. The star's own is meant.
    here = address(entered.shown, star).rpartition(" ")[0]
    wanted = {folded(entered.value), folded(f"{here} {entered.value.strip()}")}
    moved = [replace(star, x=x, y=y) for x, y in sorted(spots)]
    return next((there for there in moved if folded(address(entered.shown, there)) in wanted), moved[0])


def _put_preset(hazard: Hazard, entered: Entered) -> Hazard:
    """The penalty follows the kind, unless the GM has set one of their own."""
    old, new = (
        hazard_penalty(entered.campaign.settings, preset) for preset in (hazard.preset, entered.value)
    )
    return replace(hazard, preset=entered.value, penalty=new if hazard.penalty == old else hazard.penalty)


def _dates(kind: type[Hazard | Lane]) -> list[Field]:
    """The inspector shows either the button or the two boxes."""

    def put(name: str, feature: Hazard | Lane, hours: float | None, campaign: Campaign) -> Hazard | Lane:
        feature = replace(feature, **{name: hours})
        if feature.begins is not None and feature.ends is not None and feature.ends <= feature.begins:
            raise StarnavError(f"{title(campaign, feature)} would end before it begins.")
        return feature

    return [
        action("begins", "Begin or end on a date…", kind, put=lambda feature, entered: feature, noun="dates"),
        date("begins", "Begins", kind, none="Always there", put=partial(put, "begins"), noun="beginning"),
        date("ends", "Ends", kind, none="Never", end_of_day=True, put=partial(put, "ends"), noun="end date"),
    ]


def _picture_size(name: str) -> Field:
    def put(picture: Backdrop, value: float, campaign: Campaign) -> Backdrop:
        return features.scaled(picture, (picture.x, picture.y), value / getattr(picture, name))

    return measure(name, name.capitalize(), Backdrop, low=0.01, high=MAX_COORDINATE, put=put)


def _percent(share: float) -> str:
    return f"{share:.0%}"


_OPACITIES = {tenths / 10: _percent(tenths / 10) for tenths in range(1, 11)}


def fields_for(book: Book) -> list[Field]:
    """A section is named after its kind of feature."""
    return [
        text("name", "Name", Feature, when=lambda _, selected: len(set(map(type, selected))) == 1),
        tick("secret", "Secret: hidden from players", Feature, noun="secrecy"),
        *section(
            "Star",
            *EXPLORATION_FIELDS,
            Field("body", "Kind", Star, partial(Choice, BODY_NAMES)),
            Field(
                "x",
                "Hex",
                Star,
                Line,
                lambda campaign, stars: address(campaign, stars[0]),
                _put_hex,
                lambda campaign, stars: campaign.is_hex and len(stars) == 1,
            ),
            *_position(Star, "xyz", when=lambda campaign, stars: not campaign.is_hex),
            Field("zone", "Zone", Star, partial(Choice, {"": "None", "amber": "Amber", "red": "Red"})),
            text("faction", "Faction", Star),
            *fuel_fields(book),
            _tags("tags", "Tags", "With commas between"),
            _tags("gm_tags", "GM's tags", "Players never see these"),
            *lookout_fields(book),
        ),
        *section(
            "Hazard",
            Field("preset", "Kind", Hazard, partial(Choice, HAZARD_NAMES), put=_put_preset),
            *hazard_fields(book),
            *_dates(Hazard),
        ),
        *section(
            "Territory",
            Field("color", "Colour", Territory, Color),
            action(
                "name",
                "Turn into a hazard",
                Territory,
                noun="kind",
                put=lambda territory, entered: regions.as_hazard(territory),
            ),
        ),
        *section(
            "Label",
            measure("size", "Height", Label, low=0.001, high=MAX_COORDINATE, step=0.1),
            *_position(Label),
            Field("color", "Colour", Label, Color),
        ),
        *section("Sector", *SECTOR_FIELDS),
        *section(
            "Backdrop",
            *_position(Backdrop),
            _picture_size("width"),
            _picture_size("height"),
            Field("opacity", "Opacity", Backdrop, partial(Choice, _OPACITIES, _percent)),
        ),
        *section(
            "Lane",
            *lane_fields(book),
            *_dates(Lane),
        ),
        *section("Entry", *ENTRY_FIELDS, _facts(Entry, "Population: 4 million")),
        *notes(Feature, 3, roomy=True),
        _facts(Star, "UWP: A788899-C"),
        remark(
            "facts",
            Star,
            lambda campaign, stars: "Players can read these facts.",
            when=only_one,
            noun="who reads facts",
        ),
    ]

"""What a tooltip says about a feature."""

import textwrap

from starnav.model import Campaign, Feature, Hazard, Lane, Star, Territory, words
from starnav.model.calendar import moment_text
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES
from starnav.model.entries import entries_of
from starnav.model.places import address, distance, title
from starnav.model.timeline import in_force
from starnav.model.words import duration, signed
from starnav.pages.notes import as_text
from starnav.render.tags import EFFECT_NAMES, hazard_name
from starnav.render.ways import beacon_ways, watched_ways
from starnav.rules import book_of

_NOTE_LINES = 8


def _lane_facts(campaign: Campaign, lane: Lane) -> list[str]:
    from starnav.rules.traits import money

    book, a, b = book_of(campaign.settings), campaign.stars[lane.a], campaign.stars[lane.b]
    length, gate = words.distance(distance(campaign, a, b), campaign.settings), lane.hours is not None
    return [
        f"Charted {book.words.lane}, {length}"
        if lane.hours is None
        else f"Gate, {length} in {duration(lane.hours)}",
        f"One way, from {title(campaign, a)} to {title(campaign, b)}" if lane.one_way else "",
        f"Toll {money(book, lane.toll)}" if lane.toll else "",
        f"{signed(lane.modifier)} to navigation" if lane.modifier and not gate else "",
    ]


def _facts(campaign: Campaign, feature: Feature) -> list[str]:
    settings, book = campaign.settings, book_of(campaign.settings)
    if isinstance(feature, Star):
        watch = "Secret watch post" if feature.watch_secret else "Watch post"
        return [
            f"{BODY_NAMES[feature.body]} at {address(campaign, feature)}",
            f"{feature.zone.title()} zone" if feature.zone else "",
            feature.faction,
            dict(feature.facts).get("UWP", ""),
            ", ".join(feature.tags + feature.gm_tags),
            "Beacon" if feature.beacon and beacon_ways(settings) else "",
            f"{watch}, {feature.watch_ly:,.10g} ly" if feature.watch_ly and watched_ways(settings) else "",
        ]
    if isinstance(feature, Lane):
        return _lane_facts(campaign, feature)
    if isinstance(feature, Hazard):
        cost = "Impassable" if feature.impassable else f"{signed(feature.penalty)} to navigation"
        where = ", ".join(book.ways[space].name for space in book.hazard_ways(feature))
        kind = EFFECT_NAMES.get(feature.effect) or HAZARD_NAMES[feature.preset]
        return [
            kind * bool(feature.name),
            f"{cost} in {where}" * bool(where and (feature.penalty or feature.impassable)),
        ]
    return ["Territory"] * isinstance(feature, Territory)


def _dates(campaign: Campaign, feature: Hazard | Lane) -> str:
    settings = campaign.settings
    limits = (("from", feature.begins), ("until", feature.ends))
    dates = " ".join(f"{word} {moment_text(settings, hour)}" for word, hour in limits if hour is not None)
    if not dates:
        return ""
    return f"In force {dates}" if in_force(feature, settings.now) else f"Not in force today: only {dates}"


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(line[:1000], 60, max_lines=4, placeholder="…")


def _notes(campaign: Campaign, feature: Feature, notes: str, lead: str = "") -> str:
    """The first few lines, each still a line."""
    text = as_text(campaign, notes[:2000], feature.id)
    lines = [part for line in (text and lead + text).splitlines() for part in _wrapped(line)]
    return "\n".join(lines[:_NOTE_LINES]) + " …" * (len(lines) > _NOTE_LINES)


def _entries(campaign: Campaign, feature: Feature) -> str:
    found = entries_of(campaign.entries, feature.id)
    return " · ".join(title(campaign, entry) + " (secret)" * entry.secret for entry in found[:20])


def described(campaign: Campaign, feature: Feature) -> list[str]:
    """It holds the GM's fields only if the campaign does."""
    name = hazard_name(feature) if isinstance(feature, Hazard) else title(campaign, feature)
    lines = [name + " (secret)" * feature.secret, *_facts(campaign, feature)]
    lines += [
        _dates(campaign, feature) if isinstance(feature, Hazard | Lane) else "",
        _entries(campaign, feature),
    ]
    notes = [_notes(campaign, feature, feature.notes), _notes(campaign, feature, feature.gm_notes, "GM: ")]
    return list(filter(None, [*("\n".join(_wrapped(line)) for line in lines), *notes]))

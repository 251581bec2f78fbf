"""A page as plain lines for a terminal, and as data for a program."""

from collections.abc import Iterator
from typing import Any

from starnav.model import Campaign, Feature
from starnav.model.calendar import date_text
from starnav.model.places import title
from starnav.model.words import distance
from starnav.pages import notes
from starnav.pages.page import Page, Section, called


def _marked(feature: Feature, text: str) -> str:
    return f"{text} [secret]" if feature.secret else text


def _written(campaign: Campaign, feature: Feature) -> Iterator[str]:
    yield from notes.as_text(campaign, feature.notes, feature.id).splitlines()
    yield from (f"GM: {line}" for line in notes.as_text(campaign, feature.gm_notes, feature.id).splitlines())


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" if line else "" for line in lines)


def _section_lines(campaign: Campaign, section: Section) -> Iterator[str]:
    kind = "" if section.kind == section.title else f" ({section.kind})"
    yield _marked(section.feature, section.title + kind)
    yield from (f"  {heading}: {text}" for heading, text in section.facts + section.gm_facts)
    yield from _indented(_written(campaign, section.feature))
    for entry in section.entries:
        yield ""
        yield from _indented(_section_lines(campaign, entry))


def place_lines(campaign: Campaign, page: Page) -> Iterator[str]:
    """What is at the place itself: its facts, notes, entries and events."""
    yield from _section_lines(campaign, page.body)
    yield from ("", "Events here") if page.events else ()
    for event in page.events:
        yield _marked(event, f"  {date_text(campaign.settings, event.at)}: {event.name or 'An event'}")
        yield from _indented(_indented(_written(campaign, event)))


def page_lines(campaign: Campaign, page: Page) -> Iterator[str]:
    if page.within:
        yield " › ".join(title(campaign, each) for each in page.within) + " ›"
    yield from place_lines(campaign, page)
    neighbours = [
        _marked(star, f"{title(campaign, star)} ({distance(parsecs, campaign.settings)}{', lane' * by_lane})")
        for star, parsecs, by_lane in page.neighbours
    ]
    linked = [_marked(each, called(campaign, each)) for each in page.linked_from]
    for heading, names in (("Neighbours", neighbours), ("Linked from", linked)):
        yield from ("", f"{heading}: {', '.join(names)}") if names else ()


def _mention(campaign: Campaign, feature: Feature) -> dict[str, Any]:
    return {"id": feature.id, "name": title(campaign, feature)}


def _record(campaign: Campaign, feature: Feature, *, gm: bool) -> dict[str, Any]:
    record = _mention(campaign, feature) | {"notes": notes.unlinked(campaign, feature.notes, feature.id)}
    if gm:
        record |= {
            "gm_notes": notes.unlinked(campaign, feature.gm_notes, feature.id),
            "secret": feature.secret,
        }
    return record


def _section_json(campaign: Campaign, section: Section, *, gm: bool) -> dict[str, Any]:
    return _record(campaign, section.feature, gm=gm) | {
        "kind": section.kind,
        "facts": [list(fact) for fact in section.facts + section.gm_facts],
        "entries": [_section_json(campaign, entry, gm=gm) for entry in section.entries],
    }


def page_json(campaign: Campaign, page: Page, *, gm: bool) -> dict[str, Any]:
    """`gm` only adds the GM's keys. What is secret is left out by giving it the players' view."""
    return _section_json(campaign, page.body, gm=gm) | {
        "within": [_mention(campaign, each) for each in page.within],
        "events": [
            _record(campaign, event, gm=gm) | {"at": event.at, "date": date_text(campaign.settings, event.at)}
            for event in page.events
        ],
        "neighbours": [
            _mention(campaign, star) | {"distance": parsecs, "lane": by_lane}
            for star, parsecs, by_lane in page.neighbours
        ],
        "linked_from": [_mention(campaign, each) for each in page.linked_from],
    }

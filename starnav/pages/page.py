"""What a page says, before it is set in any format."""

from collections.abc import Sequence
from dataclasses import dataclass

from starnav.errors import StarnavError
from starnav.model import CalendarEvent, Campaign, Entry, Feature, Hazard, Star, Territory, links
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES
from starnav.model.entries import ancestors, category_text, entries_of, home_of
from starnav.model.folding import folded
from starnav.model.index import index_by
from starnav.model.lookup import find_star
from starnav.model.places import address, title
from starnav.model.uwp import described
from starnav.model.words import signed
from starnav.pages.neighbours import Neighbour, neighbours

Facts = list[tuple[str, str]]
PAGED = (Star, Territory, Hazard, Entry)  # the kinds that have a page


@dataclass(frozen=True)
class Section:
    """A feature with all that is under it. Its notes and its secrecy are the feature's own."""

    feature: Feature
    title: str
    kind: str  # "G yellow star", "Planet"
    facts: Facts
    gm_facts: Facts
    entries: list["Section"]

    @property
    def picture(self) -> bytes:
        return self.feature.picture if isinstance(self.feature, Entry) else b""


@dataclass(frozen=True)
class Page:
    body: Section
    within: list[Feature]  # what an entry is under, outermost first
    events: list[CalendarEvent]  # those at a star, earliest first
    neighbours: list[Neighbour]
    linked_from: list[Feature]  # the pages that link to this one, or to an entry on it
    stars: Sequence[Star] = ()  # in a gazetteer, those inside a region


def kind_of(feature: Feature) -> str:
    match feature:
        case Star():
            return BODY_NAMES[feature.body]
        case Hazard():
            return HAZARD_NAMES[feature.preset]
        case Entry():
            return category_text(feature)
        case CalendarEvent():
            return "Event"
    return type(feature).__name__


def called(campaign: Campaign, feature: Feature) -> str:
    """An entry is told from its namesakes by the page that it is on."""
    home = campaign.get(home_of(campaign.entries, feature.id))
    if isinstance(feature, Entry) and isinstance(home, Feature):
        return f"{title(campaign, feature)} ({title(campaign, home)})"
    return title(campaign, feature)


def _facts(campaign: Campaign, feature: Feature) -> Facts:
    facts: Facts = []
    match feature:
        case Star():
            facts = [
                ("Position", address(campaign, feature)),
                ("Survey", "" if feature.surveyed else "not surveyed yet"),
                ("Zone", feature.zone),
                ("Faction", feature.faction),
                ("Tags", ", ".join(feature.tags)),
                *described(feature),
            ]
        case Hazard():
            facts = [("Navigation", "impassable" if feature.impassable else signed(feature.penalty))]
        case Entry():
            facts = list(feature.facts)
    return [fact for fact in facts if fact[1]]


def section_of(campaign: Campaign, feature: Feature) -> Section:
    kind = kind_of(feature)
    gm_tags = feature.gm_tags if isinstance(feature, Star) else ()
    return Section(
        feature,
        title=title(campaign, feature),
        kind=kind,
        facts=_facts(campaign, feature),
        gm_facts=[("GM’s tags", ", ".join(gm_tags))] if gm_tags else [],
        entries=[section_of(campaign, entry) for entry in entries_of(campaign.entries, feature.id)],
    )


def features_in(section: Section) -> list[Feature]:
    """Its own feature, and every entry under it at any depth."""
    return [section.feature, *(each for entry in section.entries for each in features_in(entry))]


def _linked_from(campaign: Campaign, body: Section) -> list[Feature]:
    tables, own = campaign.tables(), {feature.id: feature for feature in features_in(body)}
    found = {
        record.id: record
        for feature in own.values()
        for record in links.linking_to(tables, feature)
        if isinstance(record, links.LINKABLE) and record.id not in own
    }
    return sorted(found.values(), key=lambda feature: (folded(feature.name), feature.id))


_events_by_star = index_by(lambda event: (event.place.star,) if event.place and event.place.star else ())


def events_at(campaign: Campaign, star: str) -> list[CalendarEvent]:
    """Earliest first."""
    events = (campaign.events[key] for key in _events_by_star(campaign.events).ids.get(star, ()))
    return sorted(events, key=lambda event: (event.at, event.name, event.id))


def page_of(campaign: Campaign, feature: Feature) -> Page:
    body = section_of(campaign, feature)
    above = ancestors(campaign.entries, feature) if isinstance(feature, Entry) else ()
    return Page(
        body,
        within=[each for each in map(campaign.get, above) if isinstance(each, Feature)][::-1],
        events=events_at(campaign, feature.id),
        neighbours=neighbours(campaign, feature) if isinstance(feature, Star) else [],
        linked_from=_linked_from(campaign, body),
    )


def find_page(campaign: Campaign, text: str) -> Page:
    """Of the one thing that has this id or name, or of the star in this hex. A star comes before others."""
    if isinstance(feature := campaign.get(text), links.LINKABLE):
        return page_of(campaign, feature)
    tables, name = campaign.tables(), links.key_of(text)
    for kind in links.LINKABLE:
        found = [tables[kind][key] for key in links.by_name(tables[kind]).ids.get(name, ())]
        if len(found) == 1:
            return page_of(campaign, found[0])
        if found:
            listed = "; ".join(f"{called(campaign, each)}, id {each.id}" for each in found[:10])
            raise StarnavError(f"“{text}” could be {listed}{'; and more' * (len(found) > 10)}. Give the id.")
    return page_of(campaign, find_star(campaign, text))

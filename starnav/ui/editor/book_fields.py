"""The inspector's fields that depend on the rulebook. Each shows only while the campaign has a use for it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from starnav.model import Campaign, Hazard, Star
from starnav.model.base import MAX_COORDINATE
from starnav.model.chart import Space
from starnav.rules import Book, watch_ly
from starnav.rules.declared import FuelSource
from starnav.rules.formula import tag_key
from starnav.rules.uses import campaign_uses, uses_of
from starnav.ui.widgets.basic import literal
from starnav.ui.widgets.controls import PENALTIES
from starnav.ui.widgets.fields import Entered, Field, Reader, each, number, space_tick, tick
from starnav.ui.widgets.inputs import Choice, Tick

PENALTY_TIP = "On the throw for a way through it"
_EFFECTS = {"": "None", "nebula": "Nebula", "null_field": "Null field"}


def in_use(thing: str) -> Reader:
    """`thing` is a field of `Uses`."""
    return lambda campaign, records: bool(getattr(campaign_uses(campaign.settings), thing))


def _names(book: Book, ways: Sequence[Space]) -> str:
    return literal(" or ".join(book.ways[key].name for key in ways))


def _has_any(tags: Sequence[str], wanted: Sequence[str]) -> bool:
    return not set(map(tag_key, tags)).isdisjoint(map(tag_key, wanted))


def _is_at(source: FuelSource, star: Star) -> bool:
    return _has_any(star.tags, source.tags) and not _has_any(star.tags, source.unless)


def _without(source: FuelSource, star: Star) -> Star:
    return replace(star, tags=tuple(tag for tag in star.tags if not _has_any([tag], source.tags)))


def _fuel_tick(source: FuelSource, sources: Sequence[FuelSource]) -> Field:
    def put(star: Star, entered: Entered) -> Star:
        if entered.value:
            return star if _is_at(source, star) else replace(star, tags=(*star.tags, source.tags[0]))
        drier = _without(source, star)
        for other in sources:  # a stand-in must not take the place of the last true source
            if _is_at(other, drier) and not _is_at(other, star):
                drier = _without(other, drier)
        return drier

    def when(campaign: Campaign, stars: Sequence[Star]) -> bool:
        return not any(_has_any(tags, source.unless) for tags in {star.tags for star in stars})

    def show(campaign: Campaign, stars: Sequence[Star]) -> object:
        unlike = {star.tags: star for star in stars}
        return each(partial(_is_at, source))(campaign, list(unlike.values()))

    box, tip = partial(Tick, literal(source.name)), f"The tag “{source.tags[0]}”"
    return Field("tags", "", Star, box, show, put, when, tip=tip, noun="fuel", indented=True)


def fuel_fields(book: Book) -> list[Field]:
    """A tick for each source that a tag gives. Those that yield to others come last, as they come and go."""
    sources = [source for source in book.fuel.sources.values() if source.tags] if book.fuel else []
    ticks = [_fuel_tick(source, sources) for source in sorted(sources, key=lambda s: bool(s.unless))]
    return [ticks[0]._replace(title="Fuel"), *ticks[1:]] if ticks else []


def _put_watch(star: Star, entered: Entered) -> Star:
    if entered.value:
        return replace(star, watch_ly=star.watch_ly or watch_ly(entered.campaign.settings))
    return replace(star, watch_ly=None, watch_secret=False)


def _watching(campaign: Campaign, stars: Sequence[Star]) -> bool:
    return bool(campaign_uses(campaign.settings).watch_posts) and all(star.watch_ly for star in stars)


def lookout_fields(book: Book) -> list[Field]:
    uses = uses_of(book, book.ways)
    return [
        tick("beacon", f"Beacon, for {_names(book, uses.beacons)}", Star, when=in_use("beacons")),
        tick(
            "watch_ly",
            f"Watch post, over {_names(book, uses.watch_posts)}",
            Star,
            noun="watch post",
            put=_put_watch,
            show=each(lambda star: star.watch_ly is not None),
            when=in_use("watch_posts"),
        ),
        number("watch_ly", "Sight (ly)", Star, low=0.01, high=MAX_COORDINATE, when=_watching),
        tick("watch_secret", "The watch post is secret", Star, noun="watch post", when=_watching),
    ]


def _applies_in(book: Book, way: Space) -> Field:
    def when(campaign: Campaign, hazards: Sequence[Hazard]) -> bool:
        ways = campaign_uses(campaign.settings).regions
        goes_without_saying = ways == (book.main_way,) and all(way in book.hazard_ways(h) for h in hazards)
        return way in ways and not goes_without_saying

    return space_tick(way, f"Applies in {_names(book, [way])}", Hazard, when=when)


def hazard_fields(book: Book) -> list[Field]:
    return [
        Field(
            "penalty",
            "Penalty",
            Hazard,
            partial(Choice, PENALTIES),
            when=in_use("penalties"),
            tip=PENALTY_TIP,
        ),
        tick("impassable", "Impassable", Hazard, noun="passability"),
        *(_applies_in(book, way) for way in uses_of(book, book.ways).regions),
        Field(
            "effect",
            "Effect",
            Hazard,
            partial(Choice, _EFFECTS),
            when=in_use("effects"),
            tip="No ship comes back inside a nebula, or crosses over in a null field",
        ),
    ]

"""Finding a place by what a player typed, or by where they tapped."""

import heapq
from typing import Any

from starnav.model import Campaign, Entry, Feature, Star
from starnav.model.finding.results import find
from starnav.model.finding.traits import traits_of
from starnav.model.folding import folded
from starnav.model.lookup import folded_names
from starnav.model.places import address
from starnav.render import index
from starnav.render.viewport import padded
from starnav.web.reading import listed

MOST_FOUND = 20
_MOST_REGIONS = 5


def search_words(view: Campaign, feature: Feature) -> str:
    """For a file, which has to search by itself. The name comes first."""
    words = [feature.name]
    if isinstance(feature, Star):
        words.append(address(view, feature))
    if isinstance(feature, Star | Entry):
        words += [trait.text for trait in traits_of(feature)]
    return folded("\n".join(words))


def search(view: Campaign, text: str) -> list[dict[str, Any]]:
    """Stars, by anything that the crew knows of them, and regions by name."""
    wanted, stars = folded(text), []
    for star, why in find(view, text, MOST_FOUND).hits:
        line = listed(view, star)
        stars.append(line | {"about": why or line["about"]})
    named = (
        (name, key, table[key])
        for table in (view.territories, view.hazards)
        for key, name in folded_names(table).items()
        if wanted and f" {wanted}" in f" {name}"
    )
    regions = [listed(view, region) for *_, region in heapq.nsmallest(_MOST_REGIONS, named)]
    return sorted(stars + regions, key=lambda line: wanted not in folded(line["name"]))


def star_near(view: Campaign, x: float, y: float, reach: float) -> Star | None:
    columns = index.star_columns(view.stars)
    rows = index.star_rows(columns, padded((x, y, x, y), reach))
    squares = (columns.data[0, rows] - x) ** 2 + (columns.data[1, rows] - y) ** 2
    if not len(rows) or squares.min() > reach**2:
        return None
    nearest = (view.stars[key] for key in columns.ids[rows[squares == squares.min()]])
    return min(nearest, key=lambda star: (star.name, star.id))

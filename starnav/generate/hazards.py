"""Hazards for each way to travel, nebulae and null fields."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import shapely
from numpy.random import Generator

from starnav.generate.names import Names
from starnav.generate.outlines import blob, ribbon, tidy
from starnav.generate.recipe import Recipe
from starnav.generate.sky import Array, Sky
from starnav.model import Hazard, Settings
from starnav.model.chart import Effect, HazardKind, Space
from starnav.rules import hazard_penalty
from starnav.rules.uses import uses_of


class Kind(NamedTuple):
    names: str
    outline: Callable[[Generator, Array, float], shapely.Polygon]
    size: float  # its usual radius, in gaps between stars
    penalty: int = 0  # a preset takes the book's
    preset: HazardKind = "other"
    spaces: tuple[Space, ...] = ()
    effect: Effect = ""


CLUSTER = Kind("cluster", blob, 1.2, preset="cluster")
DISTORTION = Kind("distortion", ribbon, 1.3, preset="distortion")
WORMHOLE = Kind("wormhole", partial(blob, rough=0.45), 0.85, preset="wormhole")
BLACK_HOLE = Kind("black_hole", partial(blob, rough=0), 0.85, preset="black_hole")
NEBULA = Kind("nebula", blob, 1.15, effect="nebula")
NULL_FIELD = Kind("null_field", partial(blob, rough=0.2), 0.7, effect="null_field")


class Run(NamedTuple):
    kinds: tuple[Kind, ...]  # taken in turn, so that even a small map has a mixture
    share: float  # of the recipe's number of hazards


_IN_THE_MAIN_WAY = Run((DISTORTION, CLUSTER, BLACK_HOLE, WORMHOLE, CLUSTER, DISTORTION, CLUSTER), 1)
# A way that posts watch over needs rough places to hide in.
_IN_A_WATCHED_WAY = Run(
    (
        Kind("ion_jet", partial(ribbon, bend=0.1), 1.2, -4),
        Kind("magnetic_stream", ribbon, 1.5, -2),
        NEBULA._replace(penalty=-2),
    ),
    0.5,
)
_IN_ANOTHER_WAY = Run((Kind("singularities", blob, 1.0, -3),), 0.2)
_EFFECTS = Run((NEBULA, NULL_FIELD), 0.3)


def _runs(recipe: Recipe) -> Iterator[Run]:
    uses = uses_of(recipe.book, recipe.ways)
    for way in uses.regions:
        if way == recipe.book.main_way:
            run = _IN_THE_MAIN_WAY
        else:
            run = _IN_A_WATCHED_WAY if way in uses.watch_posts else _IN_ANOTHER_WAY
        yield Run(tuple(kind._replace(spaces=(way,)) for kind in run.kinds), run.share)
    if uses.effects:
        yield _EFFECTS


def _wanted(recipe: Recipe) -> list[Kind]:
    wanted = []
    for kinds, share in _runs(recipe):
        least = len(kinds) if recipe.hazards and share < 1 else 0
        wanted += [kinds[i % len(kinds)] for i in range(max(least, round(share * recipe.hazards)))]
    return wanted[: recipe.stars]


def place_hazards(
    rng: Generator, recipe: Recipe, settings: Settings, sky: Sky, names: Names, ids: Iterator[str]
) -> Iterator[tuple[Hazard, int]]:
    """Each hazard, with the star that it lies round."""
    kinds = _wanted(recipe)
    gap = min(1 / math.sqrt(recipe.density), math.sqrt(sky.frame.area / (len(kinds) + 2)) / 4.2)
    # Away from the edge, where a hazard would be in nobody's way.
    order = rng.permutation(recipe.stars)
    order = order[(~sky.inside(sky.frame.buffer(-1.8 * gap)))[order].argsort(kind="stable")]
    for kind, star in zip(kinds, sky.spread(order, len(kinds)).tolist(), strict=True):
        area = kind.outline(rng, sky.xy[star], gap * kind.size * rng.uniform(0.8, 1.25))
        hazard = Hazard(
            id=next(ids),
            name=names.styled(kind.names),
            polygons=tidy(area),
            preset=kind.preset,
            penalty=kind.penalty if kind.preset == "other" else hazard_penalty(settings, kind.preset),
            spaces=kind.spaces,
            effect=kind.effect,
            secret=rng.random() < 0.2 and recipe.secrets and kind.preset != "black_hole",
        )
        yield hazard, star

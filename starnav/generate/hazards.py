"""Hazards for each space, nebulae and null fields."""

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
from starnav.model import Hazard
from starnav.model.chart import Effect, HazardKind, Space


class Kind(NamedTuple):
    names: str
    outline: Callable[[Generator, Array, float], shapely.Polygon]
    size: float  # its usual radius, in gaps between stars
    penalty: int
    preset: HazardKind = "other"
    spaces: tuple[Space, ...] = ("t-space",)
    effect: Effect = ""


CLUSTER = Kind("cluster", blob, 1.2, -2, "cluster")
DISTORTION = Kind("distortion", ribbon, 1.3, -3, "distortion")
WORMHOLE = Kind("wormhole", partial(blob, rough=0.45), 0.85, -4, "wormhole")
BLACK_HOLE = Kind("black_hole", partial(blob, rough=0), 0.85, -5, "black_hole")
NEBULA = Kind("nebula", blob, 1.15, 0, spaces=(), effect="nebula")
NULL_FIELD = Kind("null_field", partial(blob, rough=0.2), 0.7, 0, spaces=(), effect="null_field")

# Each space takes its kinds in turn, so that even a small map has a mixture.
KINDS: dict[Space, tuple[Kind, ...]] = {
    "t-space": (DISTORTION, CLUSTER, BLACK_HOLE, WORMHOLE, CLUSTER, DISTORTION, CLUSTER),
    "void": (Kind("singularities", blob, 1.0, -3, spaces=("void",)),),
    "charged": (
        Kind("ion_jet", partial(ribbon, bend=0.1), 1.2, -4, spaces=("charged",)),
        Kind("magnetic_stream", ribbon, 1.5, -2, spaces=("charged",)),
        NEBULA._replace(penalty=-2, spaces=("charged",)),
    ),
}
_SHARE: dict[Space, float] = {"t-space": 1, "void": 0.2, "charged": 0.5}


def _wanted(recipe: Recipe) -> list[Kind]:
    runs = [(KINDS[space], share) for space, share in _SHARE.items() if space in recipe.spaces]
    if {"void", "charged"} & set(recipe.spaces):
        runs.append(((NEBULA, NULL_FIELD), 0.3))
    wanted = []
    for kinds, share in runs:
        least = len(kinds) if recipe.hazards and share < 1 else 0
        wanted += [kinds[i % len(kinds)] for i in range(max(least, round(share * recipe.hazards)))]
    return wanted[: recipe.stars]


def place_hazards(
    rng: Generator, recipe: Recipe, sky: Sky, names: Names, ids: Iterator[str]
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
            penalty=kind.penalty,
            spaces=kind.spaces,
            effect=kind.effect,
            secret=rng.random() < 0.2 and recipe.secrets and kind is not BLACK_HOLE,
        )
        yield hazard, star

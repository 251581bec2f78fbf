"""Random sectors, and what is in their systems. numpy, scipy and shapely load only when one is made."""

import heapq
from collections.abc import Iterable

from starnav.errors import StarnavError
from starnav.generate.recipe import FILLED_NEAR_SHIP, FILLED_WHOLE, Recipe, check_filled, new_seed
from starnav.model import Campaign, Change, Star
from starnav.model.places import distance, title
from starnav.model.words import counted
from starnav.progress import Progress, unwatched

__all__ = ["Recipe", "contents", "fill", "generate", "reroll"]


def generate(recipe: Recipe, progress: Progress = unwatched) -> Campaign:
    """A new campaign. The same recipe gives the same one, down to its ids."""
    recipe.check()
    from starnav.generate.sector import build

    campaign = build(recipe, lambda done: progress(0.7 * done))
    return furnished(campaign, recipe, lambda done: progress(0.7 + 0.3 * done))


def furnished(campaign: Campaign, recipe: Recipe, progress: Progress = unwatched) -> Campaign:
    """A bare new sector, with as many of its systems filled in as the recipe asks."""
    if recipe.fill is False:
        return campaign
    ids: Iterable[str] = campaign.stars
    if recipe.fill is None and recipe.stars > FILLED_WHOLE and (home := campaign.ship.place):
        away = {key: distance(campaign, home, star) for key, star in campaign.stars.items()}
        charted = (away[key] for key, star in campaign.stars.items() if not star.secret)
        reach = heapq.nsmallest(FILLED_NEAR_SHIP, charted)[-1]
        ids = [key for key, parsecs in away.items() if parsecs <= reach]
    return campaign.applied(fill(campaign, ids, recipe.seed, progress))


def fill(
    campaign: Campaign,
    ids: Iterable[str] | None = None,
    seed: int | None = None,
    progress: Progress = unwatched,
) -> Change:
    """The change that gives these stars, or else every star, the worlds, port and hook that they lack."""
    return _filling("Fill in", campaign, ids, seed, progress)


def reroll(
    campaign: Campaign,
    ids: Iterable[str] | None = None,
    seed: int | None = None,
    progress: Progress = unwatched,
) -> Change:
    """As `fill`, in place of what the generator gave them before. What the GM wrote or edited stays."""
    return _filling("Reroll", campaign, ids, seed, progress)


def _filling(
    verb: str, campaign: Campaign, ids: Iterable[str] | None, seed: int | None, progress: Progress
) -> Change:
    keys = list(dict.fromkeys(campaign.stars if ids is None else ids))
    check_filled(len(keys))
    for key in keys:
        if key not in campaign.stars:
            raise StarnavError(f"No star has the id {key!r}.")
    from starnav.generate.systems.filling import filling

    stars: list[Star] = [campaign.stars[key] for key in keys]
    label = f"{verb} {title(campaign, stars[0]) if len(stars) == 1 else counted(len(stars), 'star')}"
    seed = new_seed() if seed is None else seed
    return filling(campaign, stars, seed, label, progress, afresh=verb == "Reroll")


def filled_text(change: Change) -> str:
    """What `fill` or `reroll` did, in words."""
    made = sum(before is None for _, before, _ in change.deltas)
    gone = sum(after is None for _, _, after in change.deltas)
    text = counted(made, "new entry", "new entries")
    return f"{text}, in place of {gone:,}" if gone else text


def contents(campaign: Campaign) -> str:
    """What was generated, in words."""
    counts = len(campaign.stars), len(campaign.lanes), len(campaign.hazards), len(campaign.territories)
    return ", ".join(map(counted, counts, ("star", "lane", "hazard", "faction")))

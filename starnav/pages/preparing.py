"""What the first page of a campaign has to wait for, so that a background job can do it beforehand."""

from itertools import islice

from starnav.model import Campaign, links
from starnav.pages import neighbours, notes
from starnav.pages.markup import page_html
from starnav.pages.page import page_of
from starnav.progress import Progress, part_of


def unindexed(campaign: Campaign) -> int:
    """How many records the first page would have to read."""
    return links.unindexed(campaign.tables()) + neighbours.unindexed(campaign)


def prepare(campaign: Campaign, progress: Progress) -> None:
    links.prepare(campaign.tables(), part_of(progress, 0, 0.8))
    for star in islice(campaign.stars.values(), 1):  # any page makes the other indexes and loads the template
        page_html(campaign, page_of(campaign, star), lambda _: None)
    notes.parsed("")  # last, since an import cannot pause while the window draws the panel

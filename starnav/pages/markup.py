"""A page as a piece of HTML, in the part of the language that both Qt and browsers know."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from starnav.model import Campaign, Entry, Feature
from starnav.model.calendar import date_text
from starnav.model.places import title
from starnav.model.words import distance
from starnav.pages import notes, pictures
from starnav.pages.page import Page, called
from starnav.pages.templates import template

# The attributes of a picture's <img>, of which "src" is one.
Image = Callable[[Entry], dict[str, str]]


def inline_image(entry: Entry) -> dict[str, str]:
    return {"src": pictures.data_address(entry.picture)}


def page_html(
    campaign: Campaign,
    page: Page,
    address: notes.Address,
    image: Image = inline_image,
    *,
    anchors: bool = False,
    narrow: bool = False,
    tools: Callable[[Feature], str] = lambda _: "",
) -> str:
    """It has classes but no styles. With `anchors`, each section can be linked to as "#" and its id.

    `narrow` runs a long list of facts together, for a reader that cannot do so by a style.
    `tools` gives the HTML that follows a feature's heading, such as the window's link to reveal it.
    """
    return template("page.html").render(
        page=page,
        anchors=anchors,
        narrow=narrow,
        tools=lambda feature: Markup(tools(feature)),
        address=address,
        called=partial(called, campaign),
        title=partial(title, campaign),
        image=lambda entry: pictures.media_type(entry.picture) and image(entry),
        notes=lambda text, feature: Markup(notes.as_html(campaign, text, feature.id, address)),
        date=partial(date_text, campaign.settings),
        distance=lambda parsecs: distance(parsecs, campaign.settings),
    )

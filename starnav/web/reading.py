"""What players read beside the map: the ship, a place's page, the log and the calendar."""

from typing import Any
from urllib.parse import quote

from starnav.errors import StarnavError
from starnav.model import Campaign, Entry, Feature, Place, Ship, Star, timeline
from starnav.model.calendar import date_text, from_today, moment_text
from starnav.model.entries import home_of
from starnav.model.places import address, title
from starnav.pages import notes
from starnav.pages.encounters import latest_text
from starnav.pages.markup import Image, page_html
from starnav.pages.page import PAGED, kind_of, page_of
from starnav.render import index
from starnav.voyage import captions, log, status
from starnav.web.pictures import PICTURE_SIDE, shrunk

LOG_PAGE = 50  # entries


def link_to(feature: Feature) -> str | None:
    return f"#at/{quote(feature.id, safe='')}" if isinstance(feature, PAGED) else None


def _notes(view: Campaign, record: Any) -> str:
    return notes.as_html(view, record.notes, record.id, link_to)


def ship_place(view: Campaign) -> Place | None:
    """None where it is not on the map, or the crew cannot tell where."""
    return timeline.position(view, captions.crew_ship(view), view.settings.now)


def no_start(view: Campaign) -> str:
    """Why no way can be shown from a ship that has no place."""
    return (
        f"The ship is {status.whereabouts(view, captions.crew_ship(view))}, so no way from it can be shown."
    )


def _condition(view: Campaign, ship: Ship) -> list[str]:
    try:
        return status.condition(view, ship) if view.ships else []
    except StarnavError:  # a house rule that fails for this ship must not take the map with it
        return []


def today(view: Campaign) -> dict[str, Any]:
    settings, ship, place = view.settings, captions.crew_ship(view), ship_place(view)
    return {
        "name": settings.name,
        "date": date_text(settings, settings.now, time=True),
        "ship": captions.ship_text(view),
        "spot": place and {"x": place.x, "y": place.y, "id": place.star},
        "condition": _condition(view, ship),
        "latest": latest_text(view),
        "events": captions.events_text(view),
        "notes": _notes(view, settings),
    }


def listed(view: Campaign, feature: Feature) -> dict[str, Any]:
    """A line in a list of places."""
    home = view.get(home_of(view.entries, feature.id))
    assert isinstance(home, Feature)
    if isinstance(feature, Entry):
        where = title(view, home)
    else:
        where = address(view, feature) if isinstance(feature, Star) else ""
    line: dict[str, Any] = {
        "id": feature.id,
        "home": home.id,
        "name": (feature.name or kind_of(feature)) if isinstance(feature, Entry) else title(view, feature),
        "about": " · ".join(filter(None, [kind_of(feature), where])),
    }
    if isinstance(home, Star):
        return line | {"x": home.x, "y": home.y, "star": True}
    left, bottom, right, top = index.feature_bounds(home)  # type: ignore[arg-type]
    return line | {"x": (left + right) / 2, "y": (bottom + top) / 2, "star": False}


def image_at(address: str) -> dict[str, str]:
    return {"src": address} if address else {}


def _image(entry: Entry) -> dict[str, str]:
    return image_at(shrunk(entry.picture, PICTURE_SIDE))


def place_page(
    view: Campaign, key: str, link: notes.Address = link_to, image: Image = _image
) -> dict[str, Any]:
    """Of a star or a region. For an entry, it is the page that holds it."""
    feature = view.get(home_of(view.entries, key))
    if not isinstance(feature, PAGED):
        raise StarnavError("That place is not on the crew’s map.")
    html = page_html(view, page_of(view, feature), link, image, anchors=True)
    return listed(view, feature) | {"html": html}


def log_lines(view: Campaign, start: int = 0, count: int | None = LOG_PAGE) -> dict[str, Any]:
    """Newest first."""
    entries = log.entries(view)[::-1]
    wanted = entries[start : None if count is None else start + count]
    fleet = len({entry.ship for entry in entries}) > 1
    lines = [
        log.told(view, entry)._asdict() | {"ship": entry.ship_name * fleet, "notes": _notes(view, entry)}
        for entry in wanted
    ]
    return {"lines": lines, "total": len(entries)}


def calendar_lines(view: Campaign, most: int | None = None) -> list[dict[str, Any]]:
    """Earliest first. With `most`, only so many of those nearest today."""
    settings = view.settings
    nearest = sorted(view.events.values(), key=lambda event: (abs(event.at - settings.now), event.id))[:most]
    return [
        {
            "name": event.name or "An event",
            "date": moment_text(settings, event.at),
            "when": from_today(settings, event.at),
            "past": event.at <= settings.now,
            "place": event.place and log.place_name(view, event.place),
            "star": event.place and event.place.star,
            "notes": _notes(view, event),
        }
        for event in sorted(nearest, key=lambda event: (event.at, event.name, event.id))
    ]

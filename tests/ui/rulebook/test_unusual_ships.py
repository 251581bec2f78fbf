"""A formula that fails for one odd ship leaves the campaign open to every repair."""

import pytest
from PySide6.QtWidgets import QApplication

from starnav.model import Trip
from starnav.model.places import place_of
from starnav.model.plan import Stop
from starnav.rules import Rules, Stats, built_in, with_book, with_stat
from starnav.ui.core.jobs import Latest
from tests.ui.rulebook.test_editor import Author
from tests.voyage.maps import line_map

ODD = "1 / (tons - 333)"
FAULTS = {
    "default": ('default = "jump"', f'default = "jump + {ODD}"'),
    "limit": ("max = 120", f'max = "120 + {ODD}"'),
    "when": ("max = 120", f'when = "{ODD}"'),
    "brief": ('"{tons} tons"', f'"{{{ODD}}}"'),
    "price": ('"500 * tons / 10"', f'"500 + {ODD}"'),
    "burn": ('burn = "steps"', f'burn = "steps + 0.1 * {ODD}"'),
    "bar": ("hours = 168", f'hours = 168\nbarred = [{{ when = "{ODD} > 5", reason = "no" }}]'),
    "hours": ("hours = 168", f'hours = "168 + {ODD}"'),
    "branch": ('"strain > 0"', f'"strain > {ODD}"'),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_campaign_opens_and_both_ship_and_book_can_be_edited(open_window, qtbot, fault):
    campaign = line_map()
    campaign = campaign.applied(with_book(campaign, built_in("classic-jump").text.replace(*FAULTS[fault])))
    odd_ship = with_stat(campaign.settings, campaign.ship, "tons", "333")
    window = open_window(campaign.applied(campaign.edit("Odd", [odd_ship])))
    session = window.session
    session.set_trip(Trip(stops=tuple(Stop(place=place_of(campaign, campaign.stars[key])) for key in "ab")))
    for key in window.panels:
        window.show_panel(key)
        QApplication.processEvents()
    qtbot.waitUntil(lambda: not any(job.busy for job in window.findChildren(Latest)), timeout=20_000)
    tons = Stats(session.campaign.settings, session.campaign.ship).with_value("tons", 200)
    assert Rules(session.campaign.settings, tons).spaces == ("jump",)
    gm = Author(window, qtbot)
    assert fault in ("when", "brief") or "divides by zero" in gm.dialog.sample.note.text()
    gm.dialog.draft.take(built_in("classic-jump").text)
    gm.settle()
    assert gm.odds["Planned"][1] == "7 d"

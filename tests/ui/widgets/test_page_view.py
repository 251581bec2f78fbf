import pytest
from PySide6.QtGui import QColor, QDesktopServices

from starnav.model import Campaign, Entry, Star, player_view
from starnav.ui.widgets.page_view import PageView
from tests.ui.widgets.reading import click_words, picture

ASTER = Star(
    id="A %/#1",
    name="Aster",
    x=0,
    y=0,
    notes="Ask at [[Brill|the next stop]], or [online](https://example.org/a). <img src='x.png'>",
    gm_notes="Mined.",
)
BRILL = Star(id="b", name="Brill", x=0, y=-1)
RUMOUR = Entry(id="r", of=ASTER.id, name="Ghost ship", category="rumour", secret=True)
MAP = Campaign.of([ASTER, BRILL, RUMOUR])


@pytest.fixture
def view(qtbot):
    view = PageView()
    qtbot.addWidget(view)
    view.resize(360, 500)
    view.show()
    return view


def test_it_shows_what_its_campaign_holds_and_html_as_text(view):
    view.show_page(MAP, ASTER.id)
    assert all(text in view.toPlainText() for text in ("Mined.", "Ghost ship", "<img src='x.png'>"))
    view.show_page(player_view(MAP), ASTER.id)
    assert "Mined" not in view.toHtml()
    assert "Ghost" not in view.toHtml()
    view.show_page(player_view(MAP), "r")
    assert view.toPlainText() == ""


def test_links_turn_the_page_and_back_skips_what_has_gone(view):
    followed = []
    view.followed.connect(followed.append)
    view.show_page(MAP, "r")
    click_words(view, "Aster")
    click_words(view, "the next stop")
    assert view.toPlainText().startswith("Brill")
    view.backward()
    view.forward()
    assert followed == [ASTER.id, "b", ASTER.id, "b"]
    view.show_page(player_view(MAP), "b")
    view.backward()
    assert (view.feature_id, view.can_go_back, view.can_go_forward) == (ASTER.id, False, True)


def test_a_web_link_opens_in_the_browser_on_a_click(view, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    view.show_page(MAP, ASTER.id)
    assert not opened
    click_words(view, "online")
    assert (opened, view.feature_id) == (["https://example.org/a"], ASTER.id)


def test_a_picture_fits_and_a_broken_one_is_left_out(view):
    wide = picture(3000, 1000, "red")
    entries = [
        Entry(id=f"e{index}", of="b", picture=data)
        for index, data in enumerate([wide, wide[:40], b"<svg/>", picture(9000, 1)])
    ]
    view.show_page(Campaign.of([BRILL, *entries]), "b")
    assert view.toHtml().count("<img") == 2
    assert view.horizontalScrollBar().maximum() == 0
    shot = view.grab().toImage()
    assert QColor("red") in [shot.pixelColor(150, y) for y in range(400)]


def test_an_edit_keeps_the_readers_place(view):
    entries = [Entry(id=f"e{n}", of="b", name=f"World {n}", notes="Dust.") for n in range(200)]
    view.show_page(Campaign.of([BRILL, *entries]), "b")
    view.document().size()
    view.verticalScrollBar().setValue(5000)
    view.show_page(Campaign.of([BRILL, *entries[:-1]]), "b")
    assert view.verticalScrollBar().value() == 5000

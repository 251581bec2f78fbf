"""The page in real Chromium. Without one, these are skipped."""

from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QColor

from starnav import load, share
from starnav.export import write_map
from starnav.export.drawing import Drawing, png
from starnav.model import Backdrop, CalendarEvent, Entry, Place, Star, Stop, Trip, player_view
from starnav.model.lookup import find_star
from starnav.model.places import place_of
from starnav.model.voyage import LogEntry
from starnav.model.words import duration
from starnav.render.viewport import overlap, padded
from starnav.routing import Planner
from starnav.voyage.flight import Flight
from starnav.web import messages
from tests.export.charts import adding, chain, changing, flown
from tests.web.browser import DEVICES, FLAGS, Visitor, chromium
from tests.web.players import PATIENCE, at, until

if not chromium():
    pytest.skip("Chromium is not installed", allow_module_level=True)
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=1000 * PATIENCE)

ODD = "<img src=x onerror=alert(1)>"
REACH = load(Path(__file__).parents[2] / "maps" / "lantern-reach.geojson")
ASTER, BRUME = (find_star(REACH, name) for name in ("Aster", "Brume"))
on_each_device = pytest.mark.parametrize("device", DEVICES)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield (started := driver.chromium.launch(executable_path=chromium(), args=FLAGS))
        started.close()


@pytest.fixture
def visit(browser):
    visitors = []

    def open_(device, url, **options):
        visitors.append(Visitor(browser, device, url, **options))
        return visitors[-1]

    yield open_
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def exported(folder, campaign):
    return write_map(folder / "map.html", campaign, format="web")[0].as_uri()


@pytest.fixture(scope="module")
def file(qapp, tmp_path_factory):
    entry = Entry(
        id="search",
        of=BRUME.id,
        name="Café Noir",
        notes=f"{ODD} Ask at [[Aster]], or see [the menu](https://cafe.example/).",
    )
    fair = CalendarEvent(id="fair", name=ODD, at=REACH.settings.now + 48, place=REACH.ship.place)
    log = [
        LogEntry(id=f"log{n}", number=n, kind="event", name=f"Day {n}", ship=REACH.ship.id) for n in range(60)
    ]
    return exported(tmp_path_factory.mktemp("web"), adding(REACH, entry, fair, *log))


@on_each_device
def test_offline_a_tap_on_a_star_shows_its_page_and_the_ways_there(visit, file, device):
    player = visit(device, file, offline=True)
    page = player.page
    expect(page.locator("#status h2")).to_have_text("Moth at Aster")
    player.press("#whole")
    assert min(player.colour_at(BRUME)) > 100
    player.tap(BRUME)
    expect(page.locator("#place-title")).to_contain_text("Brume")
    routes = [Planner(player_view(REACH)).route("Aster", "Brume", aim) for aim in ("fastest", "safest")]
    expect(page.locator("#ways .head b")).to_have_text(["Fastest", "Safest"])
    expect(page.locator("#ways .head strong")).to_have_text([duration(r.expected_hours) for r in routes])

    leg = routes[1].legs[2]
    middle = Place(x=(leg.start.x + leg.end.x) / 2, y=(leg.start.y + leg.end.y) / 2)
    player.press("#ways .card:nth-of-type(2) .head")
    red, green, blue = player.colour_at(middle)
    assert green > 180 > max(red, blue)  # the colour of a safe leg
    player.press("#ways .card:nth-of-type(2) summary")
    expect(page.locator("#ways .legs a:visible")).to_have_text(routes[1].stops[1:])

    expect(page.locator("#page")).to_contain_text(ODD)
    expect(page.get_by_role("link", name="the menu")).to_have_attribute("rel", "noopener noreferrer")
    player.press("#page .entry a:text-is('Aster')")
    expect(page.locator("#ways")).to_have_text("The ship is here.")
    page.go_back()
    expect(page.locator("#place-title")).to_contain_text("Brume")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert {url.partition(":")[0] for url in player.requests[1:]} <= {"blob", "data"}
    expect(page.locator("#trip-tab")).to_be_hidden()


@on_each_device
def test_the_log_the_calendar_and_the_key(visit, file, device):
    player = visit(device, file)
    page = player.page
    player.press("#key summary")
    expect(page.locator("#legend img")).to_be_visible()
    player.press("#log-tab")
    expect(page.locator("#log article")).to_have_count(50)
    player.press("#log button")
    expect(page.locator("#log article b")).to_have_text([f"Day {n}" for n in reversed(range(60))])
    player.press("#calendar-tab")
    expect(page.locator("#calendar article", has_text=ODD)).to_contain_text("in 2 d")


def test_fingers_pan_and_pinch_and_the_sheet_gives_way(visit, file):
    player = visit("phone", file)
    x, y = player.spot(ASTER)
    player.touch([(200, 200)], [(215, 220)], [(240, 260)])
    assert player.spot(ASTER) == pytest.approx((x + 40, y + 60), abs=1)
    scale = player.view["scale"]
    player.touch([(170, 250), (230, 250)], [(150, 250), (250, 250)], [(140, 250), (260, 250)])
    assert player.view["scale"] == pytest.approx(2 * scale, rel=0.01)
    expect(player.page.locator("#place")).to_be_hidden()  # neither was a tap
    height = player.page.locator("#map").bounding_box()["height"]
    player.press("#ship-tab")
    assert player.page.locator("#map").bounding_box()["height"] > 1.5 * height


@pytest.mark.parametrize("flicked", ["#map", "#handle"])
def test_a_tap_straight_after_a_flick_presses_its_button(visit, file, flicked):
    player = visit("phone", file)
    box = player.page.locator(flicked).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    player.touch(*([(x, y - 25 * step)] for step in range(6)))
    player.press("#log-tab")
    assert player.page.locator("#log-tab").get_attribute("aria-selected") == "true"


def test_the_mouse_drags_and_the_wheel_zooms_about_the_pointer(visit, file):
    player = visit("desktop", file)
    mouse, (x, y), scale = player.page.mouse, player.spot(ASTER), player.view["scale"]
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 90, y + 30, steps=3)
    mouse.up()
    mouse.wheel(0, -120)
    until(lambda: player.view["scale"] > scale)
    assert player.spot(ASTER) == pytest.approx((x + 90, y + 30), abs=1)


def test_the_keyboard_alone_finds_moves_picks_and_reads(visit, file):
    player = visit("desktop", file)
    page, keys = player.page, player.page.keyboard
    keys.press("/")
    keys.type("cafe")
    expect(page.locator("#found bdi")).to_have_text(["Café Noir"])
    keys.press("Enter")
    expect(page.locator("#ways .card")).to_have_count(2)
    keys.press("s")
    before = player.view
    for key in ("ArrowRight", "ArrowUp", "+"):
        keys.press(key)
    assert all(player.view[name] > before[name] for name in before)
    keys.press("s")
    keys.press("Enter")
    expect(page.locator("#place-title")).to_contain_text("Aster")
    for _ in range(8):
        keys.press("Tab")
        if page.evaluate("document.activeElement.role") == "tab":
            break
    keys.press("ArrowRight")
    expect(page.locator("#log")).to_be_visible()


def test_a_backdrop_lies_under_the_chart(visit, tmp_path):
    picture = png(Drawing("", 8, 8, [lambda painter: painter.fillRect(0, 0, 8, 8, QColor("blue"))]))
    backdrop = Backdrop(
        id="art", image=picture, x=0.0, y=1.0, width=2.0, height=1.0, opacity=1.0, secret=False
    )
    player = visit("desktop", exported(tmp_path, adding(chain(), backdrop)))
    assert player.colour_at(Place(x=0.9, y=0.4))[2] > 200
    assert player.colour_at(Place(x=2.6, y=0.4))[2] < 60


def test_live_the_page_follows_the_table(visit, serving):
    hush = Star(id="hush", name="Hush", x=1.732, y=-2.0, secret=True)
    campaign = adding(at(chain(), "s0"), hush)
    link = serving(campaign)
    player = visit("phone", link.url)
    page = player.page
    expect(page.locator("#connection")).to_have_text("Live")
    assert max(player.colour_at(hush)) < 60
    link.show(revealed := changing(campaign, "hush", secret=False))
    until(lambda: min(player.colour_at(hush)) > 100)
    player.tap(hush)
    expect(page.locator("#place-title")).to_contain_text("Hush")
    link.show(changing(revealed, "hush", notes="Mind the dust."))
    expect(page.locator("#page")).to_contain_text("Mind the dust.")
    link.show(campaign)
    expect(page.locator("#place")).to_have_text("That place is not on the crew’s map.")
    until(lambda: max(player.colour_at(hush)) < 60)

    player.press("#log-tab")
    link.show(campaign := flown(campaign))
    expect(page.locator("#log")).to_contain_text("Port00 → Port01")
    flight = Flight.begin(campaign, campaign.ship, Planner(campaign).route("s3", "s2").legs)
    link.show(flight.campaign)
    expect(page.locator("#throw")).to_be_hidden()
    link.send_throw(flight.campaign)
    expect(page.locator("#throw")).to_contain_text("Ione rolls d20")
    assert {url for url in player.requests if url.startswith("http")} == {link.url}


def test_live_a_phone_plans_proposes_and_pings_and_a_desktop_votes_by_keyboard(visit, serving):
    link = serving(REACH)
    phone, desktop = visit("phone", link.url), visit("desktop", link.url)
    phone.press("#whole")
    phone.press("#trip-tab")
    phone.tap(BRUME)
    expect(phone.page.locator("#routes .head b").first).to_have_text("Fastest")
    phone.press("[name=lanes_only]")
    expect(phone.page.locator("#routes .card")).to_have_count(1)
    phone.press("#routes >> text=Propose")
    phone.page.fill("#first-name", "<b>Ann</b>")
    phone.press("#naming button")
    expect(phone.page.locator("#choices .chosen", has_text="proposes")).to_be_in_viewport()
    card = desktop.page.locator("#choices .card", has_text="<b>Ann</b>")
    expect(card).to_have_count(1)

    desktop.page.evaluate(r"document.querySelector('#player').value = 'Bo\ud83d'")  # half an emoji
    card.get_by_role("button", name="Vote", exact=True).press("Enter")
    expect(phone.page.locator(".voters")).to_have_text("2 votes<b>Ann</b>, Bo")
    expect(desktop.page.locator(":focus")).to_have_text("Voted")
    desktop.page.reload()
    expect(card.get_by_role("button", name="Voted")).to_be_visible()

    toast = desktop.page.locator("#toast")
    phone.press("#whole")
    phone.touch([phone.spot(BRUME)], until=lambda: expect(toast).to_have_text("<b>Ann</b> pinged the map."))
    [ping] = until(lambda: [report for report in link.news() if isinstance(report, messages.Pinged)])
    assert (ping.x, ping.y) == pytest.approx((BRUME.x, BRUME.y), abs=0.1)
    assert [choice.voters for choice in link.tally.choices if choice.voters] == [["<b>Ann</b>", "Bo"]]

    link.replace_token()
    expect(phone.page.locator("#warning")).to_contain_text("The GM has replaced this link")


def test_a_phone_that_slept_catches_up_by_itself(visit, serving):
    campaign, asleep = at(chain(), "s0"), set()
    sockets = []

    def lossy(socket):
        """Nothing gets through a socket that slept, and nothing says so."""
        sockets.append(socket)
        far_end = socket.connect_to_server()
        far_end.on_message(lambda message: socket in asleep or socket.send(message))

    link = serving(campaign)
    phone = visit("phone", link.url, prepare=lambda page: page.route_web_socket("**/live?*", lossy))
    phone.page.clock.install()
    asleep.update(sockets)
    link.show(at(campaign, "s2"))
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    phone.page.clock.fast_forward(3000)  # for which it waits to hear anything
    expect(phone.page.locator("#status h2")).to_have_text("Kestrel at Port02")
    assert sockets[-1] not in asleep


def test_a_page_waits_for_a_server_that_has_stopped(visit, serving):
    campaign = at(chain(), "s0")
    with share(campaign) as first:
        phone = visit("phone", first.url)
        phone.find("Port01")
        expect(phone.page.locator("#ways .card")).to_have_count(1)
    expect(phone.page.locator("#connection")).to_have_text("Reconnecting…")

    def comes_to_say(selector, words):
        """Word that the network is back spares it the pauses between its tries."""
        nudge = partial(phone.page.evaluate, "void dispatchEvent(new Event('online'))")
        until(
            lambda: words in phone.page.text_content(selector) or nudge() or phone.page.wait_for_timeout(100)
        )

    expect(phone.page.locator("#warning")).to_contain_text("has stopped sharing")  # so it tries by itself
    second = serving(changing(campaign, "s1", name="Renamed"))
    second.listen(port=first.on.port, token=first.on.token)
    comes_to_say("#place-title", "Renamed")
    expect(phone.page.locator("#warning")).to_be_hidden()
    second.listen(port=0)
    expect(phone.page.locator("#connection")).to_have_text("Reconnecting…")
    second.listen(port=first.on.port, token="another")
    comes_to_say("#warning", "no longer works")


def test_what_is_hidden_again_leaves_every_part_of_the_page(visit, serving):
    hush = Star(id="hush", name="Hush", x=1.732, y=-2.0)
    rumour = Entry(id="rumour", of="s1", name="Hush money")
    fair = CalendarEvent(id="fair", name="Hush fair", at=9000.0)
    campaign = adding(at(chain(), "s0"), hush, rumour, fair)
    link = serving(campaign)
    player = visit("desktop", f"{link.url}#at/rumour")
    page = player.page
    expect(page.locator("#page")).to_contain_text("Hush money")
    player.press("#calendar-tab")
    expect(page.locator("#calendar")).to_contain_text("Hush fair")
    player.press("#trip-tab")
    player.find("Hush")
    expect(page.locator("#routes")).to_contain_text("Hush")
    player.press("#log-tab")
    page.fill("#search", "hush")
    expect(page.locator("#found")).to_contain_text("Hush")
    link.show(adding(campaign, *(replace(each, secret=True) for each in (hush, rumour, fair))))
    expect(page.locator("body")).not_to_contain_text("Hush")
    player.press("#place-tab")
    expect(page.locator("#place-title")).to_contain_text("Port01")


@on_each_device
def test_the_letters_of_the_routes_cover_no_name(visit, serving, device):
    link = serving(
        REACH,
        Planner(player_view(REACH)).plan(
            Trip(stops=(Stop(place=REACH.ship.place), Stop(place=place_of(REACH, BRUME)))), options=True
        ),
    )
    player = visit(device, link.url)
    expect(player.page.locator("#choices .letter")).to_have_count(4)
    player.settle()
    letters, names = player.page.evaluate(
        "[playersPage.map.letterBoxes, playersPage.map.tiles.names(playersPage.map)]"
    )
    assert len(letters) >= 4 and len(names) > 15
    assert not any(overlap(padded(letter, -2), name) for letter in letters for name in names)


def test_a_phones_search_box_and_buttons_leave_room_for_the_names_at_a_routes_ends(visit, serving):
    ends = find_star(REACH, "Morrow"), find_star(REACH, "Saltmarsh")
    trip = Trip(stops=tuple(Stop(place=place_of(REACH, star)) for star in ends))
    player = visit("phone", serving(REACH, Planner(player_view(REACH)).plan(trip)).url)
    expect(player.page.locator("#choices .card").first).to_be_visible()
    player.page.evaluate("playersPage.map.frame(playersPage.state.options, {always: true})")
    search, buttons = (player.page.locator(name).bounding_box() for name in ("#search", ".map-buttons"))
    name = 28  # pixels, from a star to the far side of its name
    assert all(
        search["y"] + search["height"] + name < player.spot(star)[1] < buttons["y"] - name for star in ends
    )

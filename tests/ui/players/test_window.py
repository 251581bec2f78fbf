import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QLabel

from starnav import Planner
from starnav.model import Campaign, Entry, Hazard, Lane, Plan, Settings, Ship, Star, Stop, Trip
from starnav.model.battle import Battle
from starnav.model.places import place_of
from starnav.ui.core import jobs
from starnav.ui.files import opening
from starnav.ui.players.window import PlayerWindow
from starnav.voyage.flight import Flight
from tests.render.charts import ring
from tests.ui.map.looking import alike, picture

ASTER, BRUME = Star(id="a", name="Aster", x=0, y=0), Star(id="b", name="Brume", x=0, y=-4)
OPEN = [ASTER, BRUME, Ship(name="Kestrel", place=place_of(Campaign(), ASTER))]
DEN = Star(id="den", name="Pirate Den", x=26, y=-2, secret=True)
SECRETS = [
    DEN,
    Lane(id="way", a="a", b="den"),
    Hazard(id="maw", polygons=ring(0, -2, 1), penalty=-5, secret=True),
]


@pytest.fixture
def both(open_window, qtbot):
    def open_(records):
        before = set(QApplication.topLevelWidgets())
        window = open_window(Campaign.of(records), features=["view", "players"])
        window.commands["player_window"].trigger()
        (players,) = (w for w in set(QApplication.topLevelWidgets()) - before if isinstance(w, PlayerWindow))
        qtbot.waitExposed(players)
        return window, players

    return open_


def plan(window, players, qtbot, end):
    campaign = window.session.campaign
    route = Planner(campaign).route("Aster", end)
    trip = Trip(stops=(Stop(place=route.start), Stop(place=route.places[-1])))
    window.session.set_plan(Plan(trip=trip, ship=campaign.ship, route=route, true_map=True))
    qtbot.waitUntil(lambda: not any(job.busy for job in window.findChildren(jobs.Latest)), timeout=20_000)
    return route


def words(players):
    return [label.text() for label in players.findChildren(QLabel)]


def test_it_looks_as_if_the_secrets_had_never_been_added(both, qtbot):
    (window, players), (plain_window, plain) = both(OPEN + SECRETS), both(OPEN)
    assert window.canvas.view != plain_window.canvas.view
    assert picture(players.map) == picture(plain.map)
    true = plan(window, players, qtbot, "Brume")
    plan(plain_window, plain, qtbot, "Brume")
    assert players.map.scene.route == plain.map.scene.route != true
    assert words(players) == words(plain)
    assert {"Kestrel at Aster", "1 Jan 3200 00:00"} <= set(words(players))
    assert players.route.text().startswith("Aster → Brume")


def test_a_secret_route_is_shown_only_while_it_is_revealed(both, qtbot):
    window, players = both(OPEN + SECRETS)
    hidden = picture(players.map)
    plan(window, players, qtbot, "Pirate Den")
    assert picture(players.map) == hidden
    window.session.edit("Reveal", [replace(DEN, secret=False)])
    assert "way" in players.map.scene.campaign.lanes
    qtbot.waitUntil(lambda: "Pirate Den" in players.route.text())
    window.session.undo()
    assert not players.route.text()
    assert picture(players.map) == hidden


def test_it_follows_the_gm_or_stays_put(both):
    window, players = both(OPEN + SECRETS)
    window.canvas.pan(QPointF(50, 0))
    assert players.map.view[:2] == window.canvas.view[:2]
    stayed = players.map.view
    window.canvas.centre_on(DEN.x, DEN.y)
    assert players.map.view == stayed
    window.commands["player_follow"].trigger()
    window.canvas.pan(QPointF(50, 0))
    assert players.map.view == stayed


def test_it_follows_no_jump_to_a_route_on_the_true_map(both, qtbot):
    window, players = both(OPEN)
    plan(window, players, qtbot, "Brume")
    stayed = players.map.view
    window.canvas.centre_on(3, -2)
    assert players.map.scene.route and players.map.view == stayed


def test_it_tells_the_last_event_and_draws_the_trail(both):
    window, players = both(OPEN)
    campaign = window.session.campaign
    flight = Flight.begin(campaign, campaign.ship, Planner(campaign).route("Aster", "Brume").legs, seed=1)
    flight.roll("end")
    window.session.edit("Fly", flight.campaign.records())
    assert "Brume" in players.event_line.text()
    assert players.ship.text() == "Kestrel at Brume"
    assert players.map.scene.trail == window.canvas.scene.trail == [[(0, 0, 0), (0, -4, 0)]]


def test_a_battle_takes_the_maps_place_while_it_is_shown(both):
    window, players = both([*OPEN, Settings(spaces=("t-space", "void"))])
    window.session.edit("Set up", [Battle(id="battle")])
    assert players.map.isVisible()
    window.session.edit("Show", [Battle(id="battle", shown=True)])
    assert (players.map.isVisible(), players.battle.isVisible()) == (False, True)
    window.session.undo()
    assert (players.map.isVisible(), players.battle.isVisible()) == (True, False)


def test_full_screen_and_closing(both, qtbot):
    window, players = both(OPEN)
    menu = window.menus["View/Player window full screen"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert players.isFullScreen()
    qtbot.keyClick(players.map, Qt.Key.Key_Escape)
    assert not players.isFullScreen()
    players.close()
    assert not window.commands["player_window"].isChecked()
    window.commands["player_window"].trigger()
    assert players.isVisible()
    window.close()
    assert not players.isVisible()


@pytest.mark.parametrize(
    ("book", "text"), [("dark-stars", "Hull 60 of 60"), ("cepheus", "Fuel 2 of 2 parsecs"), ("plain", "")]
)
def test_it_shows_the_hull_and_the_fuel_where_the_book_has_them(both, book, text):
    _, players = both([*OPEN, Settings(rules=book)])
    assert players.condition.text() == text and players.condition.isVisible() == bool(text)


def test_a_click_opens_the_page_that_the_crew_knows_and_hiding_closes_it(both, qtbot):
    rumour = Entry(id="tale", of="b", name="Ghost ship", category="rumour", secret=True)
    brume = replace(BRUME, notes="Smugglers run to [[Pirate Den]].", gm_notes="A trap")
    window, players = both([ASTER, brume, DEN, rumour])
    assert not players.side.isVisible()
    qtbot.mouseClick(players.map, Qt.MouseButton.LeftButton, pos=players.map.to_pixel(0, -4).toPoint())
    text = players.side.page.toPlainText
    assert players.side.isVisible() and "Smugglers run to (unknown)." in text()
    assert not any(secret in text() for secret in ("Pirate", "trap", "Ghost"))
    window.session.edit("Reveal", [replace(rumour, secret=False)])
    assert "Ghost ship" in text()
    window.session.edit("Hide", [replace(brume, secret=True)])
    assert not players.side.isVisible() and not text()


def test_the_options_are_lettered_for_both_and_a_click_takes_one(open_window, qtbot):
    window = open_window(opening.SAMPLES[0].load())
    window.commands["player_window"].trigger()
    (players,) = window.session.audience
    qtbot.waitUntil(lambda: len(players.map.scene.letters) > 3, timeout=20_000)
    letters = players.map.scene.letters
    assert window.canvas.scene.letters == letters and players.deadline.text()
    first = players.side.options.cards[0]
    assert (first.letter.text(), first.name.text(), first.option.chosen) == ("A", "Fastest", False)
    qtbot.mouseClick(first, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: first.option.chosen)
    assert window.session.plan.route == letters[0][1] and players.map.scene.letters == letters
    players.close()
    assert window.canvas.scene.letters == ()


def test_a_lone_route_has_its_odds_under_the_map_and_no_letter(both, qtbot):
    window, players = both(OPEN)
    plan(window, players, qtbot, "Brume")
    assert players.outlook.text().startswith("Arrives ") and "mishap" in players.outlook.text()
    assert not players.side.isVisible() and players.map.scene.letters == ()


def test_a_card_has_its_fuel_and_says_what_it_is_compared_with(both, qtbot):
    aster = replace(ASTER, tags=("refined fuel", "gas giant"))
    ship = replace(OPEN[-1], stats=(("jump", 4), ("fuel", 0)))
    window, players = both([aster, BRUME, ship, Settings(rules="classic-jump")])
    plan(window, players, qtbot, "Brume")
    other = players.side.options.cards[1]
    assert other.fuel.text() == "1 stop for fuel; tank empty on arrival"
    assert "longer than the fastest" in other.why.text()


@pytest.mark.parametrize(
    "secret",
    [
        Hazard(id="reef", polygons=ring(0, -4, 1), impassable=True, secret=True),
        Hazard(id="maw", polygons=ring(0, -2, 1), penalty=-9, secret=True),
        Lane(id="gate", a="a", b="b", hours=1.0, secret=True),
    ],
)
def test_planning_on_the_true_map_shows_the_same_with_and_without_a_secret(open_window, qtbot, secret):
    def seen(*secrets):
        others = [Star(id="c", name="Cinder", x=3, y=-2), Star(id="d", name="Dune", x=0, y=-2)]
        window = open_window(Campaign.of([*OPEN, *others, *secrets]))
        session = window.session
        window.commands["player_window"].trigger()
        (players,) = session.audience
        window.commands["true_map"].trigger()
        stops = tuple(Stop(place=place_of(session.campaign, star)) for star in (ASTER, BRUME))
        session.set_trip(Trip(stops=stops, by=900.0))
        for _ in range(3):
            qtbot.wait(50)
            qtbot.waitUntil(lambda: not any(j.busy for j in window.findChildren(jobs.Latest)), timeout=20_000)
        assert session.ballot and not any(option.chosen for option in session.ballot.options)
        return session.ballot, words(players), picture(players.map)

    (*said, drawn), (*plain, plainly_drawn) = seen(secret), seen()
    assert said == plain and alike(drawn, plainly_drawn)

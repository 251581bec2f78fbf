"""`make screenshots`: the pictures in the README and the manual, from the real window and the samples."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QDeadlineTimer, QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from starnav.battle.turns import next_turn
from starnav.export import Scope, write_gazetteer, write_itinerary, write_map
from starnav.generate import Recipe, generate
from starnav.model import Stop, Trip
from starnav.model.battle import Battle, Fleet, Order, Terrain, Warship
from starnav.model.entries import ids_under
from starnav.model.lookup import find_star
from starnav.model.places import place_of
from starnav.paths import DOCS, MAPS
from starnav.ui import app
from starnav.ui.app import build_window
from starnav.ui.core import jobs
from starnav.ui.files import opening
from starnav.ui.shell.campaigns import new_document
from tests.web.browser import Visitor, chromium

IMAGES = DOCS / "images"


def settle(window):
    deadline, calm = QDeadlineTimer(60_000), 0
    while calm < 10:
        assert not deadline.hasExpired(), "the window never came to rest"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the event loop would
        time.sleep(0.05)
        busy = any(job.busy for job in window.findChildren(jobs.Latest))
        calm = 0 if busy or not window.canvas.settled else calm + 1


def shoot(window, name, widget=None):
    settle(window)
    (widget or window).grab().save(str(IMAGES / f"{name}.png"))


def sample(number):
    return shown(opening.SAMPLES[number].load())


def shown(campaign):
    window = build_window(new_document(None, campaign))
    window.show()
    window.activateWindow()
    settle(window)
    return window


def opened_by(window, command):
    before = set(QApplication.topLevelWidgets())
    command() if callable(command) else window.commands[command].trigger()
    [opened] = [w for w in QApplication.topLevelWidgets() if w not in before and w.isVisible()]
    return opened


def dialog(window, command, name):
    opened: QWidget = opened_by(window, command)
    shoot(window, name, opened)
    opened.close()


def a_battle():
    def ship(name, fleet, x, y, facing, **fields):
        return Warship(id=name, name=name, fleet=fleet, x=x, y=y, facing=facing, radius=1, **fields)

    return Battle(
        id="battle",
        fleets=(Fleet(id="convoy", name="Convoy"), Fleet(id="pickets", name="Pickets")),
        ships=(
            ship("Heron", "convoy", 10, 30, 80),
            ship("Tern", "convoy", 14, 38, 70),
            ship("Lance", "pickets", 60, 14, 250),
            ship("Pike", "pickets", 0, 0, 0, state="reserve", order=Order(turn=3, section=5)),
        ),
        terrain=(
            Terrain(id="planet", kind="planet", x=36, y=20, radius=5, atmosphere=1.5),
            Terrain(id="nebula", kind="nebula", x=56, y=36, radius=7),
            Terrain(id="null", kind="null_field", x=16, y=11, radius=6),
        ),
    )


def places():
    window = shown(generate(Recipe(stars=28, seed=11)))
    campaign = window.session.campaign
    fullest = max(campaign.stars, key=lambda key: len(ids_under(campaign.entries, key)))
    window.session.select([fullest])
    window.show_panel("inspector")
    window.show_panel("page")
    shoot(window, "places")


def fuel():
    campaign = generate(Recipe(stars=28, seed=11, rules="classic-jump"))
    stars = sorted(campaign.stars.values(), key=lambda star: star.x - star.y)
    start, end = (place_of(campaign, star) for star in (stars[1], stars[-2]))
    window = shown(campaign.applied(campaign.edit("Place the ship", [replace(campaign.ship, place=start)])))
    window.session.set_trip(Trip(stops=(Stop(place=start), Stop(place=end))))
    shoot(window, "fuel")


def house_rules():
    """A house rule half made would show only its fault, so both bands are moved."""
    window = sample(0)
    opened = opened_by(window, "house_rules")
    settle(window)
    opened.parts.go(("steps", "navigation"))
    for name, totals in (("Total 1", "-7 or less"), ("Total 2", "-6 to -3")):
        settle(window)
        [box] = [w for w in opened.findChildren(QWidget) if w.accessibleName() == name and w.isVisible()]
        box.selectAll()
        QTest.keyClicks(box, totals)
    shoot(window, "house-rules", opened)
    opened.close()


def jump_map():
    """The first sample, with made-up codes."""
    campaign, rng = opening.SAMPLES[0].load(), random.Random(4)

    def world(star):
        size, water = rng.randrange(10), rng.choice([0, 0, 3, 5, 7, 8])
        port, people, tech = rng.choice("AABBCCDE"), rng.randrange(300, 999), rng.choice("789ABC")
        uwp = f"{port}{size}{size}{water * bool(size)}{people}-{tech}"
        bases = rng.choice(["", "", "S", "N", "NS"]) * (uwp[0] in "ABC")
        facts = {
            "UWP": uwp,
            "Bases": bases,
            "PBG": f"10{rng.randrange(3)}",
            "Remarks": "Cp" * (star.name == "Cinder"),
        }
        return replace(star, facts=tuple(facts.items()))

    worlds = [world(star) for star in sorted(campaign.stars.values(), key=lambda star: star.id)]
    campaign = campaign.applied(campaign.edit("Codes", worlds, delete=[*campaign.hazards, *campaign.labels]))
    write_map(
        IMAGES / "jump-map.png", campaign, scope=Scope(around="Cinder", jump=3), style="print", width=700
    )


def players_page(scratch):
    from playwright.sync_api import sync_playwright

    [path] = write_map(scratch / "map.html", opening.SAMPLES[0].load(), format="web")
    with sync_playwright() as driver:
        player = Visitor(driver.chromium.launch(executable_path=chromium()), "desktop", path.as_uri())
        player.find("Brume")
        player.press("#ways summary")
        player.press("#whole")
        player.page.wait_for_timeout(1000)
        player.page.screenshot(path=IMAGES / "players-page.png")


def main(scratch):
    application = app.application()
    window = sample(0)
    session = window.session
    shoot(window, "planning")
    [page] = write_itinerary(scratch / "trip.pdf", session.campaign, session.plan)
    subprocess.run(["pdftoppm", "-r", "100", "-png", "-singlefile", page, IMAGES / "itinerary"], check=True)
    [book] = write_gazetteer(scratch / "book.pdf", session.campaign, gm=True)
    command = ["pdftoppm", "-r", "100", "-f", "3", "-png", "-singlefile", book, IMAGES / "gazetteer"]
    subprocess.run(command, check=True)
    dialog(window, "export_itinerary", "export")
    dialog(window, "player_window", "player-window")
    dialog(window, lambda: opening.open_paths(window, [MAPS / "ashen-marches.geojson"]), "import")

    window.commands["set_out"].trigger()
    for total in (4, 18, 1):  # a leg on its lane; then a check is called for, and comes up 1
        settle(window)
        QTest.keyClicks(window.panels["voyage"].content.prompts.die, str(total))
        QTest.keyClick(window.panels["voyage"].content.prompts.die, Qt.Key.Key_Return)
    shoot(window, "voyage")

    window = sample(0)
    window.commands["clear_trip"].trigger()
    window.toast.hide()
    window.use_tool("hazard")
    window.session.select([find_star(window.session.campaign, "Knell").id])
    window.show_panel("inspector")
    shoot(window, "drawing")
    opened = opened_by(window, "new_sector")
    opened.form.widget("seed").selectAll()
    QTest.keyClicks(opened.form.widget("seed"), "7")
    shoot(window, "new-sector", opened)

    fuel()
    places()
    house_rules()

    window = sample(2)
    window.commands["view_3d"].trigger()
    shoot(window, "heights")
    jump_map()
    players_page(scratch)

    window = sample(3)
    shoot(window, "other-spaces")
    window.session.edit("Set up a battle", [next_turn(a_battle())])
    dialog(window, "panel_battle", "battle")
    jobs.stop_all()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STARNAV_HOME"] = folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        IMAGES.mkdir(exist_ok=True)
        main(Path(folder))

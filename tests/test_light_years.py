"""A campaign in light years says so everywhere, and stores what one in parsecs would."""

import json
import re

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QTextEdit, QWidget

from starnav.document import load
from starnav.errors import StarnavError
from starnav.export import write_gazetteer
from starnav.export.request import FORMATS
from starnav.formats import Options, geojson, read_map, starlist
from starnav.generate import Recipe, generate
from starnav.model import Campaign, Settings, Ship, Star, Stop, Trip, words
from starnav.model.lookup import find_place
from starnav.model.places import place_of
from starnav.model.units import read_distance
from starnav.pages.page import page_of
from starnav.pages.plain import page_lines
from starnav.paths import RESOURCES
from starnav.routing import Planner
from starnav.rules import Rules, printed_tables, with_stat
from starnav.store.writing import write_files
from starnav.ui.editor.tools.ruler import reading
from starnav.ui.files.new_map import NewMap
from starnav.ui.importing.dialog import ImportDialog
from tests.export.charts import exported, pdf_pages
from tests.web.players import chart_text, part, parts_of, svg_of

STRAY = re.compile(r".{0,40}(?:\bpc\b|pc²|parsec).{0,20}", re.I)
LY = Settings(unit="ly", grid="free")


def sector(grid="free", rules="dark-stars"):
    campaign = generate(Recipe(stars=24, seed=3, grid=grid, unit="ly", rules=rules))
    stars = sorted(campaign.stars.values(), key=lambda star: star.x)
    return campaign, Trip(stops=tuple(Stop(place=place_of(campaign, s)) for s in (stars[0], stars[-1])))


def pair(tmp_path, grid="free"):
    stars = Star(id="a", name="A", x=0, y=0), Star(id="b", name="B", x=0, y=2)
    write_files({tmp_path / "a.starnav": Campaign.of([replace(LY, grid=grid), *stars])})
    return tmp_path / "a.starnav"


def test_a_distance_is_shown_and_read_in_the_campaigns_unit():
    assert words.distance(2, LY) == "6.5 ly"
    assert words.distance(2, replace(LY, grid="hex")) == "6.52 ly"
    assert [read_distance(text, "ly") for text in ("6.52", "2pc", "6.52 Light-Years", "2 parsecs")] == [2] * 4
    with pytest.raises(StarnavError, match="not a distance"):
        read_distance("far", "ly")


def test_points_are_typed_as_they_are_shown():
    place = find_place(Campaign(LY), "@32.6,0")
    assert (place.x, place.name) == (10, "Deep space (32.6, 0)")
    assert find_place(Campaign(LY), "@10,0pc") == place


def test_a_books_distances_and_rates_are_converted():
    plain = replace(LY, rules="plain")
    ship = with_stat(plain, with_stat(plain, Ship(), "range", "32.6"), "days_per_parsec", "2")
    rules = Rules(plain, ship)
    assert (rules.range, rules.stats["days_per_parsec"]) == (10, 6.52)
    assert rules.description == "7 d a jump, 2 d a light year, range 32.6 ly"
    assert printed_tables(LY)[0].headings[1] == "Time per light year"
    assert not STRAY.findall(str(printed_tables(replace(LY, spaces=("t-space", "void", "charged")))))


@pytest.mark.parametrize("grid", ["free", "hex"])
def test_the_range_that_a_refusal_asks_for_is_enough(cli, tmp_path, grid):
    path = pair(tmp_path, grid)
    refusal = cli("route", path, "A", "B", "--range", "5").output
    assert "needs range 6.52 ly" in refusal
    assert "Its range is 5 ly" in refusal
    for enough in ("6.52", "2pc"):
        answer = json.loads(cli("route", path, "A", "B", "--range", enough, "--json").output)
        assert answer["legs"][0]["distance"] == 2


def test_the_commands_never_speak_of_parsecs(cli, tmp_path):
    path = tmp_path / "made.starnav"
    flags = "--stars", 20, "--seed", 1, "--grid", "free", "--depth", 32.6, "--density", 0.04
    said = [cli("generate", *flags, "--distances", "ly", "-o", path)]
    campaign = load(path)
    assert 5 < max(s.z for s in campaign.stars.values()) - min(s.z for s in campaign.stars.values()) <= 10
    a, b, *_ = sorted(campaign.stars)
    said += [
        cli("info", path),
        cli("route", path, a, b),
        cli("fly", path, a, b, "--seed", 1),
        cli("odds", "--distance", "6", "--range", "4pc", "--distances", "ly"),
    ]
    assert [result.exit_code for result in said] == [0] * 5
    assert not STRAY.findall("\n".join(result.output for result in said))
    assert all(" ly" in result.output for result in said[2:])
    assert "'--radius'" in cli("export", path, "-o", tmp_path / "a.png", "--around", a, "--radius", 0).output


@pytest.mark.parametrize("rules", ["dark-stars", "plain"])
def test_the_handouts_never_speak_of_parsecs(qapp, rules):
    campaign, trip = sector(rules=rules)
    plan = Planner(campaign).plan(trip)
    for subject, format_ in [*(("itinerary", key) for key in FORMATS["itinerary"]), ("map", "atlas")]:
        data = exported(campaign, subject, format_, plan)
        text = " ".join(pdf_pages(data)) if format_ in ("pdf", "atlas") else data.decode()
        text = re.sub(r'base64,[^")]*|"days_per_parsec"', "", text)  # JSON keeps its keys
        assert not STRAY.findall(text), format_
        assert format_ == "json" or re.search(r"[\s_]ly\b", text), format_
    assert not STRAY.findall(reading(campaign, trip.stops[0].place, trip.stops[1].place))


@pytest.mark.parametrize("grid", ["free", "hex"])
def test_the_pages_and_the_gazetteer_never_speak_of_parsecs(qapp, tmp_path, grid):
    campaign, _ = sector(grid)
    texts = [
        line for star in campaign.stars.values() for line in page_lines(campaign, page_of(campaign, star))
    ]
    for suffix in ("pdf", "html", "md"):
        [path] = write_gazetteer(tmp_path / f"book.{suffix}", campaign, gm=True)
        text = " ".join(pdf_pages(path.read_bytes())) if suffix == "pdf" else path.read_text("utf-8")
        texts.append(re.sub(r"base64,[\w+/=]*", "", text))
        assert re.search(r"\d\sly\b", texts[-1]), suffix
    assert not STRAY.findall("\n".join(texts))


def test_the_generators_tables_name_no_unit_of_distance():
    files = list((RESOURCES / "systems").iterdir())
    assert files and not STRAY.findall("\n".join(path.read_text("utf-8") for path in files))


@pytest.mark.parametrize("rules", ["dark-stars", "plain"])
def test_the_players_web_page_never_speaks_of_parsecs(qapp, rules):
    campaign, trip = sector(rules=rules)
    page = exported(campaign, "map", "web", Planner(campaign).plan(trip))
    answers = {name: part(page, name) for name in parts_of(page) if not name.startswith("tile")}
    answers["legend"] = svg_of(answers["legend"]["picture"])
    assert not STRAY.findall(f"{answers} {chart_text(page)}")
    assert all(re.search(r"\d ly\b", str(answers[name])) for name in ("state", "pages", "ways"))


def test_the_unit_and_the_stars_survive_files(tmp_path):
    campaign, _ = sector()
    (tmp_path / "a.geojson").write_bytes(geojson.dumps(campaign))
    assert load(tmp_path / "a.geojson").settings.unit == "ly"
    (tmp_path / "a.csv").write_bytes(starlist.dumps(campaign))
    back = read_map([tmp_path / "a.csv"], Options(distances="source")).campaign
    assert back.settings.unit == "ly"
    places = [sorted(star.x for star in each.stars.values()) for each in (campaign, back)]
    assert places[1] == pytest.approx(places[0], abs=1e-8)


def test_a_script_that_imports_light_years_gets_them_only_by_asking(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Name,x (ly),y (ly)\nA,0,0\nB,6.52,0\nC,20,0\n")
    assert "--distances ly" in cli("import", tmp_path / "a.csv", "-o", tmp_path / "a.starnav").output
    assert load(tmp_path / "a.starnav").settings.unit == "pc"
    said = cli("import", tmp_path / "a.csv", "--distances", "ly", "--radius", 7, "-o", tmp_path / "b.starnav")
    campaign = load(tmp_path / "b.starnav")
    assert (campaign.settings.unit, len(campaign.stars)) == ("ly", 2)
    assert not STRAY.findall(said.output)


def words_in(widget):
    for each in (widget, *widget.findChildren(QWidget)):
        if isinstance(each, QComboBox) and each.accessibleName() == "Distances":
            continue
        if not each.isVisibleTo(widget):
            continue
        yield from (each.toolTip(), each.accessibleName(), each.accessibleDescription())
        yield from (str(each.property(name) or "") for name in ("text", "placeholderText"))
        if isinstance(each, QComboBox):
            yield from map(each.itemText, range(each.count()))
        if isinstance(each, QTextEdit):
            yield each.toPlainText()


@pytest.mark.parametrize("rules", ["dark-stars", "plain"])
def test_the_window_follows_the_option(open_window, qtbot, rules):
    campaign, trip = sector(rules=rules)
    window = open_window(campaign.applied(campaign.edit("", [replace(campaign.settings, unit="pc")])))
    session = window.session
    session.set_trip(trip)
    session.select([trip.stops[0].place.star])
    qtbot.waitUntil(lambda: session.plan is not None, timeout=30_000)
    panels = [key for key in window.panels if key != "battle"]

    def panels_text():
        return "\n".join(text for key in panels for text in words_in(window.show_panel(key)))

    def opened(command):
        before = set(QApplication.topLevelWidgets())
        window.commands[command].trigger()
        return next(w for w in QApplication.topLevelWidgets() if w not in before and w.isVisible())

    assert STRAY.findall(panels_text())
    options = opened("options")
    qtbot.keyClick(options.forms["Campaign"].widget("unit"), Qt.Key.Key_Down)
    assert session.campaign.settings.unit == "ly"
    qtbot.waitUntil(lambda: not STRAY.findall(panels_text()), timeout=5000)
    for dialog in (options, *map(opened, ("quick_roll", "export_map"))):
        assert not STRAY.findall("\n".join(words_in(dialog)))
        dialog.close()

    form = window.show_panel("inspector").form
    qtbot.waitUntil(lambda: form.ids == {trip.stops[0].place.star})
    box = next(
        source.widget for field, source in zip(form.fields, form.inputs, strict=True) if field.title == "x"
    )
    for typed, parsecs in (("32.6", 10), ("4 pc", 4)):
        box.selectAll()
        qtbot.keyClicks(box, typed)
        qtbot.keyClick(box, Qt.Key.Key_Return)
        assert session.campaign.stars[trip.stops[0].place.star].x == parsecs
    assert box.text() == "13.04 ly"


def test_a_new_map_and_an_import_can_be_in_light_years(open_window, qtbot, tmp_path):
    window = open_window(Campaign())
    (tmp_path / "a.csv").write_text("Name,x (ly),y (ly)\nA,0,0\nB,6.52,0\n")
    importing = ImportDialog(window, [tmp_path / "a.csv"])
    importing.show()
    qtbot.waitUntil(lambda: importing.preview is not None)
    assert importing.preview.imported.campaign.settings.unit == "ly"
    assert importing.form.widget("radius").quantity.unit == "ly"
    importing.close()

    window.commands["new_map"].trigger()
    new = window.findChild(NewMap)
    qtbot.keyClick(new.form.widget("unit"), Qt.Key.Key_Down)
    qtbot.mouseClick(new.create_button, Qt.MouseButton.LeftButton)
    assert window.session.campaign.settings.unit == "ly"

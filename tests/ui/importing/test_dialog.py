import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from starnav import load
from starnav.formats import read_map
from starnav.model import Campaign, Settings, Star
from starnav.ui.importing.dialog import ImportDialog
from starnav.ui.importing.results import ReportDialog
from tests.formats.samples import CSV, EAST_TAB, REPORTS, TAB, XML, lanes_of
from tests.ui.widgets.driver import pick

HOME = Campaign.of([Settings(name="Home", grid="free"), Star(id="home", name="Home", x=-5, y=0)])


@pytest.fixture
def window(open_window):
    return open_window(HOME, features=["importing"])


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def click(qtbot):
    return lambda widget: qtbot.mouseClick(
        widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2)
    )


def ready(qtbot, window):
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(dialog.import_button.isEnabled)
    return dialog


def test_a_file_becomes_a_new_campaign_and_ends_with_a_report(qtbot, window, file, choose_files, click):
    choose_files(file("stars.csv", CSV + "Lost,,,,\n"))
    window.commands["import"].trigger()
    dialog = ready(qtbot, window)
    dialog.form.widget("radius").selectAll()
    qtbot.keyClicks(dialog.form.widget("radius"), "100\r")
    qtbot.keyClicks(dialog.name, "Near")
    click(ready(qtbot, window).import_button)
    stored = load(window.session.document.path)
    assert (stored.settings.name, len(stored.stars)) == ("Near", 3)
    assert "line 6: its x, y or z is missing" in window.findChild(ReportDialog).text.toPlainText()


def test_pasted_cells_are_mapped_and_added_in_one_step(qtbot, window, click):
    window.session.import_requested.emit(["Stern\tOst\tNord\nAster\t3,26\t0\nBrume\t0\t6,52\n"])
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(lambda: "no columns were recognised" in dialog.problem.text())
    assert not dialog.import_button.isEnabled()
    qtbot.keyClicks(dialog.tables[0].choices[1], "x")
    qtbot.keyClicks(dialog.tables[0].choices[2], "y")
    qtbot.keyClicks(dialog.form.widget("units"), "L")
    window.session.edit("Meanwhile", delete=["home"])
    before = window.session.campaign
    click(ready(qtbot, window).import_button)
    places = {
        star.name: (round(star.x, 6), round(star.y, 6)) for star in window.session.campaign.stars.values()
    }
    assert places == {"Aster": (1, 0), "Brume": (0, 2)}
    window.session.undo()
    assert window.session.campaign == before


def test_a_guessed_position_can_be_corrected(qtbot, window, file, choose_files, click):
    file("west.xml", XML)
    window.session.import_requested.emit([file("west.tab", TAB)])
    choose_files(file("east.tab", EAST_TAB))
    click(ready(qtbot, window).add_button)
    dialog = ready(qtbot, window)
    assert dialog.sectors.item(1, 0).text() == "east (a guess)"
    qtbot.keyClick(dialog.sectors.boxes[1][0], Qt.Key.Key_Down)
    click(ready(qtbot, window).import_button)
    assert "Dusk-Ember" in lanes_of(window.session.campaign)


def test_a_bad_file_or_cancel_changes_nothing(qtbot, window, file, click):
    window.session.import_requested.emit([file("good.csv", CSV), file("bad.csv", "name,x,y\nA,nan,1\n")])
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(lambda: "bad.csv: line 2: NaN" in dialog.problem.text())
    assert not dialog.import_button.isEnabled()
    click(dialog.remove_button)
    click(ready(qtbot, window).add_to)
    assert dialog.job.busy
    click(dialog.cancel_button)
    qtbot.waitUntil(lambda: window.findChild(ImportDialog) is None)
    assert window.session.campaign == HOME


def test_a_clean_import_leaves_the_map_uncovered_and_offers_its_report(
    qtbot, window, file, choose_files, click
):
    choose_files(file("stars.csv", CSV))
    window.commands["import"].trigger()
    click(ready(qtbot, window).import_button)
    assert (window.toast.text.text(), window.findChild(ReportDialog)) == ("Imported 4 stars.", None)
    click(window.toast.findChild(QPushButton))
    assert "stars.csv" in window.findChild(ReportDialog).text.toPlainText()


def test_a_column_that_may_hide_stars_is_asked_about(qtbot, window, file, choose_files):
    choose_files(file("stars.csv", "Name,x,y,Players\nOpen,0,0,yes\nBase,1,1,no\n"))
    window.commands["import"].trigger()
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(lambda: "“Players” hides stars" in dialog.problem.text())
    assert not dialog.import_button.isEnabled()
    qtbot.keyClicks(dialog.tables[0].choices[3], "Kn")
    stars = ready(qtbot, window).preview.imported.campaign.stars.values()
    assert {star.name: star.secret for star in stars} == {"Open": False, "Base": True}


def test_the_maps_own_book_is_named_and_another_can_be_chosen(qtbot, window, file, click):
    window.session.import_requested.emit([file("west.tab", TAB)])
    dialog = ready(qtbot, window)
    books = dialog.book.widget("rules")
    assert books.currentText() == "The map's own: Classic jump"
    pick(books, "Plain travel")
    click(dialog.add_to)
    assert not books.isEnabled()
    assert ready(qtbot, window).preview.imported.campaign.settings.rules == "dark-stars"
    click(dialog.as_new)
    click(ready(qtbot, window).import_button)
    assert load(window.session.document.path).settings.rules == "plain"


def test_sectors_are_ticked_on_a_plan(qtbot, window, file, click):
    for x, name in enumerate(["West", "Mid", "East"]):
        file(f"{name}.xml", f"<Sector><Name>{name}</Name><X>{x}</X><Y>0</Y></Sector>")
        folder = file(f"{name}.tab", TAB).parent
    window.session.import_requested.emit([folder])
    dialog = ready(qtbot, window)
    click(dialog.plan.none)
    assert not dialog.import_button.isEnabled() and "Tick" in dialog.problem.text()
    grid = dialog.plan.grid
    for column in (0, 2):
        cell = grid.visualItemRect(grid.item(0, column))
        qtbot.mouseClick(
            grid.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(cell.left() + 9, cell.center().y())
        )
    click(ready(qtbot, window).import_button)
    assert {sector.name for sector in window.session.campaign.sectors.values()} == {"West", "East"}


def test_an_update_shows_its_differences_first_and_is_undone_in_one_step(qtbot, open_window, click):
    old = read_map([REPORTS / "reimport/old/home.tab"]).campaign
    window = open_window(old, features=["importing"])
    window.session.import_requested.emit([REPORTS / "reimport/new/home.tab"])
    click(ready(qtbot, window).as_update)
    dialog = ready(qtbot, window)
    assert "Orrin (0101): zone none → “red”" in dialog.report.toPlainText()
    assert window.session.campaign == old
    click(dialog.import_button)
    assert (len(window.session.campaign.stars), len(window.session.campaign.sectors)) == (3, 1)
    window.session.undo()
    assert window.session.campaign == old


def test_a_guessed_encoding_can_be_put_right(qtbot, window, click):
    window.session.import_requested.emit([REPORTS / "cp1251.csv"])
    dialog = ready(qtbot, window)
    assert dialog.text.isVisible()
    qtbot.keyClicks(dialog.text.widget("encoding"), "Cy")
    qtbot.waitUntil(lambda: dialog.preview is not None and not dialog.preview.imported.report.warnings)
    click(ready(qtbot, window).import_button)
    assert "Вега" in {star.name for star in window.session.campaign.stars.values()}


def test_the_differences_are_not_listed_in_the_players_view(qtbot, open_window, click):
    window = open_window(read_map([REPORTS / "reimport/old/home.tab"]).campaign, features=["importing"])
    window.session.as_players = True
    window.session.import_requested.emit([REPORTS / "reimport/new/home.tab"])
    click(ready(qtbot, window).as_update)
    assert "not listed" in ready(qtbot, window).report.toPlainText()

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtPrintSupport import QPrintDialog

from starnav.export.handout import GM_MARK
from starnav.export.request import FORMATS
from starnav.ui.exporting.dialog import ExportDialog
from starnav.ui.route.state import RouteState
from tests.export.charts import chain, changing, flown, pdf_pages, plan_of, under


@pytest.fixture
def opened(open_window, qtbot):
    def open_(campaign, command="export_itinerary", plan=None):
        window = open_window(campaign, features=["exporting"])
        window.session.set_plan(plan)
        window.commands[command].trigger()
        return window, settled(qtbot, window.findChild(ExportDialog))

    return open_


def settled(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.status.text().startswith("Drawing"), timeout=20_000)
    return dialog


def click(qtbot, widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.rect().adjusted(8, 8, 0, 0).topLeft())


def test_it_saves_the_players_copy_unless_told_otherwise(opened, qtbot, choose_files, tmp_path):
    campaign = changing(chain(), "maw", secret=True)
    window, dialog = opened(campaign, plan=plan_of(campaign, true_map=True))
    assert not dialog.preview.page.pixmap().isNull()
    choose_files(tmp_path / "trip.pdf")
    click(qtbot, dialog.save_button)
    assert "players’ copy" in dialog.status.text()
    assert "Maw" not in pdf_pages((tmp_path / "trip.pdf").read_bytes())[0]
    click(qtbot, dialog.form.gm)
    assert not dialog.save_button.isEnabled()
    click(qtbot, settled(qtbot, dialog).save_button)
    assert "Maw" in pdf_pages((tmp_path / "trip.pdf").read_bytes())[0]
    window.session.see_as_players(True)
    assert dialog.preview.page.pixmap().isNull()
    assert not dialog.form.gm.isEnabled()
    assert not settled(qtbot, dialog).proof.copy.request.gm


def test_every_format_has_a_preview_that_follows_edits(opened, qtbot):
    campaign = flown(chain())
    window, dialog = opened(campaign, plan=plan_of(campaign))
    for subject, formats in FORMATS.items():
        for key in formats:
            dialog.form.choose(subject, key)
            request = settled(qtbot, dialog).proof.copy.request
            assert (request.subject, request.format) == (subject, key)
            assert dialog.preview.text.toPlainText() or not dialog.preview.page.pixmap().isNull()
    dialog.form.choose("log", "chat")
    window.session.edit("Rename", [changing(campaign, "s0", name="Aster").stars["s0"]])
    assert "Aster" in settled(qtbot, dialog).preview.text.toPlainText()


def test_the_gazetteer_is_saved_in_the_chosen_form(opened, qtbot, choose_files, tmp_path):
    _, dialog = opened(changing(chain(), "s1", secret=True), "export_gazetteer")
    assert "pages" in dialog.status.text()
    dialog.form.choose("gazetteer", "html")
    choose_files(tmp_path / "book.html")
    click(qtbot, settled(qtbot, dialog).save_button)
    page = (tmp_path / "book.html").read_text("utf-8")
    assert "Port00" in page and "Port01" not in page


def test_a_secret_route_is_refused_until_it_is_revealed(opened, qtbot):
    campaign = changing(chain(), "s1", secret=True)
    window, dialog = opened(campaign, plan=plan_of(campaign, true_map=True))
    assert "Port01" in dialog.preview.problem.text()
    assert not any(b.isEnabled() for b in (dialog.save_button, dialog.print_button, dialog.copy_button))
    window.session.see_as_players(True)
    assert "Port01" not in settled(qtbot, dialog).preview.problem.text()
    window.session.see_as_players(False)
    click(qtbot, settled(qtbot, dialog).reveal_button)
    assert settled(qtbot, dialog).save_button.isEnabled()
    window.session.undo()
    assert not settled(qtbot, dialog).save_button.isEnabled()


def test_a_secret_route_can_be_replanned(open_window, qtbot):
    campaign = changing(chain(), "lane", secret=True)
    window = open_window(campaign, features=["route", "exporting"])
    window.commands["true_map"].trigger()
    window.session.set_trip(plan_of(campaign, true_map=True).trip)
    qtbot.waitUntil(lambda: not window.findChild(RouteState).busy, timeout=20_000)
    window.commands["export_itinerary"].trigger()
    dialog = settled(qtbot, window.findChild(ExportDialog))
    click(qtbot, dialog.replan_button)
    qtbot.waitUntil(dialog.save_button.isEnabled, timeout=20_000)
    assert window.session.campaign.lanes["lane"].secret
    assert not dialog.proof.copy.plan.route.legs[0].charted


def test_secret_fuel_is_named_and_offers_only_to_replan(opened):
    campaign = changing(under("classic-jump", chain()), "s1", tags=("gas giant",), gm_tags=("refined fuel",))
    _, dialog = opened(campaign, plan=plan_of(campaign, true_map=True))
    assert "Port01" in dialog.preview.problem.text()
    assert (dialog.reveal_button.isVisible(), dialog.replan_button.isVisible()) == (False, True)


def test_it_warns_of_what_a_tab_file_loses(opened, qtbot):
    _, dialog = opened(changing(chain(), "lane", toll=40.0))
    dialog.form.choose("map", "tab")
    assert "these are lost: 1 toll" in settled(qtbot, dialog).status.text()


def test_without_a_route_it_says_what_to_do(opened):
    _, dialog = opened(chain())
    assert "no route yet" in dialog.preview.problem.text()
    assert not dialog.reveal_button.isVisible()


def test_copy_for_chat_steps_through_the_messages_and_copies_maps_as_pictures(opened, qtbot):
    campaign = chain(20)
    _, dialog = opened(campaign, plan=plan_of(campaign))
    messages = []
    while not messages or dialog.copy_button.text() != "Copy for chat":
        click(qtbot, dialog.copy_button)
        messages.append(QGuiApplication.clipboard().text())
    assert len(set(messages)) == len(messages) > 1
    assert "Port19 → Port20" in messages[-1]
    dialog.form.choose("map")
    click(qtbot, settled(qtbot, dialog).copy_button)
    assert QGuiApplication.clipboard().image().width() > 1000
    QGuiApplication.clipboard().clear()


def test_side_files_and_the_open_campaign_are_not_replaced_unasked(opened, qtbot, choose_files, tmp_path):
    window, dialog = opened(chain(), "export_map")
    dialog.form.choose("map", "starnav")
    choose_files(window.session.document.path)
    click(qtbot, settled(qtbot, dialog).save_button)
    assert "is the open campaign" in dialog.status.text()
    (side := tmp_path / "map.scene.json").write_text("mine")
    dialog.form.choose("map", "foundry")
    choose_files(tmp_path / "map.png")
    click(qtbot, settled(qtbot, dialog).save_button)
    assert (side.read_text(encoding="utf-8"), (tmp_path / "map.png").exists()) == ("mine", False)
    click(qtbot, dialog.replace_button)
    assert "grid" in side.read_text("utf-8")


def test_print_sends_the_chosen_pages(opened, qtbot, monkeypatch, tmp_path):
    def to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        dialog.printer().setFromTo(2, 2)
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", to_file)
    campaign = chain()
    _, dialog = opened(campaign, "print", plan_of(campaign))
    click(qtbot, dialog.form.gm)
    click(qtbot, settled(qtbot, dialog).print_button)
    (page,) = pdf_pages((tmp_path / "printed.pdf").read_bytes())
    assert GM_MARK in page
    assert "Page 2 of" in page

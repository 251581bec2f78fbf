"""The File menu: making, opening, copying and restoring campaigns, and saying whether they are on disk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QMessageBox

from starnav.document import Document, load
from starnav.files import file_stem
from starnav.model import Campaign, Change, Settings
from starnav.model.settings import Grid
from starnav.model.subsectors import new_frame
from starnav.model.units import Unit
from starnav.rules import with_book
from starnav.store.backups import backups, made_at, reason_for
from starnav.store.header import SUFFIX
from starnav.ui.core import jobs, theme
from starnav.ui.files import opening
from starnav.ui.shell.campaigns import start_campaign
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import basic
from starnav.ui.widgets.basic import label, literal, tip

_OPEN_FILTER = (
    "Campaigns and maps (*.starnav *.geojson *.json *.tab *.sec *.txt *.csv *.tsv *.xml);;All files (*)"
)


class Campaigns(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.state = label()
        self.state.setObjectName("saved")
        window.statusBar().addPermanentWidget(self.state)
        window.close_checks.append(self._nothing_unsaved)
        window.files_dropped.connect(partial(opening.open_paths, window))
        self.session.stored.connect(self._show_state)
        self.session.changed.connect(self._show_title)
        self.session.changed.connect(self._remember_rename)
        self._show_state()

    def new(self, grid: Grid, rules: str = "", unit: Unit = "pc") -> None:
        """`rules` is a book's name or text. Any but the usual one brings its ship and its calendar."""
        before = self.session.document
        frame = [new_frame()] if grid == "hex" else []
        campaign = Campaign.of([Settings(name="New sector", grid=grid, unit=unit), *frame])
        if rules not in ("", campaign.settings.rules):
            campaign = campaign.applied(with_book(campaign, rules, ship=True, calendar=True))
        start_campaign(self.window, campaign)
        if self.session.document is not before and "star" in self.window.tools:
            self.window.use_tool("star")

    def ask_new(self) -> None:
        from starnav.ui.files.new_map import NewMap

        basic.show_once(self.window, NewMap, self.window, self.new)

    def open(self) -> None:
        if paths := basic.ask_open(self.window, "Open", _OPEN_FILTER, many=True):
            opening.open_paths(self.window, paths)

    def save_copy(self) -> None:
        """If the campaign's own file has failed, work goes on in the copy."""
        document = self.session.document
        name = file_stem(self.session.campaign.settings.name) + SUFFIX
        self.window.commit_typing()
        if not (path := basic.ask_save(self.window, "Save a copy", name)):
            return
        if document.trouble:
            self._move_to(path)
        else:
            jobs.wait(self.window, "Saving a copy…", lambda _: document.save_copy(path), cancellable=False)
            offer = {"Work in the copy": partial(opening.open_paths, self.window, [path])}
            self.session.notify(f"Saved a copy as {path}.", offer)

    def _move_to(self, path: Path) -> None:
        self.session.move_to(path)
        self.session.notify(f"Everything is saved. You are now working in {path}.")

    def _other_file(self) -> Path | None:
        """The campaign's path, if something else lies there now."""
        document = self.session.document
        return document.path if document.replaced and document.path and document.path.is_file() else None

    def _offer_ways_on(self) -> None:
        offers: dict[str, Callable[[], object]] = {"Save a copy…": self.save_copy}
        text = f"{self.session.document.trouble} Your work is still here, in memory."
        if path := self._other_file():
            text = (
                f"Another file has replaced {path.name}. Your work is still here. "
                "Whichever you leave goes to File › Restore a backup."
            )
            offers = {
                "Keep mine": partial(self._keep_mine, self.session.document, path),
                "Open the other": partial(self._open_other, path),
            } | offers
        self.session.notify(text, offers, error=True)

    def _keep_mine(self, document: Document, path: Path) -> None:
        self.window.commit_typing()
        if document is self.session.document and document.replaced:
            self._move_to(path)

    def _open_other(self, path: Path) -> None:
        self.window.commit_typing()
        document = self.session.document
        document.backup_trouble = None
        document.back_up()
        if not document.backup_trouble or self.window.may_leave():
            self.session.open(opening.open_document(self.window, path))

    def reassure(self) -> None:
        self.window.commit_typing()
        if self._other_file():
            self._offer_ways_on()
        elif self.session.document.trouble:
            self.save_copy()
        else:
            text = f"Every edit is saved as you make it, in {self.session.document.path}."
            self.session.notify(text, {"Save a copy…": self.save_copy})

    def show_folder(self) -> None:
        if path := self.session.document.path:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))

    def restore(self, backup: Path) -> None:
        step = f"Restore the backup of {made_at(backup):%d %b %Y, %H:%M}"
        with self.session.reporting():
            now = self.session.campaign
            change = jobs.wait(self.window, "Reading the backup…", lambda _: now.becoming(load(backup), step))
            if not change.deltas:
                self.session.notify("That backup is the same as the campaign.")
            elif self.session.apply(change):
                self.session.offer_undo("The backup is restored.")

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in opening.recent():
            if path != self.session.document.path:
                text = literal(opening.recent_text(path))
                menu.addAction(text, partial(opening.open_paths, self.window, [path]))
        if menu.isEmpty():
            menu.addAction("No others yet").setEnabled(False)

    def list_backups(self, menu: QMenu) -> None:
        menu.clear()
        path = self.session.document.path
        for backup in backups(path) if path else ():
            text = f"{made_at(backup):%a %d %b %Y, %H:%M}  {reason_for(backup)}".strip()
            menu.addAction(text, partial(self.restore, backup))
        if menu.isEmpty():
            menu.addAction("None yet: one is made each time a campaign is opened or closed").setEnabled(False)

    def _show_title(self) -> None:
        # "[*]" is Qt's placeholder for a modified mark; doubled, it stays text.
        name = self.session.campaign.settings.name.replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name} – starnav")

    def _remember_rename(self, change: Change | None) -> None:
        if change and change.touches(Settings) and (path := self.session.document.path):
            opening.remember(path, self.session.campaign.settings.name)

    def _show_state(self) -> None:
        document = self.session.document
        self._show_title()
        self.state.setText("NOT SAVED" if document.trouble else "Saved")
        self.state.setStyleSheet(f"color: {theme.DANGER}; font-weight: bold" if document.trouble else "")
        self.state.setToolTip(tip(document.trouble or str(document.path)))
        if document.path:
            opening.remember(document.path, self.session.campaign.settings.name)
        if document.trouble:
            self._offer_ways_on()
        elif document.backup_trouble:
            self.session.notify(document.backup_trouble, error=True)
            document.backup_trouble = None

    def _nothing_unsaved(self) -> bool:
        """The one question that starnav asks, because no undo could bring this work back."""
        self.session.sync()
        if not self.session.document.trouble:
            return True
        box = QMessageBox(QMessageBox.Icon.Warning, "Not saved", "Some of your work is not on disk.")
        box.setParent(self.window, box.windowFlags())
        save = box.addButton("Save a copy…", QMessageBox.ButtonRole.AcceptRole)
        discard = box.addButton("Discard it", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(save)
        box.exec()
        if box.clickedButton() is save:
            with self.session.reporting():
                self.save_copy()
        return box.clickedButton() is discard or not self.session.document.trouble


def _open_sample(window: MainWindow, sample: opening.Sample) -> None:
    start_campaign(window, sample.load())


def install(window: MainWindow) -> None:
    files = Campaigns(window)
    for command in (
        Command(
            "new_hex",
            "New hex map",
            "File",
            partial(files.new, "hex"),
            "Ctrl+N",
            "file-plus-outline",
            10,
            toolbar=True,
        ),
        Command("new_free", "New free map", "File", partial(files.new, "free"), group=10),
        Command("new_map", "New map for another game…", "File", files.ask_new, group=10),
        Command("open", "Open…", "File", files.open, "Ctrl+O", "folder-open-outline", 11, toolbar=True),
        *(
            Command(
                f"sample_{s.file}",
                f"{s.name}: {s.about}",
                "File/Open a sample",
                partial(_open_sample, window, s),
                group=11,
            )
            for s in opening.SAMPLES
        ),
        Command("where_saved", "Where is it saved?", "File", files.reassure, "Ctrl+S", group=15),
        Command(
            "save_copy", "Save a copy…", "File", files.save_copy, "Ctrl+Shift+S", "content-save-outline", 15
        ),
        Command("show_folder", "Show its folder", "File", files.show_folder, group=15),
        Command("quit", "Quit", "File", window.close, "Ctrl+Q", group=99),
    ):
        window.add_command(command)
    window.add_list_menu("File/Open recent", files.list_recent, 11)
    window.add_list_menu("File/Restore a backup", files.list_backups, 15)

"""The import dialog. Its preview is the finished import, so the button only has to keep it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QRadioButton,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from starnav.document import load
from starnav.errors import StarnavError
from starnav.formats import Imported, Loaded, Options, Source, opened, read_map, source_of
from starnav.formats.catalogue import Catalogue
from starnav.formats.numbers import UNIT_NAMES
from starnav.formats.starlist import StarList
from starnav.model import Settings, player_view
from starnav.model.base import Value
from starnav.model.units import CHOICES, Unit
from starnav.progress import Progress
from starnav.rules import book_of
from starnav.store.header import is_store
from starnav.ui.core import jobs
from starnav.ui.importing.choosing import ENCODINGS, ask_folder, ask_maps
from starnav.ui.importing.plan import SectorPlan
from starnav.ui.importing.results import MapPicture, ReportDialog, report_text, without_flags
from starnav.ui.importing.tables import ColumnTable, SectorTable
from starnav.ui.map.thumbnail import thumbnail
from starnav.ui.shell.campaigns import start_campaign
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, icon_button, label, literal, row
from starnav.ui.widgets.book_choice import BookChoice
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, measure, number
from starnav.ui.widgets.inputs import Choice
from starnav.ui.widgets.job_bar import JobBar

Given = Path | str  # a file, or pasted text

_NOT_FOR_PLAYERS = "Update\n\nThe differences are not listed while the window shows the players' view."
_ITS_OWN = "The map's own"
_UNITS = {None: "As the headings say"} | UNIT_NAMES
_DISTANCES = {"source": _ITS_OWN} | {str(unit): name for unit, name in CHOICES.items()}
_DECIMALS = {None: "As the numbers show", ".": "Point: 1.5", ",": "Comma: 1,5"}


class _Text(Value, frozen=True):
    encoding: Any = ""  # a key of ENCODINGS


class _Choices(Value, frozen=True):
    units: Any = None  # a key of _UNITS
    decimal: Any = None  # a key of _DECIMALS
    radius: float | None = None
    scale: float | None = None


class _Book(Value, frozen=True):
    rules: str = ""  # these are as in Options
    distances: Any = "source"


class _Preview(NamedTuple):
    imported: Imported
    picture: QImage
    report: str


def _sources(given: Sequence[Given], encoding: str, progress: Progress) -> list[Source]:
    def source(item: Given) -> Path | Source:
        if isinstance(item, str):
            return source_of(item)
        return Loaded(item.name, load(item)) if not item.is_dir() and is_store(item) else item

    return opened([source(item) for item in given], progress, encoding)


class ImportDialog(Dialog):
    def __init__(self, window: MainWindow, given: Sequence[Given]) -> None:
        super().__init__(window, "Import", 1040, 620)
        self.main, self.given = window, list(dict.fromkeys(given))
        self.sources: list[Source] = []
        self.tables: dict[int, ColumnTable] = {}  # by the index of their source
        self.preview: _Preview | None = None
        self._unit: Unit = "pc"  # of the campaign that the import would give
        self.job = jobs.Latest(self)
        self.setAcceptDrops(True)
        self.setLayout(column(row(self._choices(), self._results()), self._foot(), margin=12))
        (self.add_to if isinstance(given[0], str) else self.as_new).setChecked(True)
        for way in (self.as_new, self.add_to, self.as_update):
            way.toggled.connect(lambda checked: self._read() if checked else None)
        self.finished.connect(self.job.cancel)
        window.session.changed.connect(self._campaign_changed)
        QTimer.singleShot(0, self, self._open)  # once it is laid out, so the picture has its size

    def _fields(self) -> list[Field]:
        def has_tables(*_: object) -> bool:
            return bool(self.tables)

        def has_stars(*_: object) -> bool:
            return any(isinstance(source, StarList | Catalogue) for source in self.sources)

        return [
            Field("units", "Units", _Choices, partial(Choice, _UNITS), when=has_tables),
            number(
                "scale",
                "Scale",
                _Choices,
                low=0.0001,
                step=1,
                wording="× {}",
                none="As it is",
                when=has_tables,
            ),
            Field("decimal", "Decimals", _Choices, partial(Choice, _DECIMALS), when=has_tables),
            measure(
                "radius",
                "Radius",
                _Choices,
                low=0.1,
                step=5,
                unit=lambda *_: self._unit,
                none="No limit",
                when=has_stars,
            ),
        ]

    def _choices(self) -> QWidget:
        self.files = QListWidget()
        self.files.setFixedHeight(4 * self.fontMetrics().height() + 16)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_button = icon_button("plus", "Add more files", self._add_files)
        self.folder_button = icon_button(
            "folder-plus-outline", "Add a folder", lambda: self._add(ask_folder(self))
        )
        self.remove_button = icon_button("minus", "Leave the selected file out", self._remove_file)
        self.as_new, self.add_to = (
            QRadioButton("As a new campaign"),
            QRadioButton("Added to the open campaign"),
        )
        self.as_update = QRadioButton("As an update of the open campaign")
        self.as_update.setToolTip("Take what changed in a newer copy of a file. Your own edits stay.")
        self.text = DraftForm(
            self.main.session, [Field("encoding", "Encoding", _Text, partial(Choice, ENCODINGS))]
        )
        self.text.present(_Text())
        self.text.changed.connect(self._open)
        self.text.hide()
        self.name = QLineEdit()
        self.name.setAccessibleName("Name of the new campaign")
        self.files.setAccessibleName("Files")
        self.form = DraftForm(self.main.session, self._fields(), while_typing=False)
        self.form.present(_Choices())
        books = partial(BookChoice, self.main.session.campaign.settings, {"": _ITS_OWN})
        self.book = DraftForm(
            self.main.session,
            [
                Field("rules", "Rulebook", _Book, books),
                Field("distances", "Distances", _Book, partial(Choice, _DISTANCES)),
            ],
        )
        self.book.present(_Book())
        self.book.changed.connect(self._read)
        self.sectors = SectorTable()
        self.placing = boxed(column(label("Sector positions", "heading"), self.sectors))
        self.placing.hide()
        self.form.changed.connect(self._read)
        self.sectors.changed.connect(self._read)
        self.sectors.refused.connect(lambda reason: self.status.setText(reason))
        layout = column(
            row(label("Files", "heading"), None, self.add_button, self.folder_button, self.remove_button),
            self.files,
            self.text,
            label("Import", "heading"),
            self.as_new,
            self.name,
            self.book,
            self.add_to,
            self.as_update,
            self.form,
            self.placing,
            None,
        )
        layout.setStretchFactor(self.placing, 100)
        side = boxed(layout)
        side.setFixedWidth(310)
        return side

    def _results(self) -> QWidget:
        self.sheets = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self.sheets.hide()
        self.map = MapPicture()
        self.problem = label(role="warning", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.map.setLayout(column(self.problem, margin=30))
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.report.setAccessibleName("Report")
        self.plan = SectorPlan()
        self.plan.changed.connect(self._read)
        layout = self.panes = column(self.sheets, self.plan, self.map, self.report)
        for widget, share in ((self.sheets, 6), (self.plan, 8), (self.map, 9), (self.report, 4)):
            layout.setStretchFactor(widget, share)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        results = boxed(layout)
        results.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        return results

    def _foot(self) -> QWidget:
        self.status = label(role="warning")
        self.bar = JobBar(self.job)
        self.job.busy_changed.connect(self._show_busy)
        self.cancel_button = button("Cancel", self.reject)
        self.import_button = button("Import", self._keep, primary=True)
        self.import_button.setEnabled(False)
        self.cancel_button.setAutoDefault(False)
        self.import_button.setDefault(True)
        layout = row(self.status, self.bar, self.cancel_button, self.import_button)
        layout.setStretch(0, 1)
        return boxed(layout)

    def _show_busy(self, busy: bool) -> None:
        self.import_button.setEnabled(not busy and self.preview is not None)

    def _add_files(self) -> None:
        self._add(ask_maps(self, "Add maps"))

    def _add(self, paths: list[Path]) -> None:
        if paths:
            self.given = list(dict.fromkeys([*self.given, *paths]))
            self._open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.main.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _remove_file(self) -> None:
        del self.given[self.files.currentRow()]  # with none selected, that is the last
        self.sectors.positions.clear()
        self._open()

    def _open(self) -> None:
        self.files.clear()
        self.files.addItems([item.name if isinstance(item, Path) else "Pasted cells" for item in self.given])
        self.remove_button.setEnabled(len(self.given) > 1)
        self.sources, self.preview = [], None
        self.job.start(
            partial(_sources, list(self.given), self.text.draft(_Text).encoding), self._opened, self._failed
        )

    def _opened(self, sources: list[Source]) -> None:
        mapped = {table.source.sheet.text: table.source for table in self.tables.values()}
        for table in self.tables.values():
            table.deleteLater()
        self.sheets.clear()
        self.sources, self.tables = sources, {}
        for index, source in enumerate(sources):
            if isinstance(source, StarList):
                self.tables[index] = ColumnTable(mapped.get(source.sheet.text, source))
                self.tables[index].changed.connect(self._read)
                self.sheets.addTab(self.tables[index], literal(source.name))
        self.sheets.setVisible(bool(self.tables))
        self.plan.show_sectors(sources)
        self.form.present()
        QTimer.singleShot(0, self, self._read)

    def _campaign_changed(self, change: object) -> None:
        if self.isVisible() and (not self.as_new.isChecked() or change is None):
            self._read()

    def _read(self) -> None:
        self.name.setEnabled(self.as_new.isChecked())
        self.book.setEnabled(self.as_new.isChecked())
        is_update = self.as_update.isChecked()
        self.import_button.setText("Update" if is_update else "Import")
        self.panes.setStretchFactor(self.report, 9 if is_update else 4)  # there the differences matter most
        if not self.sources:
            return
        session, size, ratio = self.main.session, self.map.size(), self.devicePixelRatioF()
        into, as_players = None if self.as_new.isChecked() else session.campaign, session.as_players
        unticked = self.plan.unticked
        sources = [
            self.tables[index].source if index in self.tables else source
            for index, source in enumerate(self.sources)
            if index not in unticked
        ]
        if not any(source.kind for source in sources):
            self.preview = None
            self.job.cancel()
            self._show_busy(busy=False)
            self.placing.hide()
            self._failed(StarnavError("Tick the sectors to import."))
            return
        absent = {self.plan.ticks[index].text() for index in unticked}
        choices = self.form.draft(_Choices)
        options = Options(
            units=choices.units,
            scale=choices.scale,
            decimal=choices.decimal,
            radius=choices.radius,
            rules=self.book.draft(_Book).rules if into is None else "",
            positions={name: at for name, at in self.sectors.positions.items() if name not in absent},
            distances=into.settings.unit if into else self.book.draft(_Book).distances,
            update=self.as_update.isChecked(),
        )

        def work(progress: Progress) -> _Preview:
            imported = read_map(sources, options, progress, into)
            shown = player_view(imported.campaign) if as_players else imported.campaign
            # The differences name the campaign's secret stars, and quote the GM's notes.
            text = _NOT_FOR_PLAYERS if as_players and options.update else report_text(imported.report)
            return _Preview(imported, thumbnail(shown, size, ratio), text)

        self.preview = None
        self.job.start(work, self._previewed, self._failed)

    def _previewed(self, preview: _Preview) -> None:
        self._unit = preview.imported.campaign.settings.unit
        self.form.present()
        imported = preview.imported
        unchanged = imported.change is not None and not imported.change.deltas
        self.preview = None if unchanged else preview
        self.map.show_picture(preview.picture)
        self.report.setPlainText(preview.report)
        if not imported.change:
            self.name.setPlaceholderText(imported.campaign.settings.name)
            if not self.book.draft(_Book).rules:
                own = f"{_ITS_OWN}: {book_of(imported.campaign.settings).title}"
                self.book.widget("rules").setItemText(0, own)
        self.sectors.show_placements(imported.placements)
        self.placing.setVisible(any(placement.by != "map" for placement in imported.placements))
        doubts = (
            "kept as you have it, or left out" if imported.report.differences else "left out or guessed at"
        )
        warned = f"Some of it was {doubts}: see the report." if imported.report.warnings else ""
        self.problem.clear()
        self._offer_encodings("".join(imported.report.warnings))
        self.status.setText("The campaign already has all of this." if unchanged else warned)

    def _offer_encodings(self, said: str) -> None:
        """The choice appears only once a file has needed it."""
        if "(--encoding)" in said:
            self.text.show()

    def _failed(self, error: StarnavError) -> None:
        self.map.show_picture(QImage())
        self.report.clear()
        self.status.clear()
        self.problem.setText(without_flags(str(error)))
        self._offer_encodings(str(error))

    def _keep(self) -> None:
        if not self.form.complete() or not (preview := self.preview):
            return
        campaign, report, _, change = preview.imported
        if not change and not self.book.complete():
            return
        session, before = self.main.session, self.main.session.document
        if change:
            if not session.apply(change):
                return
            if not report.differences:
                self.main.canvas.fit()
        else:
            named = replace(campaign.settings, name=self.name.text().strip() or campaign.settings.name)
            with session.reporting():
                start_campaign(self.main, campaign.applied(campaign.edit("", [named])))
            if session.document is before:
                return
        self.accept()
        window = self.main

        done = f"Updated: {report.summary}" if report.differences else f"Imported {report.summary}"
        if not change and campaign.settings.rules != Settings().rules:
            done += f". The rulebook is {book_of(campaign.settings).title}"

        def show_report() -> None:
            ReportDialog(window, done, report, preview.report).show()

        if report.warnings:
            show_report()
        else:
            session.notify(f"{done}.", {"Show the report": show_report})

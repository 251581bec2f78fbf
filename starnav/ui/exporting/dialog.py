"""The one dialog for every handout: choices on the left, and the result beside them."""

from collections.abc import Callable
from dataclasses import replace as replace_fields
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QPushButton

from starnav.errors import Cancelled, StarnavError
from starnav.export import outputs
from starnav.export.drawing import image, paint_pages, set_up_pages
from starnav.export.gate import Copy, admit
from starnav.export.markup import chat_messages
from starnav.model import Feature
from starnav.progress import Progress
from starnav.render import ensure_gui
from starnav.routing.report.crew_routes import SecretRoute
from starnav.ui.core import jobs
from starnav.ui.exporting.form import ExportForm
from starnav.ui.exporting.preview import Preview, Proof, page_image, proof
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, ask_save, button, column, icon_button, label, row
from starnav.ui.widgets.job_bar import JobBar

_SETTLE_MS = 60
_CHAT_PIXELS = 3000  # the longest side of a copied picture


def _names(paths: list[Path]) -> str:
    names = ", ".join(path.name for path in paths[:4])
    return f"{names} and {len(paths) - 4} more" if len(paths) > 4 else names


class ExportDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Export", 1100, 660)
        ensure_gui()
        self._window, self._session = window, window.session
        self.proof: Proof | None = None  # None until the preview matches the choices
        self._page = 0
        self._secrets: list[Feature] = []
        self._messages: list[str] = []
        self._copied = 0
        self._waiting: outputs.Files = {}  # made, but not yet on the disk
        self._described = ""
        self._warnings: list[str] = []
        self.form, self.preview = ExportForm(window), Preview()
        self.form.setFixedWidth(300)
        self.status, self._number = label(wrap=True), label()
        self.back = icon_button("chevron-left", "Previous page", lambda: self._turn(-1))
        self.forward = icon_button("chevron-right", "Next page", lambda: self._turn(1))
        self.reveal_button = self._button("Reveal to the crew", self._reveal, "eye-outline")
        self.replan_button = self._button("Replan on what the crew knows", self._replan, "routes")
        self.replace_button = self._button("Replace", self._store)
        self.copy_button = self._button("Copy for chat", self._copy, "content-copy")
        self.print_button = self._button("Print…", self._print, "printer-outline")
        self.save_button = self._button("Save…", self._save, "content-save-outline", primary=True)
        self.preview.offers.addWidget(self.reveal_button)
        self.preview.offers.addWidget(self.replan_button)
        foot = row(
            self.status,
            self.replace_button,
            self.back,
            self._number,
            self.forward,
            self.copy_button,
            self.print_button,
            self.save_button,
        )
        foot.setStretch(0, 1)
        self.setLayout(column(row(self.form, self.preview), foot, margin=10))
        self._job, self._timer = jobs.Latest(self), QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._render)
        foot.insertWidget(1, JobBar(self._job))
        self.preview.resized.connect(self._timer.start)
        self.form.changed.connect(self._chosen)
        self._session.changed.connect(self._outdate)
        for signal in (
            self._session.plan_changed,
            self._session.selection_changed,
            window.canvas.view_changed,
            window.canvas.look_changed,
        ):
            signal.connect(self._recheck)
        self._session.opened.connect(self.close)
        self.finished.connect(self._job.cancel)
        self.finished.connect(self._timer.stop)
        self._outdate()

    def _button(
        self, text: str, run: Callable[[], None], icon: str = "", *, primary: bool = False
    ) -> QPushButton:
        def reporting() -> None:
            try:
                run()
            except StarnavError as error:
                self._say(str(error), "danger")
            except Cancelled:
                self._say("Cancelled.")

        widget = button(text, reporting, icon, primary=primary)
        widget.setAutoDefault(False)
        return widget

    def _say(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        self.status.setProperty("role", role)
        self.status.style().polish(self.status)
        self.replace_button.hide()

    def _chosen(self) -> None:
        self._page = 0
        self._outdate()

    def _recheck(self) -> None:
        if self._inputs != (self.form.request(), self._session.plan):
            self._outdate()

    def _outdate(self) -> None:
        # While the main window is on the big screen, so may this dialog be.
        gms_eyes_only = not self._session.as_players
        if self.form.gm.isEnabled() != gms_eyes_only:
            self.form.gm.setEnabled(gms_eyes_only)
            self.preview.show_proof("", None)
            self.form.players.setChecked(True)
            self.form.suggest_star()
        self._inputs = self.form.request(), self._session.plan
        self.proof, self._messages, self._waiting = None, [], {}
        self._job.cancel()
        self._say("Drawing the preview…")
        self._show_buttons()
        self._timer.start()

    def _show_buttons(self) -> None:
        pages = len(self.proof.drawing.pages) if self.proof and self.proof.drawing else 0
        self._page = min(self._page, pages - 1) if pages else self._page
        for widget in (self.back, self._number, self.forward):
            widget.setVisible(pages > 1)
        self._number.setText(f"Page {self._page + 1} of {pages}")
        self.back.setEnabled(self._page > 0)
        self.forward.setEnabled(self._page < pages - 1)
        self.save_button.setEnabled(self.proof is not None)
        for each in (self.print_button, self.copy_button):
            each.setEnabled(self.proof is not None and (pages > 0 or self.form.subject != "map"))
        following = f"Copy message {self._copied + 1} of {len(self._messages)}"
        self.copy_button.setText(following if len(self._messages) > 1 else "Copy for chat")

    def _turn(self, step: int) -> None:
        self._page += step
        self._show_buttons()
        self._render()

    def _render(self) -> None:
        if problem := self.form.choices.problem:
            self._refuse(StarnavError(problem))
            return
        campaign = self._session.campaign
        request, plan = self._inputs
        known = self.proof
        page = self._page
        room, ratio = self.preview.room, self.devicePixelRatioF()

        def work(progress: Progress) -> tuple[Proof, QImage | None]:
            made = known or proof(admit(campaign, request, plan, progress), progress)
            return made, page_image(made, page, room, ratio)

        self._job.start(work, self._show, self._refuse)

    def _show(self, result: tuple[Proof, QImage | None]) -> None:
        made, picture = result
        if made is not self.proof:
            request = made.copy.request
            whose = "GM’s copy: not for players" if request.gm else "Players’ copy: no secrets"
            role = "warning" if made.warning else "secret" if request.gm else "muted"
            self._say(". ".join(filter(None, [whose, made.about, made.warning])) + ".", role)
        self.proof, self._secrets = made, []
        self.preview.show_proof(made.text, picture)
        self._show_buttons()

    def _refuse(self, error: StarnavError) -> None:
        is_secret, as_players = isinstance(error, SecretRoute), self._session.as_players
        text = "This route is not on the crew’s map." if is_secret and as_players else str(error)
        self._secrets = error.revealable if isinstance(error, SecretRoute) else []
        self.reveal_button.setVisible(bool(self._secrets) and not as_players)
        self.replan_button.setVisible(is_secret)
        self.preview.show_problem(text)
        self._say("")

    def _reveal(self) -> None:
        records = (self._session.campaign.get(feature.id) for feature in self._secrets)
        revealed = [replace(record, secret=False) for record in records if isinstance(record, Feature)]
        if self._session.edit("Reveal the route’s secrets", revealed):
            self._session.offer_undo("The crew now knows this route.")

    def _replan(self) -> None:
        self._window.commands["plan_on_known_map"].trigger()

    def _shown(self) -> Copy:
        if not self.form.choices.complete():
            raise StarnavError(self.form.choices.problem)
        assert self.proof, "the buttons are off until there is a preview"
        return self.proof.copy

    def _save(self) -> None:
        copy, pages = self._shown(), self.proof.drawing if self.proof else None
        if not (path := ask_save(self, "Export", outputs.file_name(copy))):
            return
        warnings: list[str] = []
        contents = jobs.wait(
            self, "Exporting…", lambda progress: outputs.files(copy, path, progress, pages, warnings.append)
        )
        if (own := self._session.document.path) and own.resolve() in {each.resolve() for each in contents}:
            raise StarnavError(f"{own} is the open campaign. Give the export another name.")
        self._waiting, self._described, self._warnings = contents, copy.request.described, warnings
        # The file dialog has asked about the one name only.
        if others := [each for each in contents if each != path and each.exists()]:
            self._say(f"Nothing is saved yet: this would also replace {_names(others)}.", "warning")
            self.replace_button.show()
        else:
            self._store()

    def _store(self) -> None:
        contents, self._waiting = self._waiting, {}
        jobs.wait(self, "Saving…", lambda _: outputs.save(contents), cancellable=False)
        paths = list(contents)
        saved = f"Saved {self._described} as {_names(paths)}, in {paths[0].parent}."
        self._say(" ".join([saved, *self._warnings]), "warning" if self._warnings else "good")

    def _print(self) -> None:
        copy = self._shown()
        if "paper" not in copy.request.kind.uses:
            copy = copy._replace(request=replace_fields(copy.request, format="pdf"))
        drawing = jobs.wait(self, "Laying out the pages…", lambda progress: outputs.drawing(copy, progress))
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(Path(outputs.file_name(copy)).stem)
        printer.setFullPage(True)
        set_up_pages(printer, drawing)
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, len(drawing.pages))
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return
        if not (ranges := printer.pageRanges()).isEmpty():
            drawing = drawing._replace(
                pages=[p for n, p in enumerate(drawing.pages, 1) if ranges.contains(n)]
            )
        try:
            jobs.wait(self, "Printing…", lambda progress: paint_pages(printer, drawing, progress))
        except Cancelled:
            printer.abort()
            raise
        self._say(f"Printed {copy.request.described}.", "good")

    def _copy(self) -> None:
        copy, clipboard, page = self._shown(), QGuiApplication.clipboard(), self._page
        if copy.request.subject in ("map", "gazetteer") and self.proof and (drawing := self.proof.drawing):
            zoom = min(
                2 if "paper" in copy.request.kind.uses else 1,
                _CHAT_PIXELS / max(drawing.width, drawing.height),
            )
            clipboard.setImage(jobs.wait(self, "Drawing…", lambda _: image(drawing, zoom, page)))
            self._say(f"Copied {copy.request.described} as a picture.", "good")
            return
        messages = self._messages
        if not messages:
            messages = jobs.wait(self, "Copying…", lambda _: chat_messages(outputs.handout(copy)))
            self._copied = 0
        clipboard.setText(messages[self._copied])
        self._copied += 1
        part = f"message {self._copied} of {len(messages)} of " if len(messages) > 1 else ""
        self._messages = messages if self._copied < len(messages) else []
        advice = " Paste it, then copy the next." if self._messages else ""
        self._say(f"Copied {part}{copy.request.described}.{advice}", "good")
        self._show_buttons()

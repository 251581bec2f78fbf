"""Copy and paste, which work between campaigns and between windows."""

import msgspec
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Entry, Lane
from starnav.model.chart import XY
from starnav.model.codec import decode_records, encode
from starnav.model.editing import copies, entries, features
from starnav.ui.core import jobs
from starnav.ui.editor.backdrop import add_image
from starnav.ui.editor.edits import on_selection, select_result
from starnav.ui.shell.window import MainWindow

MIME = "application/x-starnav-features"
_BYTES_PER_FEATURE = 100


def copy(window: MainWindow) -> bool:
    campaign, ids = window.session.campaign, window.session.selection

    def pack(_: object) -> tuple[bytes, str]:
        copied = copies.copied(campaign, ids) or entries.copied(campaign, ids)
        # Other programs get only names, and none that is a secret.
        told = (each for each in copied if not each.secret and not isinstance(each, Lane | Entry))
        names = [each.name for each in told if each.name]
        return encode(copied) if copied else b"", "\n".join(names)

    data, text = jobs.wait(window, "Copying…", pack, cancellable=False) if ids else (b"", "")
    if data:
        contents = QMimeData()
        contents.setData(MIME, data)
        contents.setText(text)
        QApplication.clipboard().setMimeData(contents)
    return bool(data)


def cut(window: MainWindow) -> None:
    if copy(window):
        # What is not copied is not cut either: a sector, or an entry among things on the map.
        session, campaign = window.session, window.session.campaign
        ids = session.selection.difference(campaign.sectors)
        session.select(ids.difference(campaign.entries) or ids)
        on_selection(window, features.deleted, "Cut")


def paste(window: MainWindow, at: XY | None = None) -> None:
    """At a point; by default under the pointer, or in the middle of the view when that is off the map.

    Entries go under what is selected.
    """
    canvas, contents = window.canvas, QApplication.clipboard().mimeData()
    spot = at or (
        (canvas.pointer.x, canvas.pointer.y)
        if canvas.underMouse()
        else canvas.to_map(canvas.view.rect.center())
    )
    if contents and contents.hasFormat(MIME):
        data, selection = bytes(contents.data(MIME).data()), window.session.selection
        parent = next(iter(selection)) if len(selection) == 1 else ""

        def edit(campaign: Campaign) -> Change:
            try:
                records = decode_records(data)
            except msgspec.DecodeError as error:
                raise StarnavError(f"What was copied cannot be read by this starnav: {error}.") from error
            if len(only := [each for each in records if isinstance(each, Entry)]) == len(records):
                return entries.pasted(campaign, only, parent)
            return copies.pasted(campaign, records, spot)

        select_result(window, window.session.submit(edit, len(data) // _BYTES_PER_FEATURE))
    elif contents and contents.text().strip():
        window.session.import_requested.emit([contents.text()])
    elif contents and contents.hasImage():
        image = QImage(QApplication.clipboard().image())
        add_image(window, "Pasted image", lambda: image)
    else:
        window.session.notify(
            "There is nothing to paste. Copy part of a map, spreadsheet cells or a picture."
        )

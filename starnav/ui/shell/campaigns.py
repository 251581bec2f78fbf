"""Starting a new campaign in the window, whichever feature made it."""

from PySide6.QtWidgets import QWidget

from starnav.document import Document
from starnav.files import unused_path
from starnav.model import Campaign
from starnav.paths import user_folder
from starnav.store.header import SUFFIX
from starnav.ui.core import jobs, memory
from starnav.ui.shell.window import MainWindow


def new_document(parent: QWidget | None, campaign: Campaign) -> Document:
    """A campaign is on disk from its first moment, in the user's own folder of campaigns."""

    def create(progress: object) -> Document:
        path = unused_path(user_folder("campaigns"), campaign.settings.name, SUFFIX)
        memory.forget(path)
        return Document.create(path, campaign)

    return jobs.wait(parent, "Storing the campaign…", create, cancellable=False)


def start_campaign(window: MainWindow, campaign: Campaign) -> None:
    """Store a new campaign, and show it in place of the open one."""
    if window.may_leave():
        window.session.open(new_document(window, campaign))

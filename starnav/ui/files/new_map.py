"""The dialog for an empty map under any rulebook."""

from collections.abc import Callable
from functools import partial

from starnav.model import Settings
from starnav.model.base import Value
from starnav.model.settings import Grid
from starnav.model.units import CHOICES, Unit
from starnav.rules.trial import named_or_read
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, button, column, row
from starnav.ui.widgets.book_choice import BookChoice
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, each, remark
from starnav.ui.widgets.inputs import Choice


class _Choices(Value, frozen=True):
    rules: str = Settings().rules
    grid: Grid = "hex"
    unit: Unit = "pc"


class NewMap(Dialog):
    def __init__(self, window: MainWindow, start: Callable[[Grid, str, Unit], None]) -> None:
        super().__init__(window, "New map", 440, 200)
        self._session, self._start = window.session, start
        books = partial(BookChoice, window.session.campaign.settings)
        about = each(lambda choices: named_or_read(choices.rules).about)
        fields = [
            Field("grid", "Grid", _Choices, partial(Choice, {"hex": "Hexes", "free": "Free"}), alt_key="G"),
            Field("unit", "Distances", _Choices, partial(Choice, CHOICES), alt_key="D"),
            Field("rules", "Rulebook", _Choices, books, alt_key="R"),
            remark("rules", _Choices, about, noun="about"),
        ]
        self.form = DraftForm(window.session, fields)
        self.form.present(_Choices())
        self.create_button = button("Create", self._create, primary=True)
        buttons = row(None, button("Cancel", self.close), self.create_button)
        self.setLayout(column(self.form, None, buttons, margin=12))
        self.create_button.setDefault(True)
        self.form.widget("rules").setFocus()

    def _create(self) -> None:
        if self.form.complete():
            choices = self.form.draft(_Choices)
            with self._session.reporting():
                self._start(choices.grid, choices.rules, choices.unit)
                self.accept()

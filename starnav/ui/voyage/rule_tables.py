"""The rule tables, to read at the table."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtWidgets import QListWidget, QTextBrowser

from starnav.model import Change, Settings
from starnav.rules import PrintedTable, printed_tables
from starnav.ui.core import theme
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, row


def table_html(rows: Iterable[Sequence[str]], headings: Sequence[str] = ()) -> str:
    """Striped rows. Only the last column wraps."""

    def line(cells: Sequence[str], style: str, attributes: str = "") -> str:
        *short, last = map(escape, cells)
        tight = "".join(f"<td style='white-space:nowrap; {style}'>{cell}&nbsp;&nbsp;</td>" for cell in short)
        return f"<tr {attributes}>{tight}<td width='100%' style='{style}'>{last}</td></tr>"

    head = line(headings, f"color:{theme.MUTED}") if headings else ""
    body = "".join(
        line(cells, "", "" if n % 2 else f"bgcolor='{theme.WINDOW}'") for n, cells in enumerate(rows)
    )
    return f"<table width='100%' cellspacing='0' cellpadding='3'>{head}{body}</table>"


class RuleTables(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Rule tables", 920, 600)
        self._session = window.session
        self._tables: list[PrintedTable] = []
        self.titles, self.page = QListWidget(), QTextBrowser()
        self.titles.setWordWrap(True)
        self.titles.setAccessibleName("Tables")
        self.titles.setFixedWidth(200)
        self.titles.currentRowChanged.connect(lambda number: self.page.scrollToAnchor(f"table{number}"))
        self.setLayout(row(self.titles, self.page, margin=10))
        self._session.changed.connect(self._refresh)
        self._refresh(None)

    def _refresh(self, change: Change | None) -> None:
        if change and not change.touches(Settings):
            return
        if (tables := printed_tables(self._session.shown.settings)) != self._tables:
            self._tables = tables
            self.titles.clear()
            self.titles.addItems([table.title for table in tables])
            self.page.setHtml(
                "".join(
                    f"<h3 style='color:{theme.ACCENT}; margin-bottom:4px'><a name='table{number}'></a>"
                    f"{escape(table.title)}</h3>{table_html(table.rows, table.headings)}"
                    for number, table in enumerate(tables)
                )
            )

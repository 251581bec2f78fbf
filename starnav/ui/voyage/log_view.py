"""Log entries as rich text, for the Voyage panel and the Log panel."""

import re
from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QFrame, QTextBrowser

from starnav.ui.core import theme
from starnav.voyage.log import Told, Tone

TONES: dict[Tone, str] = {
    "": theme.MUTED,
    "good": theme.GOOD,
    "warning": theme.WARNING,
    "danger": theme.DANGER,
}
Offers = dict[str, Callable[[], object]]


def _unbroken(text: str) -> str:
    """So that a line never breaks between a figure and its unit."""
    return re.sub(r"(?<=\d) (?=(y|d|h|min|pc|ly|cr)\b)", "\xa0", text)


def _line(text: str, color: str, style: str = "") -> str:
    return f"<div style='color:{color}; {style}'>{escape(_unbroken(text))}</div>" if text else ""


class LogView(QTextBrowser):
    """A column of cards. All text is escaped here, and the only links are the offers."""

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setAccessibleName("What happened")
        self.offers: list[tuple[str, Callable[[], object]]] = []
        self._html = ""
        self._at_end = False
        self.anchorClicked.connect(self._take)
        self.verticalScrollBar().rangeChanged.connect(self._keep_to_end)
        self.verticalScrollBar().actionTriggered.connect(lambda: setattr(self, "_at_end", False))

    def read_from(self, card: int | None) -> None:
        """With None, keep the end in view as the text and its room change, until the GM scrolls."""
        self._at_end = card is None
        if card is not None:
            self.scrollToAnchor(f"card{card}")
        self._keep_to_end()

    def _keep_to_end(self) -> None:
        if self._at_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _take(self, link: QUrl) -> None:
        self.offers[int(link.path())][1]()

    def _card(self, number: int, told: Told, offers: Offers) -> str:
        color, links = TONES[told.tone], []
        for text, run in offers.items():
            words = escape(text).replace(" ", "&nbsp;") if len(text) < 30 else escape(text)
            links.append(f"<a href='offer:{len(self.offers)}' style='text-decoration:none'>{words}</a>")
            self.offers.append((text, run))
        body = (
            f"<div><a name='card{number}'></a><b>{escape(told.title)}</b></div>",
            _line(" · ".join(filter(None, (told.result, told.time))), color),
            _line(" ".join(told.story), theme.TEXT, "margin-top:3px; margin-bottom:3px"),
            _line(" · ".join(filter(None, (told.date, *told.facts))), theme.MUTED),
            *(_line(throw, theme.MUTED, "font-size:small; margin-top:2px") for throw in told.throws),
            f"<div style='margin-top:3px'>{' &nbsp;·&nbsp; '.join(links)}</div>" if links else "",
        )
        return (
            "<table width='100%' cellspacing='0' style='margin-bottom:10px'><tr>"
            f"<td width='3' bgcolor='{color}'></td>"
            f"<td style='padding-left:8px'>{''.join(body)}</td></tr></table>"
        )

    def show_cards(self, cards: Iterable[tuple[Told, Offers]], lead: str = "") -> None:
        self.offers = []
        html = _line(lead, theme.MUTED, "margin-bottom:10px")
        html += "".join(self._card(number, *card) for number, card in enumerate(cards))
        if html != self._html:
            scrolled = self.verticalScrollBar().value()
            self._html = html
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
            self._keep_to_end()

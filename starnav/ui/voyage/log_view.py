"""Log entries as rich text, for the Voyage panel and the Log panel."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QFrame, QTextBrowser

from starnav.ui.core import theme
from starnav.ui.widgets.page_view import follow_link
from starnav.voyage.log import Told, Tone

TONES: dict[Tone, str] = {
    "": theme.MUTED,
    "good": theme.GOOD,
    "warning": theme.WARNING,
    "danger": theme.DANGER,
}
_STYLE = "p, ul, ol { margin-top: 0; margin-bottom: 0 } a { text-decoration: none }"
Offers = dict[str, Callable[[], object]]


class Aside(NamedTuple):
    """A passage at the foot of a card."""

    heading: str  # plain text, for the GM alone
    html: str  # from `pages.notes`, which escapes users' text
    offers: Offers


class Card(NamedTuple):
    told: Told
    offers: Offers
    asides: Sequence[Aside] = ()


def _unbroken(text: str) -> str:
    """So that a line never breaks between a figure and its unit."""
    return re.sub(r"(?<=\d) (?=(y|d|h|min|pc|ly|cr)\b)", "\xa0", text)


def _line(text: str, color: str, style: str = "") -> str:
    return f"<div style='color:{color}; {style}'>{escape(_unbroken(text))}</div>" if text else ""


class LogView(QTextBrowser):
    """A column of cards. All plain text is escaped here."""

    followed = Signal(str)  # the id of the feature that a link in an aside leads to

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setAccessibleName("What happened")
        self.document().setDefaultStyleSheet(_STYLE)
        self.offers: list[tuple[str, Callable[[], object]]] = []
        self._html = ""
        self._at_end = False
        self._scrolled = 0  # before it was blanked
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
        if link.scheme() == "offer":
            self.offers[int(link.path())][1]()
        elif key := follow_link(link):
            self.followed.emit(key)

    def _links(self, offers: Offers) -> str:
        links = []
        for text, run in offers.items():
            words = escape(text).replace(" ", "&nbsp;") if len(text) < 30 else escape(text)
            links.append(f"<a href='offer:{len(self.offers)}'>{words}</a>")
            self.offers.append((text, run))
        return " &nbsp;·&nbsp; ".join(links)

    def _aside(self, aside: Aside) -> str:
        heading = (
            f"<span style='color:{theme.SECRET}'>{escape(aside.heading)}</span>" if aside.heading else ""
        )
        lead = " &nbsp;·&nbsp; ".join(filter(None, [heading, self._links(aside.offers)]))
        return (f"<div style='margin-top:5px'>{lead}</div>" if lead else "") + aside.html

    def _card(self, number: int, told: Told, offers: Offers, asides: Sequence[Aside] = ()) -> str:
        color, links = TONES[told.tone], self._links(offers)
        body = (
            f"<div><a name='card{number}'></a><b>{escape(told.title)}</b></div>",
            _line(" · ".join(filter(None, (told.result, told.time))), color),
            _line(" ".join(told.story), theme.TEXT, "margin-top:3px; margin-bottom:3px"),
            _line(" · ".join(filter(None, (told.date, *told.facts))), theme.MUTED),
            *(_line(throw, theme.MUTED, "font-size:small; margin-top:2px") for throw in told.throws),
            f"<div style='margin-top:3px'>{links}</div>" if links else "",
            *map(self._aside, asides),
        )
        return (
            "<table width='100%' cellspacing='0' style='margin-bottom:10px'><tr>"
            f"<td width='3' bgcolor='{color}'></td>"
            f"<td style='padding-left:8px'>{''.join(body)}</td></tr></table>"
        )

    def blank(self) -> None:
        """Until the next cards, which are shown from the same place."""
        self._scrolled = self._scrolled or self.verticalScrollBar().value()
        self._html, self.offers = "", []
        self.clear()

    def show_cards(self, cards: Iterable[Card | tuple[Told, Offers]], lead: str = "") -> None:
        self.offers = []
        html = _line(lead, theme.MUTED, "margin-bottom:10px")
        html += "".join(self._card(number, *card) for number, card in enumerate(cards))
        if html != self._html:
            scrolled = self._scrolled or self.verticalScrollBar().value()
            self._html, self._scrolled = html, 0
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
            self._keep_to_end()

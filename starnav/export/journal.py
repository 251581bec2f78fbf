"""The gazetteer's pages as the text of a Foundry VTT journal."""

import re
from hashlib import blake2b

from starnav.export.gazetteer.book import Book
from starnav.model import Feature
from starnav.model.entries import home_of
from starnav.pages.markup import page_html
from starnav.pages.page import Page

_LINK = re.compile(r'<a href="foundry:(\w+)">(.*?)</a>', re.DOTALL)
_DIVISION = re.compile(r'<div class="([^"]*)">|</div>')


def inert(text: str) -> str:
    """Foundry turns "@Kind[...]" into a link and "[[...]]" into a roll, even in escaped text."""
    return re.sub(r"@(?=\w+\[)|\[(?=\[)", "\\g<0>\u200b", text)


def page_id(key: str) -> str:
    """Foundry wants sixteen letters and digits."""
    return blake2b(key.encode(errors="replace"), digest_size=8).hexdigest()


def _with_secret_blocks(html: str) -> str:
    """Foundry shows these to a page's owner only, so the GM can still share the page."""
    closers: list[str] = []

    def tag(division: re.Match[str]) -> str:
        if division[1] is None:
            return closers.pop()
        is_secret = not {"secret", "withheld"}.isdisjoint(division[1].split())
        closers.append("</section>" if is_secret else "</div>")
        return '<section class="secret">' if is_secret else division[0]

    return _DIVISION.sub(tag, html)


def page_text(book: Book, page: Page) -> str:
    def address(feature: Feature) -> str | None:
        home = home_of(book.campaign.entries, feature.id)
        return f"foundry:{page_id(home)}" if home in book.sections and home != page.body.feature.id else None

    def relative(link: re.Match[str]) -> str:
        """A leading dot means another page of the same journal. The words end at the first brace."""
        return f"@UUID[.{link[1]}]{{{link[2].replace('{', '(').replace('}', ')')}}}"

    return _LINK.sub(relative, inert(_with_secret_blocks(page_html(book.campaign, page, address))))

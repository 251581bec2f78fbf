"""The gazetteer as one HTML file that needs nothing else."""

from collections.abc import Iterator
from urllib.parse import quote

from markupsafe import Markup

from starnav.export.gazetteer.book import Book
from starnav.export.gazetteer.insets import Insets
from starnav.export.handout import GM_MARK
from starnav.model import Feature
from starnav.pages import notes
from starnav.pages.markup import page_html
from starnav.pages.page import Page
from starnav.pages.templates import template
from starnav.progress import Progress


def webpage(book: Book, progress: Progress) -> str:
    campaign, insets = book.campaign, Insets(book.copy)
    settings, total = campaign.settings, len(book.regions) + len(book.systems)
    done = iter(range(total))

    def address(feature: Feature) -> str | None:
        return f"#{quote(feature.id, safe='')}" if feature.id in book.sections else None

    def articles(pages: list[Page]) -> Iterator[tuple[str, str, Markup]]:
        for page in pages:
            progress(next(done) / total)
            text = Markup(page_html(campaign, page, address, anchors=True))
            yield page.body.title, Markup(insets.address(page.body.feature)), text

    return template("gazetteer.html").render(
        book=book,
        gm_mark=GM_MARK if book.copy.request.gm else "",
        whole_map=Markup(insets.whole_address(900)),
        notes=Markup(notes.as_html(campaign, settings.notes, settings.id, address)),
        gm_notes=Markup(notes.as_html(campaign, settings.gm_notes, settings.id, address)),
        articles=articles,
        address=address,
    )

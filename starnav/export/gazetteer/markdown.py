"""The gazetteer as one Markdown file. Its pictures are at the end, so that the text reads as text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from starnav.export.gazetteer.book import Book, sections_in
from starnav.export.gazetteer.insets import Insets
from starnav.export.gazetteer.written import rewritten
from starnav.export.handout import GM_MARK, joined
from starnav.export.markup import escaped
from starnav.model import Feature, Settings
from starnav.model.calendar import date_text
from starnav.model.places import title
from starnav.model.words import distance
from starnav.pages import pictures
from starnav.pages.page import Page, Section
from starnav.progress import Progress

_CHAPTERS = ("regions", "systems", "index")


def _anchors(book: Book) -> dict[str, str]:
    """Spelt as most viewers spell a heading's own, for those that ignore an <a id>."""
    anchors, used = {}, Counter(_CHAPTERS)
    for key, section in book.sections.items():
        stem = slug = re.sub(r"[^\w\- ]", "", section.title[:80].lower()).strip().replace(" ", "-") or "page"
        while slug in used:
            slug = f"{stem}-{used[stem]}"
            used[stem] += 1
        used[slug] += 1
        anchors[key] = slug
    return anchors


class _Writer:
    def __init__(self, book: Book) -> None:
        self.book, self.campaign, self.anchors = book, book.campaign, _anchors(book)
        self.insets = Insets(book.copy)
        self.pictures: list[str] = []

    def address(self, feature: Feature) -> str | None:
        return f"#{self.anchors[feature.id]}" if feature.id in self.anchors else None

    def link(self, feature: Feature) -> str:
        words, href = escaped(title(self.campaign, feature)), self.address(feature)
        return (f"[{words}]({href})" if href else words) + " (secret)" * feature.secret

    def picture(self, words: str, address: str) -> str:
        self.pictures.append(f"[picture {len(self.pictures) + 1}]: {address}")
        return f"![{escaped(words)}][picture {len(self.pictures)}]"

    def notes(self, record: Feature | Settings) -> Iterator[str]:
        yield rewritten(self.campaign, record.notes, record.id, self.address)
        if private := rewritten(self.campaign, record.gm_notes, record.id, self.address):
            yield "\n".join(f"> {line}".rstrip() for line in ["**GM only**", "", *private.split("\n")])

    def section(self, section: Section, depth: int) -> Iterator[str]:
        feature = section.feature
        yield f'{"#" * min(3 + depth, 5)} <a id="{self.anchors[feature.id]}"></a>{escaped(section.title)}'
        if not depth:
            yield self.picture(f"Map round {section.title}", self.insets.address(feature))
        facts = (f"{escaped(heading)}: {escaped(text)}" for heading, text in section.facts + section.gm_facts)
        yield joined(f"*{escaped(section.kind)}*", "**Secret**" * feature.secret, *facts)
        if pictures.media_type(section.picture):
            yield self.picture(section.title, pictures.data_address(section.picture))
        yield from self.notes(feature)

    def page(self, page: Page) -> Iterator[str]:
        settings = self.campaign.settings
        for section, depth in sections_in(page.body):
            yield from self.section(section, depth)
        for event in page.events:
            yield f"**{escaped(date_text(settings, event.at))}** {self.link(event)}"
            yield from self.notes(event)
        near = (
            f"{self.link(each.star)} {distance(each.parsecs, settings)}{', lane' * each.by_lane}"
            for each in page.neighbours
        )
        yield _listed("Neighbours", near)
        yield _listed("Systems here", map(self.link, page.stars))
        yield _listed("Linked from", map(self.link, page.linked_from))

    def parts(self, progress: Progress) -> Iterator[str]:
        book, done = self.book, 0
        yield f"# {escaped(book.title)}"
        yield f"> **{GM_MARK}**" * book.copy.request.gm
        yield escaped(joined("Gazetteer", book.about))
        yield joined(*(f"[{name}](#{name.lower()})" for name in [*dict(book.chapters), "Index"]))
        yield self.picture(f"Map of {book.title}", self.insets.whole_address(900))
        yield from self.notes(self.campaign.settings)
        for name, pages in book.chapters:
            yield f'## <a id="{name.lower()}"></a>{name}'
            for page in pages:
                progress((done := done + 1) / (len(book.regions) + len(book.systems)))
                yield from self.page(page)
        yield '## <a id="index"></a>Index'
        yield "\n".join(f"- {joined(self.link(line.feature), escaped(line.where))}" for line in book.index)
        yield from self.pictures


def _listed(heading: str, items: Iterable[str]) -> str:
    return f"**{heading}:** {text}" if (text := joined(*items)) else ""


def markdown(book: Book, progress: Progress) -> str:
    return "\n\n".join(filter(None, _Writer(book).parts(progress))) + "\n"

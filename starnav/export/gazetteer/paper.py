"""The gazetteer on paper: a title page, the places in two columns, and an index."""

from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from starnav.export.drawing import Drawing, Paint, paper_size, saved
from starnav.export.gazetteer.book import Book, Line, sections_in
from starnav.export.gazetteer.insets import Insets
from starnav.export.gazetteer.rich_text import paint_text, text_strips
from starnav.export.handout import Handout, joined
from starnav.export.lettering import ACCENT, INK, MUTED, SECRET, Face, box, elided, rule, width_of, write
from starnav.export.typeset import BOTTOM, MARGIN, TOP, Strip, emblem, paginated, paint_frame
from starnav.model import Feature, Settings
from starnav.model.calendar import date_text
from starnav.model.direction import left_to_right
from starnav.model.lines import one_line
from starnav.model.places import title
from starnav.model.words import distance
from starnav.pages import notes, pictures
from starnav.pages.page import Page, Section
from starnav.progress import Progress

_GUTTER, _INDENT, _DEEPEST = 24, 10, 4
_INSET, _BESIDE_INSET = 164, 330  # the side of a small map, and the tallest text that is set beside one
_LINES_BESIDE = 13
_PICTURE, _PICTURE_PIXELS = 170, 900
_INDEX_COLUMNS, _INDEX_LINE = 3, 12
_CHAPTER = "starnav:"  # before its name, among the ids
_SECRET_MARK = ' <span class="mark">SECRET</span>'


class _Sheet(NamedTuple):
    heading: str
    columns: list[list[Strip]]
    step: float  # from one column to the next


def _text(text: str) -> str:
    return escape(left_to_right(one_line(text)))


def _gap(height: float) -> Strip:
    return Strip(height, lambda _: None, keep=True)


def _kept(strips: list[Strip]) -> list[Strip]:
    """With whatever comes next."""
    return [*strips[:-1], strips[-1]._replace(keep=True)]


def _picture(section: Section, width: float, left: float) -> Iterator[Strip]:
    picture = QImage.fromData(section.picture) if pictures.media_type(section.picture) else QImage()
    if picture.isNull():
        return
    fitted = Qt.AspectRatioMode.KeepAspectRatio
    size = picture.size().scaled(picture.size().boundedTo(QSize(int(width - left), _PICTURE)), fitted)
    if max(picture.width(), picture.height()) > _PICTURE_PIXELS:
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(_PICTURE_PIXELS, _PICTURE_PIXELS, fitted, smooth)
    area = QRectF(left, 1, size.width(), size.height())
    yield Strip(size.height() + 5, lambda painter: painter.drawImage(area, picture))


def _barred(strip: Strip, left: float) -> Strip:
    """With the bar that marks the GM's notes."""

    def paint(painter: QPainter) -> None:
        box(painter, QRectF(left, 0, 1.5, strip.height), fill=SECRET)
        strip.paint(painter)

    return strip._replace(paint=paint)


class _Setter:
    def __init__(self, book: Book, paper: str) -> None:
        self.book, self.campaign, self.paper = book, book.campaign, paper
        self.insets = Insets(book.copy)
        self.width, self.height = paper_size(paper)
        self.inner = self.width - 2 * MARGIN
        self.column = (self.inner - _GUTTER) / 2
        self.anchors = {key: f"p{number:06}" for number, key in enumerate(book.sections)}
        self.headings: dict[Paint, str] = {}  # the id of what each heading's strip opens
        self.sheets: list[_Sheet] = []
        self.numbers: dict[str, int] = {}  # of the page that each id or chapter is on

    def address(self, feature: Feature) -> str | None:
        return f"#{self.anchors[feature.id]}" if feature.id in self.anchors else None

    def link(self, feature: Feature) -> str:
        words, href = _text(title(self.campaign, feature)), self.address(feature)
        return (f'<a href="{href}">{words}</a>' if href else words) + _SECRET_MARK * feature.secret

    def notes(self, record: Feature | Settings, left: float = 0) -> Iterator[Strip]:
        if html := notes.as_html(self.campaign, record.notes, record.id, self.address):
            yield from text_strips(html, self.column, left)
        if html := notes.as_html(self.campaign, record.gm_notes, record.id, self.address):
            mark = '<span class="mark">GM&nbsp;ONLY&nbsp;</span> '
            html = f"<p>{mark}{html[3:]}" if html.startswith("<p>") else f"<p>{mark}</p>{html}"
            yield _gap(2)
            for strip in text_strips(f'<div class="secret">{html}</div>', self.column, left + 6):
                yield _barred(strip, left)

    def heading(self, section: Section, style: str, left: float = 0, after: str = "") -> list[Strip]:
        feature = section.feature
        kind = f'&nbsp; <span class="muted small">{_text(section.kind)}</span>' * (
            section.kind != section.title
        )
        name = f'<a name="{self.anchors[feature.id]}"></a><span class="{style}">{_text(section.title)}</span>'
        html = f'<p style="margin-bottom: 0">{name}{kind}{_SECRET_MARK * feature.secret}</p>{after}'
        strips = text_strips(html, self.column, left)
        self.headings[strips[0].paint] = feature.id
        return _kept(strips) if feature.notes or feature.gm_notes or not after else strips

    def chapter(self, name: str, width: float) -> list[Strip]:
        (strip,) = text_strips(f'<p class="chapter"><a name="x{name}"></a>{name}</p>', width)
        self.headings[strip.paint] = _CHAPTER + name
        return [_gap(12), strip._replace(keep=True)]

    def facts(self, section: Section, between: str = " · ") -> str:
        told = [
            f'<span class="muted">{_text(heading)}</span>&nbsp;{_text(text)}'
            for heading, text in section.facts
        ]
        told += [
            f'<span class="secret">{_text(heading)}: {_text(text)}</span>'
            for heading, text in section.gm_facts
        ]
        return f'<p class="small">{between.join(told)}</p>' if told else ""

    def listed(self, heading: str, items: Iterable[str], between: str = " · ") -> str:
        text = between.join(items)
        return f'<p class="small"><b class="muted">{heading}</b><br>{text}</p>' if text else ""

    def opening(self, page: Page) -> Iterator[Strip]:
        """The small map, with the facts and the neighbours beside it if they fit."""
        settings = self.campaign.settings
        near = [
            f'{self.link(each.star)}&nbsp;<span class="muted">'
            f"{distance(each.parsecs, settings).replace(' ', '&nbsp;')}{',&nbsp;lane' * each.by_lane}</span>"
            for each in page.neighbours
        ]
        has_room = len(page.body.facts) + len(near) <= _LINES_BESIDE
        html = self.facts(page.body, "<br>") if has_room else ""
        html += self.listed("Neighbours", near, "<br>" if len(near) <= _LINES_BESIDE else " · ")
        html += self.listed("Systems here", map(self.link, page.stars))
        (beside,) = text_strips(html or "&nbsp;", self.column, _INSET + 10, whole=True)
        fits = beside.height <= _BESIDE_INSET

        def paint(painter: QPainter) -> None:
            painter.translate(0, 3)
            self.insets.paint(page.body.feature, _INSET, painter)
            if fits:
                beside.paint(painter)

        yield Strip(max(_INSET, beside.height * fits) + 8, paint)
        if below := ("" if has_room else self.facts(page.body)) + ("" if fits else html):
            yield from text_strips(below, self.column)

    def contents(self, page: Page) -> Iterator[Strip]:
        yield Strip(18, lambda painter: rule(painter, 0, 13, self.column, INK, 0.9), keep=True)
        yield from self.heading(page.body, "place")
        yield from self.opening(page)
        yield from self.notes(page.body.feature)
        for section, depth in sections_in(page.body):
            if depth:
                left = _INDENT * min(depth - 1, _DEEPEST)
                yield _gap(5)
                yield from self.heading(section, "name", left, self.facts(section))
                yield from _picture(section, self.column, left)
                yield from self.notes(section.feature, left)
        for event in page.events:
            date = _text(date_text(self.campaign.settings, event.at))
            yield from (_gap(5), *text_strips(f"<b>{date}</b> {self.link(event)}", self.column))
            yield from self.notes(event)

    def page(self, page: Page) -> list[Strip]:
        strips = list(self.contents(page))
        if html := self.listed("Linked from", map(self.link, page.linked_from)):
            return [*_kept(strips), _gap(5), *text_strips(html, self.column)]
        return strips

    def fill(self, strips: list[Strip], across: int, heading: str = "") -> None:
        """Add sheets, each headed by the first and last systems that open on it."""
        columns = paginated(strips, self.height - TOP - BOTTOM)
        for first in range(0, len(columns), across):
            part = columns[first : first + across]
            keys = [key for column in part for strip in column if (key := self.headings.get(strip.paint))]
            self.numbers |= dict.fromkeys(keys, len(self.sheets) + 2)
            places = [self.book.sections[key].title for key in keys if key in self.campaign.stars]
            span = " – ".join(dict.fromkeys(places[:1] + places[-1:]))
            self.sheets.append(_Sheet(heading or span, part, (self.inner + _GUTTER) / across))

    def index_strip(self, line: Line, width: float) -> Strip:
        number, small = str(self.numbers[line.feature.id]), Face(9, MUTED)

        def paint(painter: QPainter) -> None:
            room = width - width_of(number, small) - 6
            face = Face(9, bold=line.feature.id not in self.campaign.entries)
            name = elided(line.name, face, room)
            start = width_of(name, face) + 4
            write(painter, start, 8.5, elided(line.where, Face(8), room - start), Face(8, MUTED))
            write(painter, width, 8.5, number, small, 1)
            words = f"<b>{_text(name)}</b>" if face.bold else _text(name)
            paint_text(
                f'<a class="small" href="{self.address(line.feature)}">{words}</a>', 2 * width, painter
            )

        return Strip(_INDEX_LINE, paint)

    def index(self) -> Iterator[Strip]:
        width = (self.inner + _GUTTER) / _INDEX_COLUMNS - _GUTTER
        yield from self.chapter("Index", width)
        for letter, lines in self.book.index_by_letter.items():
            yield Strip(
                22, partial(write, x=0, y=18, text=letter, face=Face(12, ACCENT, bold=True)), keep=True
            )
            yield from (self.index_strip(line, width) for line in lines)

    def paint_title_page(self, painter: QPainter) -> None:
        book, middle = self.book, self.width / 2
        emblem(painter, middle, 96)
        face = Face(36 if width_of(book.title, Face(36, bold=True)) < self.inner else 22, bold=True)
        write(painter, middle, 164, elided(book.title, face, self.inner), face, 0.5)
        write(painter, middle, 190, elided(book.about, Face(11), self.inner), Face(11, MUTED), 0.5)
        names = [*dict(book.chapters), "Index"]
        contents = " &nbsp; · &nbsp; ".join(
            f'<a href="#x{name}"><b>{name}</b> {self.numbers[_CHAPTER + name]}</a>' for name in names
        )
        with saved(painter):
            painter.translate(MARGIN, self.height - BOTTOM - 24)
            paint_text(f'<p align="center" style="font-size: 13px">{contents}</p>', self.inner, painter)
        painter.translate(MARGIN, 212)
        self.insets.figure.picture("").paint(painter, self.inner, self.height - 212 - BOTTOM - 40)

    def paint(self, number: int, painter: QPainter) -> None:
        sheet, book = self.sheets[number - 2] if number > 1 else None, self.book
        heading = joined("Gazetteer", sheet.heading if sheet else "")
        frame = Handout(heading, book.title, "", self.campaign.settings.name, book.copy.request.gm, ())
        paint_frame(painter, frame, self.paper, number, len(self.sheets) + 1)
        if not sheet:
            self.paint_title_page(painter)
            return
        for place, column in enumerate(sheet.columns):
            y: float = TOP
            for strip in column:
                with saved(painter):
                    painter.translate(MARGIN + place * sheet.step, y)
                    strip.paint(painter)
                y += strip.height


def typeset(book: Book, progress: Progress) -> Drawing:
    paper, done = book.copy.request.paper, 0
    setter = _Setter(book, paper)
    strips = list(setter.notes(book.campaign.settings))
    strips = [_gap(8), *strips, _gap(12)] if strips else []
    for name, pages in book.chapters:
        strips += setter.chapter(name, setter.column)
        for page in pages:
            progress((done := done + 1) / (len(book.regions) + len(book.systems)))
            strips += setter.page(page)
    setter.fill(strips, 2)
    setter.fill(list(setter.index()), _INDEX_COLUMNS, "Index")
    painted = [partial(setter.paint, number) for number in range(1, len(setter.sheets) + 2)]
    return Drawing(f"Gazetteer: {book.title}", setter.width, setter.height, painted, paper)

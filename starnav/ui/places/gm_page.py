"""A page with what only the main window adds: Reveal and Edit, arrivals, and links that lead nowhere."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import islice

from PySide6.QtCore import QUrl

from starnav.model import Campaign, Feature, Settings
from starnav.model.calendar import date_text, moment_text
from starnav.model.editing.entries import HOLDERS
from starnav.model.editing.features import NOUNS
from starnav.model.encounters import EncounterTable
from starnav.model.link_search import broken_in, broken_links
from starnav.model.places import title
from starnav.model.voyage import LogEntry, Voyage
from starnav.pages import notes
from starnav.pages.arrivals import arrivals
from starnav.pages.markup import page_html
from starnav.pages.page import features_in, page_of
from starnav.ui.core import theme
from starnav.ui.shell import entries
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.page_view import PageView, address_of

_MOST_LISTED = 30
_HELP = (
    "Select a star, or type a name above, to read its page. "
    "A page holds its worlds, ports, people and rumours: add them with +."
)


def _link(campaign: Campaign, feature: Feature) -> str:
    return f'<a href="{address_of(feature)}">{escape(title(campaign, feature))}</a>'


def _front(campaign: Campaign) -> Iterator[str]:
    """The campaign's own page, which shows while there is no other."""
    settings = campaign.settings
    yield f"<h2>{escape(settings.name)}</h2>"
    yield notes.as_html(campaign, settings.notes, settings.id, address_of)
    if private := notes.as_html(campaign, settings.gm_notes, settings.id, address_of):
        yield f'<div class="gm-notes"><p class="gm-mark">GM only</p>{private}</div>'
    yield f'<p class="kind">{_HELP}</p>'
    if broken := broken_links(campaign):
        yield '<h3 class="aside">Links that lead nowhere</h3>'
    for target, holders in sorted(broken.items())[:_MOST_LISTED]:
        places = " · ".join(_holder(campaign, each) for each in holders[:5])
        yield f'<p><span class="dead-link">{escape(target)}</span> <span class="kind">in</span> {places}</p>'
    if len(broken) > _MOST_LISTED:
        yield f'<p class="kind">and {len(broken) - _MOST_LISTED:,} more</p>'


def _holder(campaign: Campaign, record: Feature | Settings | EncounterTable) -> str:
    if isinstance(record, EncounterTable):
        return f"the table {escape(record.name)}"
    if isinstance(record, LogEntry):
        return f"the log, {escape(date_text(campaign.settings, record.began))}"
    return "these notes" if isinstance(record, Settings) else _link(campaign, record)


class GmPage(PageView):
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session
        self._actions: dict[str, Callable[[], object]] = {}  # by their addresses on this page
        self.voyage: Voyage | None = None  # whose arrivals head their stars' pages
        super().__init__()
        self.anchorClicked.connect(self._act)

    def _act(self, url: QUrl) -> None:
        if action := self._actions.get(url.toString()):
            action()

    def _action(self, words: str, about: str, run: Callable[[], object], style: str = "") -> str:
        address = f"do:{f'{words} {about}'.encode().hex()}"
        self._actions[address] = run
        return f' &nbsp;<a class="tool {style}" href="{address}">{words}</a>'

    def _tools(self, feature: Feature) -> str:
        html = ""
        if feature.secret:
            html += self._action("Reveal", feature.id, partial(entries.reveal, self._session, feature.id))
        if type(feature) in NOUNS:
            html += self._action("edit", feature.id, partial(entries.edit, self._window, feature.id), "quiet")
        return html

    def html_of(self, campaign: Campaign, key: str) -> str:
        self._actions = {}
        if not key:
            return ""
        feature = campaign.get(key)
        if not isinstance(feature, Feature):
            return "".join(_front(campaign))
        if self._session.as_players:
            return super().html_of(campaign, key)
        page = page_of(campaign, feature)
        body = page_html(campaign, page, address_of, self.image, anchors=True, narrow=True, tools=self._tools)
        broken = [(each, target) for each in features_in(page.body) for target in broken_in(campaign, each)]
        return "".join([*self._arrival(campaign, key), body, *self._mending(broken)])

    def _arrival(self, campaign: Campaign, key: str) -> Iterator[str]:
        calls = list(arrivals(campaign, self.voyage.ship, self.voyage.id)) if self.voyage else []
        if not (here := next((each for each in reversed(calls) if each.star.id == key), None)):
            return
        settings = campaign.settings
        yield f'<table width="100%" bgcolor="{theme.RAISED}" cellpadding="6" cellspacing="0"><tr><td>'
        verb = "arrived" if here is calls[-1] else "called here"
        who = here.entry.ship_name or "The ship"
        yield f"<b>{escape(who)} {verb}</b> {escape(moment_text(settings, here.entry.ended))}"
        for event in here.due:
            name = f'<a href="{address_of(event)}">{escape(event.name or "An event")}</a>'
            yield f'<br><font color="{theme.WARNING}">Due here:</font> {name}, '
            yield escape(date_text(settings, event.at)) + ' <span class="secret">secret</span>' * event.secret
        others = {each.star.id: each for each in calls if each.has_news and each.star.id != key}
        stops = [
            _link(campaign, each.star) + f' <font color="{theme.WARNING}">(event due)</font>' * bool(each.due)
            for each in list(others.values())[-_MOST_LISTED:]
        ]
        if stops:
            yield f'<br><span class="kind">Also on this voyage:</span> {" · ".join(stops)}'
        yield '</td></tr></table><p style="font-size: 4px">&nbsp;</p>'

    def _mending(self, broken: list[tuple[Feature, str]]) -> Iterator[str]:
        """As in a wiki, a link can be written first and its entry made from it."""
        if broken:
            yield '<h3 class="aside">Links that lead nowhere</h3>'
        for holder, target in islice(broken, _MOST_LISTED):
            offer = ""
            if isinstance(holder, HOLDERS):
                make = partial(entries.add_from_link, self._window, holder.id, target)
                offer = self._action("Make it an entry", f"{holder.id} {target}", make)
            yield f'<p><span class="dead-link">{escape(target)}</span>{offer}</p>'

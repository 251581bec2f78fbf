"""The server's copy of the players' view, and the answers that are read from it."""

from typing import Any, NamedTuple

from starnav.model import Campaign, Change, Delta, Record
from starnav.model.codec import decode_records
from starnav.pages.page import PAGED
from starnav.web import finding, questions, reading
from starnav.web.chart import Chart, drawn_from
from starnav.web.easel import Easel
from starnav.web.messages import Records, Show

_MOST_EVENTS = 300


class Snapshot(NamedTuple):
    """All that players may know at one moment."""

    view: Campaign
    shown: Show
    chart: Chart
    state: dict[str, Any]  # what every page is kept told of


class Replica:
    """Its counts go up only when what players see changes, so they tell nothing of the GM's other edits."""

    def __init__(self) -> None:
        self._last: Snapshot | None = None
        self._edits: dict[str, Record | None] = {}
        self._editions = self._charts = 0

    def take(self, records: Records) -> None:
        self._edits |= dict.fromkeys(records.gone)
        self._edits |= {record.id: record for record in decode_records(bytes(records.put))}

    def snapshot(self, shown: Show) -> Snapshot:
        last, edits, self._edits = self._last, self._edits, {}
        if last:
            deltas = tuple(Delta(key, last.view.get(key), record) for key, record in edits.items())
            view = last.view.applied(Change("", deltas))
        else:
            view = Campaign.of(filter(None, edits.values()))
        self._editions += bool(edits or (last and last.shown.terms != shown.terms))
        if last and drawn_from(view) == drawn_from(last.view):
            chart = last.chart
        else:
            chart = Chart(view)
            self._charts += 1
        state = reading.today(view) | {
            "edition": self._editions,
            "chart": chart.outline() | {"edition": self._charts},
            "limits": {"stops": questions.MOST_STOPS, "avoided": questions.MOST_AVOIDED},
            "hexes": view.is_hex,
            "options": shown.options,
            "due": shown.due,
            "throw": shown.throw,
        }
        self._last = Snapshot(view, shown, chart, state)
        return self._last


def drawn(easel: Easel, chart: Chart, question: questions.Question) -> Any:
    match question:
        case questions.Tile(level=level, column=column, row=row):
            return easel.tile(chart, level, column, row)
        case questions.Legend():
            return chart.legend()
    return chart.backdrops()


def looked_up(view: Campaign, question: questions.Question) -> Any:
    match question:
        case questions.Search(text=text):
            return finding.search(view, text)
        case questions.Pick(x=x, y=y, reach=reach):
            star = finding.star_near(view, x, y, reach)
            return star and reading.listed(view, star)
        case questions.Page(id=key):
            return reading.place_page(view, key)
        case questions.Places(ids=ids):
            found = map(view.get, dict.fromkeys(ids))
            return [reading.listed(view, place) for place in found if isinstance(place, PAGED)]
        case questions.Log(start=start):
            return reading.log_lines(view, start)
    return reading.calendar_lines(view, _MOST_EVENTS)

"""The live link's squares. After an edit only those near it are drawn again, whoever is looking where."""

from collections import OrderedDict

from starnav.render.damage import damage
from starnav.render.viewport import overlap
from starnav.web.changes import differences
from starnav.web.chart import Chart, tile_box

_MOST_KEPT = 600


class Easel:
    """Use it from one thread."""

    def __init__(self) -> None:
        self._chart: Chart | None = None
        self._tiles: OrderedDict[tuple[int, int, int], str] = OrderedDict()

    def _move_on(self, old: Chart, new: Chart) -> None:
        put, gone = differences(old.scene.campaign, new.scene.campaign)
        found = damage(old.scene, new.scene, [*put, *gone])
        if found is None or (old.bounds, old.scales) != (new.bounds, new.scales):
            self._tiles.clear()
            return
        spoilt = new.take_lettering(old, found)
        for level, column, row in list(self._tiles):
            if any(overlap(tile_box(column, row), box) for box in spoilt[level]):
                del self._tiles[level, column, row]

    def tile(self, chart: Chart, level: int, column: int, row: int) -> str:
        if self._chart and self._chart is not chart:
            self._move_on(self._chart, chart)
        self._chart, key = chart, (level, column, row)
        self._tiles[key] = self._tiles.pop(key, "") or chart.tile(*key)
        if len(self._tiles) > _MOST_KEPT:
            self._tiles.popitem(last=False)
        return self._tiles[key]

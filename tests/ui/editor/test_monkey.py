import random

import pytest

from starnav.model import Entry, Label, Sector, Territory
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane
from tests.ui.editor.driver import CTRL, PLAIN, SHIFT

KEYS = (
    "V V V S L H H T X M 1 2 3 4 5 6 Esc Esc Return Backspace Delete Left Up Shift+H F2 "
    "Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+D Ctrl+Z Ctrl+Y"
)


@pytest.mark.parametrize("seed", range(2))
def test_any_use_of_mouse_and_keys_undone_restores_the_campaign(editing, qapp, seed):
    drawn = (
        box("Maw", 5, -8, 8, -5),
        box("League", 0, -7, 6, -2, Territory),
        Label(id="t", name="Rift", x=8, y=-2),
        Entry(id="world", of=ASTER.id, name="Harrow", notes="[[Brume]], [[League]]"),
        Entry(id="moon", of="world", secret=True),
    )
    gm = editing(
        ASTER, BRUME, CINDER, lane(ASTER, BRUME), Sector(id="home"), *drawn, grid=("hex", "free")[seed % 2]
    )
    start, dice = gm.map, random.Random(seed)
    gm.window.show_panel("objects")
    gm.window.show_panel("inspector")
    gm.window.show_panel("page")
    qapp.clipboard().clear()
    gm.canvas.fit((-2, -10, 10, 2))

    def spot():
        near = [(s.x, s.y) for s in gm.map.stars.values() if 0 <= s.x < 9 and -9 < s.y <= 0]
        return (
            dice.choice(near) if near and dice.random() < 0.5 else (dice.uniform(0, 9), dice.uniform(-9, 0))
        )

    moves = [
        lambda: gm.session.select(dice.sample(sorted(gm.map.entries), min(len(gm.map.entries), 1))),
        lambda: gm.keys("Esc", dice.choice(KEYS.split())),
        lambda: gm.keys(dice.choice(KEYS.split())),
        lambda: gm.click(spot(), held=dice.choice([PLAIN, PLAIN, SHIFT])),
        lambda: gm.drag(
            *(spot() for _ in range(dice.randint(2, 5))), held=dice.choice([PLAIN, PLAIN, SHIFT, CTRL])
        ),
        lambda: gm.double_click(spot()),
        lambda: gm.session.see_as_players(dice.random() < 0.3),
    ]
    for move in dice.choices(moves, [1, 5, 3, 3, 5, 1, 0.3], k=120):
        move()
        gm.window.toast.hide()
        gm.canvas.fit((-2, -10, 10, 2))
    assert gm.window.may_leave()
    assert gm.steps and gm.on_disk == gm.map
    while gm.session.undo():
        pass
    assert gm.map == start == gm.on_disk
    qapp.clipboard().clear()

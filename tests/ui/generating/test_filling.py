from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from starnav.generate import Recipe, generate
from starnav.model.entries import ids_under
from starnav.ui.map.tool import Pointer


def test_a_star_is_filled_from_its_menu_rerolled_and_undone(open_window):
    bare = generate(Recipe(stars=12, seed=1, fill=False))
    window = open_window(bare, features=["generating"])
    session, star = window.session, next(iter(bare.stars.values()))
    said = []
    session.noticed.connect(lambda notice: said.append(notice.text))

    def offered():
        menu, at = QMenu(window), window.canvas.view.to_pixel(star.x, star.y)
        window.context_menus[-1](menu, Pointer(star.x, star.y, at, False, Qt.KeyboardModifier.NoModifier))
        (action,) = menu.actions()
        return action

    window.commands["reroll"].trigger()
    assert "Select" in said[-1]
    offered().trigger()
    first = session.campaign.entries
    assert set(first) == set(ids_under(first, star.id)) != set()
    assert offered().text().startswith("Reroll")
    session.select([next(iter(first))])
    window.commands["reroll"].trigger()
    assert first.keys().isdisjoint(session.campaign.entries) and f"Reroll {star.name}" in said[-1]
    session.undo()
    assert session.campaign.entries == first
    window.commands["fill_all"].trigger()
    assert first.items() <= session.campaign.entries.items()
    assert all(ids_under(session.campaign.entries, key) for key in bare.stars)

"""The editor's entries in context menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from starnav.model import Backdrop, Feature, Hazard, Region, Star, Territory, hexes
from starnav.model.editing import features, fog, regions, surveys
from starnav.model.editing.listing import kind_text
from starnav.model.places import sector_at
from starnav.ui.core.session import MANY
from starnav.ui.editor import clipboard
from starnav.ui.editor.edits import on_selection, select_result
from starnav.ui.editor.tools.region import usual_hazard
from starnav.ui.editor.tools.select import SelectTool
from starnav.ui.editor.tools.star import add_star
from starnav.ui.map.tool import Pointer
from starnav.ui.shell import entries
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import literal


def _entry(window: MainWindow, menu: QMenu, text: str, run: Callable[[], object]) -> None:
    def reported() -> None:
        with window.session.reporting():
            run()

    menu.addAction(literal(text), reported)


def _edit(window: MainWindow, feature: Feature) -> None:
    window.session.select([feature.id])
    if isinstance(feature, Region | Backdrop):
        window.use_tool("select")  # for its handles
    window.show_panel("inspector")


def _ring(window: MainWindow, star: Star) -> None:
    campaign = window.session.campaign
    fields = usual_hazard(campaign, "black_hole" if star.body == "black_hole" else "other")
    fields["secret"] = star.secret  # a ring on the players' map would point at the star inside it
    area = regions.ring_round(campaign, (star.x, star.y), 1)
    select_result(
        window, window.session.submit(lambda campaign: regions.drawn(campaign, Hazard, area, fields))
    )


def _reveal_every_survey(window: MainWindow) -> None:
    if window.session.submit(surveys.revealed, len(window.session.campaign.stars)).deltas:
        window.session.offer_undo("The crew now has every survey.")


def add_edits(window: MainWindow, menu: QMenu, feature: Feature) -> None:
    """Commands for a feature, or for the whole selection if it is part of that."""
    session, commands = window.session, window.commands
    if feature.id not in session.selection:
        session.select([feature.id])
    selected = features.picked(session.shown, session.selection) if len(session.selection) <= MANY else []
    what = features.named(session.shown, selected) if selected else "the selection"
    reveals = all(each.secret for each in selected)
    text = f"Reveal {what} to players" if reveals else f"Hide {what} from players"
    _entry(window, menu, text if selected else "Reveal or hide the selection", commands["secrecy"].trigger)
    if surveys.untold(session.shown, [each.id for each in selected or [feature]]):
        _entry(window, menu, f"Reveal the survey of {what}", partial(on_selection, window, surveys.revealed))
        _entry(window, menu, "Reveal every survey", partial(_reveal_every_survey, window))
    if any(isinstance(each, Star) and each.surveyed for each in selected or [feature]):
        _entry(window, menu, f"Make {what} unsurveyed", partial(on_selection, window, fog.fogged))
    _entry(window, menu, f"Edit {what}…", partial(window.show_panel, "inspector"))
    if len(selected) == 1 and entries.may_add_to(session, feature.id):
        entries.list_categories(window, menu.addMenu("Add an entry"), feature.id)
    shapes = [each for each in selected if isinstance(each, Region)]
    offered = {
        "rename": len(selected) == 1,
        "merge": len(shapes) > 1,
        "cut_out": len(shapes) > 1,
        "split": any(len(each.polygons) > 1 for each in shapes),
        "to_hazard": any(isinstance(each, Territory) for each in shapes),
    }
    menu.addActions([commands[key] for key, wanted in offered.items() if wanted])
    if isinstance(feature, Star) and len(selected) == 1:
        _entry(window, menu, "Ring this star with a hazard", partial(_ring, window, feature))
    menu.addSeparator()
    menu.addActions([commands[key] for key in ("cut", "copy", "duplicate", "delete")])


def fill(window: MainWindow, menu: QMenu, pointer: Pointer) -> None:
    tool, shown = window.canvas.tool, window.session.shown
    if isinstance(tool, SelectTool) and (corner := tool.vertex_at(pointer)):
        _entry(window, menu, "Remove this corner", partial(tool.reshape, corner, None))
    hits = window.canvas.features_at(pointer)
    top = next((hit for hit in hits if not isinstance(hit, Backdrop)), None)
    if top:
        add_edits(window, menu, top)
        menu.addSeparator()
    if not isinstance(top, Star):
        _entry(window, menu, "Add a star here", partial(add_star, window, pointer))
    _entry(window, menu, "Paste here", partial(clipboard.paste, window, (pointer.x, pointer.y)))
    sector = sector_at(shown, *hexes.hex_at(pointer.x, pointer.y)) if shown.is_hex else None
    if beneath := [hit for hit in [*hits[:12], sector] if hit and hit is not top]:
        holder = menu.addMenu("Select")
        for hit in beneath:
            name, kind = features.named(shown, [hit]), kind_text(hit)
            _entry(window, holder, name if name == kind else f"{name} ({kind})", partial(_edit, window, hit))

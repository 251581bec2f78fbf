from PySide6.QtWidgets import QPushButton

from starnav.model import Lane
from tests.model.drawn import ASTER, BRUME
from tests.ui.editor.test_inspector import select

AT_ASTER, AT_BRUME = (ASTER.x, ASTER.y), (BRUME.x, BRUME.y)
GATE = "Gate: a fixed time at any distance"


def press(gm, form, text):
    gm.click_on(next(button for button in form.form.findChildren(QPushButton) if button.text() == text))


def test_the_tool_draws_opposites_and_a_gate_but_no_repeat(editing):
    gm = editing(ASTER, BRUME)
    gm.keys("L")
    tool = gm.window.tools["lane"]
    tool.one_way.click()
    for ends in ((AT_ASTER, AT_BRUME), (AT_BRUME, AT_ASTER), (AT_ASTER, AT_BRUME)):
        gm.drag(*ends)
    tool.one_way.click()
    gm.drag(AT_ASTER, AT_BRUME)
    tool.gate.click()
    gm.drag(AT_ASTER, AT_BRUME)
    drawn = [(lane.a, lane.one_way, lane.hours) for lane in gm.map.lanes.values()]
    assert drawn == [("aster", True, None), ("brume", True, None), ("aster", False, 1)]


def test_the_inspector_sets_them_all(editing):
    gm = editing(ASTER, BRUME, Lane(id="l", a="aster", b="brume"))
    form = select(gm, "l")
    assert "One-way" not in form.inputs
    press(gm, form, "One-way, toll or gate…")
    form.tick("One-way")
    press(gm, form, "Turn it round")
    form.type("Toll (credits)", "500")
    form.type("Modifier", "-2")
    form.tick(GATE)
    form.type("Takes", "6")
    assert gm.only("lanes") == Lane(
        id="l", a="brume", b="aster", one_way=True, toll=500, modifier=-2, hours=6
    )
    assert "Modifier" not in form.inputs
    form.tick(GATE)
    form.type("Toll (credits)", "")
    assert (gm.only("lanes").hours, gm.only("lanes").toll) == (None, 0)

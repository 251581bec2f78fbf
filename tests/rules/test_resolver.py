import pytest

from starnav.errors import StarnavError
from starnav.model import Course, Settings, Ship
from starnav.rules import Resolver, Rules, built_in, printed_tables, resolve
from starnav.rules.dice import Dice, Roller, parse
from starnav.rules.steps import Result
from starnav.voyage.legs import quick_roll

YEAR = 8760
LEG = Course(distance=1)  # 72 hours, and the pilot needs 13


# The totals in the order in which they are asked for; then band, fate, outside and ship hours, hull, engine.
@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        ([8, 2, 20, 11], ("major_setback", "arrives", 120, 120, 11, 0)),
        ([2, 6, 21], ("major_setback", "arrives", 216, 216, 0, 0)),
        ([9, 5, 1, 4], ("minor_setback", "arrives", 77, 77, 4, 0)),
        ([12, 3], ("longer_trip", "arrives", 216, 216, 0, 0)),
        ([13], ("on_time", "arrives", 72, 72, 0, 0)),
        ([14, 30], ("smooth", "arrives", 57.6, 57.6, 0, 0)),
        ([15, 31], ("smooth", "arrives", 72, 72, 0, 0)),
        ([17], ("very_smooth", "arrives", 57.6, 57.6, 0, 0)),
        ([18], ("amazing", "arrives", 36, 36, 0, 0)),
        ([20, 2], ("natural_20", "arrives", 6, 6, 0, 0)),
        ([1, 2, 14], ("meltdown", "arrives", 86, 86, 0, 14)),
        ([1, 3, 15], ("meltdown", "arrives", 72, 72, 0, 0)),
        ([1, 4, 14, 10, 7], ("meltdown", "arrives", 82, 82, 0, 7)),  # a plain save has no modifiers
        ([1, 5, 3, 21, 21, 21], ("meltdown", "arrives", 75, 75, 0, 0)),
        ([1, 6, 4, 20, 3, 1, 5, 2], ("meltdown", "arrives", 81, 81, 0, 2)),  # the drop ends the drift
        ([1, 6, 4, 20, 1], ("meltdown", "lost", 40, 40, 0, 0)),
        ([1, 7], ("meltdown", "arrives", 720, 72, 0, 0)),
        ([1, 9, 2, 3], ("meltdown", "diverted", 36 + 3000 * YEAR, 36, 0, 0)),
        ([1, 10, 5], ("meltdown", "arrives", 72, 72, 0, 0)),
        ([1, 11, 15, 3], ("meltdown", "arrives", 72, 72, 48, 0)),
        ([1, 11, 14, 4, 6], ("meltdown", "lost", 36, 36, 0, 0)),
        ([1, 12, 7, 8], ("meltdown", "arrives", 7200, 72, 0, 0)),
        ([1, 12, 7, 1, 10], ("meltdown", "arrives", 730, 82, 0, 10)),
        ([1, 12, 11, 2, 1, 1, 9, 3], ("meltdown", "lost", 36, 36, 0, 0)),
        ([1, 12, 12, 1, 13, 12, 3, 4], ("meltdown", "arrives", 72, 72, 0, 0)),
        ([1, 12, 12, 1, 12, 12, 5], ("meltdown", "diverted", 36, 36, 0, 0)),
        ([1, 12, 12, 2, 12, 5], ("meltdown", "diverted", 72 + 1e6 * YEAR, 72, 0, 0)),
    ],
)
def test_typed_dice(totals, expected):
    e = quick_roll(Rules(Settings(), Ship()), LEG, Roller(typed=totals))
    assert [throw.value for throw in e.throws if throw.dice] == totals
    assert (e.band, e.fate) == expected[:2]
    assert (e.outside_hours, e.ship_hours, e.hull_damage, e.engine_damage) == pytest.approx(expected[2:])
    assert e.events and all(throw.reason for throw in e.throws)


def test_a_hull_at_nothing_is_lost():
    entry = quick_roll(Rules(Settings(), Ship(hull=5)), LEG, Roller(typed=[2, 1, 1, 18]))
    assert (entry.fate, entry.hull_damage, entry.events[-1].key) == ("lost", 5, "hull_gone")


def test_a_hard_gm_has_no_unique_events():
    resolution = resolve(Rules(Settings(hard_gm=True), Ship()), LEG, Roller(typed=[1, 12, 12, 7]))
    assert resolution.tally.fate == "lost" and len(resolution.throws) == 4


def test_the_gm_throws_first_on_a_lane():
    rules, lane = Rules(Settings(), Ship()), Course(distance=1, charted=True)
    assert resolve(rules, lane, Roller(typed=[16])).band == "no_roll"
    assert [t.who for t in resolve(rules, lane, Roller(typed=[17, 13])).throws] == ["gm", "pilot"]


def test_psionic_saves_are_counted_and_not_thrown():
    resolution = resolve(Rules(Settings(), Ship()), LEG, Roller(typed=[1, 5, 3, 1, 5, 99, 99]))
    assert "character: 2." in resolution.events[-1].text and len(resolution.throws) == 7


def test_the_crew_may_fight():
    resolver = Resolver(Rules(Settings(), Ship()), LEG)
    asked = resolver.answer(resolver.answer(resolver.start(), 1, "typed"), 3, "typed")
    ask = resolver.ask(asked)
    assert ask.dice is None and [o.name for o in ask.options] == ["Emergency drop", "Stand and fight"]
    assert resolver.answer(asked, 2, "picked").tally.fate == "diverted"
    with pytest.raises(StarnavError):
        resolver.answer(asked, 3, "picked")


def test_a_typed_total_must_fit_its_dice():
    with pytest.raises(StarnavError, match=r"\(3d8\) gives 3 to 24, so it cannot be 2"):
        resolve(Rules(Settings(), Ship()), LEG, Roller(typed=[1, 1, 2]))


def test_dice():
    assert parse("3D6") == Dice(3, 6) and parse("3d6").chances()[10] == 27 / 216
    for text in ("", "d", "0d6", "d0", "3d6+1", "999d6"):
        with pytest.raises(StarnavError):
            parse(text)
    first, later = Roller(seed=7), Roller(seed=7, thrown=2)
    assert [first.throw(Dice(1, 10000)) for _ in range(3)][-1] == later.throw(Dice(1, 10000))


def test_every_result_has_its_own_narration():
    texts = [
        step.text.text
        for step in built_in("dark-stars").steps.values()
        if isinstance(step, Result) and (step.text or not step.then)
    ]
    assert all(texts) and len(set(texts)) == len(texts)


def test_the_printed_tables_follow_the_campaign():
    def text(**options):
        return str(printed_tables(Settings(**options)))

    navigation = next(t for t in printed_tables(Settings()) if t.title == "Navigation check")
    assert navigation.rows[1] == ("−5 or worse", "Major setback", "d6 days to replot; 20%: 3d6 hull damage")
    assert len(navigation.rows) == 9 and "{" not in text()
    assert "Singularity" not in text() and "Singularity" in text(spaces=("void",))
    assert "Vanished" in text(hard_gm=True) and "Unique table" not in text(hard_gm=True)
    assert "Time × 3; 4d6" in text(
        spaces=("charged",), house=(("off_course_factor", 3), ("charged_hull_dice", 4))
    )

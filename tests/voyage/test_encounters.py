from contextlib import closing

import pytest
from msgspec.structs import replace

from starnav.document import Document, load
from starnav.errors import StarnavError
from starnav.formats import geojson
from starnav.model import EncounterTable, Lane, Place, Ship, Star, Territory, player_view
from starnav.model.codec import encode
from starnav.model.places import place_of
from starnav.pages.encounters import encounter_line
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask
from starnav.voyage import log
from starnav.voyage.encounters.results import TableThrow, telling
from starnav.voyage.findings import Findings
from starnav.voyage.flight import Flight
from tests.voyage.books import BOOKS, under
from tests.voyage.maps import ON_TIME, edited, flown, halted, legs_of, line_map, region

LINES = "2-6 Hush pirates\n7-12 Hush patrol"


def table(key="t", **fields):
    return EncounterTable(
        **{"id": key, "name": f"Hush {key}", "lines": LINES, "scope": "everywhere"} | fields
    )


def thrown(campaign):
    return [[each.table for each in e.encounters] for e in log.entries(campaign) if e.kind == "leg"]


def furnished(*tables):
    campaign = line_map(
        region(0.5, 1.5, penalty=0, secret=True),
        Territory(id="realm", name="The Réalm", polygons=region(3.5, 5).polygons),
        Lane(id="lane", a="c", b="b", secret=True),
        *tables,
        gm_d20=False,
    )
    return edited(edited(campaign, "a", faction="Guild"), "b", gm_tags=("Haunted",))


@pytest.mark.parametrize(
    ("fields", "on_leg", "on_arrival"),
    [
        ({"scope": "region", "of": "maw"}, "ab", ""),
        ({"scope": "region", "of": "realm"}, "bc", "bc"),
        ({"scope": "lane", "of": "lane"}, "bc", "bc"),
        ({"scope": "faction", "word": "guild"}, "ab", ""),
        ({"scope": "faction", "word": "the realm"}, "bc", "bc"),
        ({"scope": "tag", "word": "haunted"}, "ab bc", "ab"),
        ({"scope": "everywhere"}, "ab bc", "ab bc"),
        ({"scope": "nowhere"}, "", ""),
        ({"scope": "faction"}, "", ""),
        ({"scope": "region"}, "", ""),
    ],
)
def test_where_a_table_is_thrown(fields, on_leg, on_arrival):
    campaign = furnished(table("in", when="arrival", **fields), table("on", **fields))
    wanted = [["on"] * (leg in on_leg) + ["in"] * (leg in on_arrival) for leg in ("ab", "bc")]
    assert thrown(flown(campaign, ON_TIME * 2).campaign) == wanted


def test_none_is_thrown_for_a_rival_a_region_that_is_over_or_one_that_is_deleted():
    rival = Ship(id="rival", crew=False, place=Place(star="a"))
    assert thrown(flown(furnished(table(), rival), ON_TIME * 2, ship="rival").campaign) == [[], []]
    campaign = furnished(table(scope="region", of="maw"))
    deleted = campaign.applied(campaign.edit("Delete", delete=["maw"]))
    assert deleted.encounters["t"].lines == LINES
    for each in (edited(campaign, "maw", ends=-1.0), deleted):
        assert thrown(flown(each, ON_TIME * 2).campaign) == [[], []]


def test_a_throw_by_hand_goes_in_the_crews_log_while_a_rival_is_active():
    campaign = furnished(table(), Ship(id="rival", crew=False))
    campaign = edited(campaign, campaign.settings.id, active_ship="rival")
    assert Findings.of_crew(campaign).throw_by_hand(table()).ship == "ship"


def to_the_end(campaign, seed, reach):
    flight = Flight.begin(campaign, campaign.ship, legs_of(campaign, "abcba"), seed)
    for _ in range(400):
        before = flight.campaign
        if isinstance(ask := flight.question, Ask) and not ask.dice:
            flight.answer(ask.options[0].low, "picked")
        elif flight.question:
            flight.roll(reach)
        if flight.campaign is before:
            return flight
    raise AssertionError("it never ends")


@pytest.mark.parametrize("book", BOOKS)
def test_tables_change_no_odds_and_roll_alike_at_any_pace(book):
    plain = under(book, region(0.5, 1.5), stats={"port_days": 1})
    tables = plain.applied(plain.edit("Add", [table("one"), table("two", when="arrival")]))

    def story(flight):
        return [replace(entry, id="", voyage="", encounters=()) for entry in flight.flown], flight.ship

    seen = 0
    for seed in range(8):
        without, at_once, by_throw = (
            to_the_end(each, seed, reach)
            for each, reach in ((plain, "end"), (tables, "end"), (tables, "throw"))
        )
        assert story(without) == story(at_once) == story(by_throw)
        assert [e.encounters for e in at_once.flown] == [e.encounters for e in by_throw.flown]
        seen += sum(each.value is not None for entry in at_once.flown for each in entry.encounters)
    assert seen > 8


def test_typed_dice_a_restart_between_two_of_them_and_the_last_arrival(tmp_path):
    campaign, path = furnished(table("one"), table("two", when="arrival")), tmp_path / "a.starnav"
    flight = flown(campaign, ON_TIME, reach="throw", stops="ab")
    assert not flight.under_way and flight.question.table.id == "one"
    with pytest.raises(StarnavError, match="Hush one: 2d6 gives 2 to 12, so it cannot be 13"):
        flight.answer(13)
    flight.answer(3)
    with closing(Document.create(path, campaign)) as document:
        document.apply(flight.change("Fly"))
    flight = Flight(load(path), campaign.ship)
    assert isinstance(flight.question, TableThrow)
    flight.roll("throw", Roller(typed=[2]), typed_for_tables=Roller(typed=[9]))
    assert flight.question is None
    assert [encounter_line(flight.campaign, each) for each in flight.flown[0].encounters] == [
        "Hush one (2d6): 3 [typed] → Hush pirates",
        "Hush two (2d6): 9 [typed] → Hush patrol",
    ]
    text = tmp_path / "a.geojson"
    text.write_bytes(geojson.dumps(flight.campaign))
    assert load(text) == flight.campaign


def test_a_table_that_is_faulty_skipped_or_deleted_holds_nothing_up():
    campaign = furnished(table("a gap", lines="1-2 A\n4 B"), table("b"), table("c2"), table("d"))
    flight = flown(campaign, ON_TIME, reach="throw")
    flight.skip_table()
    flight.put(delete=("c2",))
    assert flight.question.table.id == "d"
    flight.roll("end")
    gap, *rest = flight.flown[0].encounters
    assert encounter_line(campaign, gap) == "Hush a gap was not thrown. No line has 3, which d4 can give."
    assert [each.table for each in rest if each.text] == ["d"] and flight.ship.place.star == "c"


def test_the_crew_learns_only_what_the_gm_tells_and_links_follow_renames():
    den = Star(id="den", name="Hush Den", x=9, y=9, secret=True)
    campaign = edited(
        furnished(den, table(lines="Raiders from [[Aster]] and [[Hush Den]]")), "a", name="Alder"
    )
    assert "[[Alder]]" in campaign.encounters["t"].lines
    flight = flown(campaign, ON_TIME * 2)
    by_hand = flight.throw_by_hand(campaign.encounters["t"])
    campaign = edited(flight.campaign, "a", name="Ash")
    view = player_view(campaign)
    text = encode(list(view.records())).decode()
    assert len(view.log) == 2 and not any(word in text for word in ("Hush", "Raiders", "ncounter"))
    for entry in (flight.flown[0], by_hand):
        campaign = campaign.applied(telling(campaign, entry.id, 0))
        view = player_view(campaign)
        assert view.log[entry.id].notes == "Raiders from [[Ash]] and (unknown)"
        assert b"Hush" not in encode(list(view.records()))
        with pytest.raises(StarnavError, match="no result left to tell"):
            telling(campaign, entry.id, 0)


def test_a_diversion_throws_the_arrival_of_where_the_ship_comes_out():
    campaign = edited(
        under("classic-jump", region(0.5, 1.5), table(scope="tag", word="x", when="arrival")),
        "c",
        tags=("x",),
    )
    flight = halted(campaign, "diverted")
    assert flight.table_due is None
    flight.come_out(place_of(campaign, campaign.stars["c"]))
    assert isinstance(flight.question, TableThrow)
    flight.set_out(legs_of(campaign, "cb"))
    assert log.entries(flight.campaign)[0].encounters[0].text.startswith("Hush")

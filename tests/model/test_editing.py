import math
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav.document import Document, load
from starnav.errors import StarnavError
from starnav.model import (
    Campaign,
    Change,
    Hazard,
    Label,
    Region,
    Sector,
    Settings,
    Ship,
    Star,
    Territory,
    hexes,
)
from starnav.model.editing import copies, features, regions, sectors
from starnav.model.editing.listing import Listing
from starnav.model.geometry import hex_area, polygons_of, shape
from starnav.model.places import address, distance, place_of, point, snapped
from starnav.model.secrecy import player_view
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane, star

HOME = Sector(id="home", name="Home", columns=8, rows=10)
SPOTS = st.tuples(*[st.integers(-60, 60).map(lambda tenths: tenths / 10)] * 2)
CELLS = st.sets(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=1)


def start(grid="hex"):
    return Campaign.of(
        [
            Settings(grid=grid),
            ASTER,
            BRUME,
            replace(CINDER, secret=True),
            star("", 2, 7),
            HOME,
            lane(ASTER, BRUME),
            lane(BRUME, CINDER),
            box("Maw", 1, -3, 3, -1),
            box("Rim", 2, -4, 5, -2),
            box("League", 0, -5, 5, 0, Territory),
            Label(id="rift", name="Rift", x=2, y=-6),
            Ship(place=place_of(Campaign(), ASTER)),
        ]
    )


def any_edit(draw, campaign):
    # By position and not by id, since new ids are random.
    everything = [record for record in campaign.records() if type(record) in features.NOUNS]
    chosen = draw(st.lists(st.sampled_from(everything), min_size=1, max_size=4, unique_by=id))
    ids, spot = {each.id for each in chosen}, draw(SPOTS)
    shapes, stars = ([each for each in chosen if isinstance(each, kind)] for kind in (Region, Star))
    area = regions.outline(draw(st.lists(SPOTS, min_size=3, max_size=6)))
    edits = [
        lambda: features.moved(campaign, ids, *spot),
        lambda: features.nudged(campaign, ids, 1, 0, 0.1),
        lambda: features.deleted(campaign, ids - {"home"}),
        lambda: features.secrecy_flipped(campaign, ids),
        lambda: features.revised(campaign, "Name {}", chosen, lambda each: replace(each, name=str(spot))),
        lambda: copies.duplicated(campaign, ids),
        lambda: copies.pasted(campaign, copies.copied(campaign, ids), spot),
        lambda: regions.drawn(campaign, Hazard, area, {}),
        lambda: regions.erased(campaign, shapes, area),
        lambda: sectors.sector_stepped(campaign, campaign.sectors["home"], 1, 0),
        *(lambda edit=edit: edit(campaign, shapes) for edit in ON_REGIONS),
    ]
    if shapes:
        corner = regions.Corner(0, 0, 1, draw(st.booleans()))
        edits.append(lambda: regions.corner_moved(campaign, shapes[0], corner, spot))
        edits.append(lambda: regions.extended(campaign, shapes[0], area))
    if stars:
        edits.append(lambda: features.joined(campaign, stars[0].id, stars[-1].id))
    return draw(st.sampled_from(edits))()


ON_REGIONS = regions.merged, regions.cut_out, regions.split, regions.as_hazards


def edited(data, document):
    for _ in range(10):
        change = Change("Refused", ())
        with suppress(StarnavError):
            change = any_edit(data.draw, document.campaign)
        document.apply(change)
        yield document.campaign


@settings(max_examples=15)  # each step waits for the disk
@given(st.sampled_from(["hex", "free"]), st.data())
def test_any_edits_undone_restore_the_campaign_in_memory_and_on_disk(grid, data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "map.starnav"
        with closing(Document.create(path, start(grid))) as document:
            for campaign in edited(data, document):
                for region in [*campaign.hazards.values(), *campaign.territories.values()]:
                    assert all(shapely.Polygon(rings[0], rings[1:]).is_valid for rings in region.polygons)
                assert all((s.x, s.y) == snapped(campaign, s.x, s.y) for s in campaign.stars.values())
            end = document.campaign
            assert load(path) == end
            while document.position:
                document.undo()
            assert document.campaign == start(grid) == load(path)
            for _ in document.history:
                document.redo()
            assert document.campaign == end == load(path)


@given(st.integers(0, 2), st.sampled_from([player_view, lambda campaign: campaign]), st.data())
def test_a_listing_that_follows_edits_equals_a_fresh_one(column, view, data):
    document = Document(start())
    listing = Listing(view(document.campaign), column)
    document.listeners.append(
        lambda change: change.touches(Sector) or listing.follow(view(document.campaign), change)
    )
    for campaign in edited(data, document):
        if listing.campaign.sectors != view(campaign).sectors:
            break
        assert listing.found == listing.rows == Listing(view(campaign), column).rows


@given(CELLS, CELLS, CELLS, st.tuples(st.integers(-900, 900), st.integers(-900, 900)))
def test_painted_hexes_join_and_erase_without_slivers_after_a_move(first, added, erased, far):
    def go(change):
        return campaign.applied(change)

    def over_there(cells):
        return hex_area(hexes.hex_at(x + dx, y + dy) for x, y in (hexes.centre(*cell) for cell in cells))

    campaign, (dx, dy) = Campaign(), hexes.centre(*far)
    campaign = go(regions.drawn(campaign, Hazard, hex_area(first), {}))
    campaign = go(features.moved(campaign, set(campaign.hazards), dx + 0.1, dy - 0.1))
    campaign = go(regions.extended(campaign, *campaign.hazards.values(), over_there(added)))
    campaign = go(regions.erased(campaign, list(campaign.hazards.values()), over_there(erased)))
    wanted = over_there((first | added) - erased)
    got = shape([part for hazard in campaign.hazards.values() for part in hazard.polygons])
    assert (got.area, got.length) == pytest.approx((wanted.area, wanted.length), abs=1e-4)
    # Within the rules' tolerance, so that a leg along its edge still does not cross it.
    assert got.is_empty or wanted.buffer(5e-7).contains(got)
    assert features.keeps_to_hexes(campaign, campaign.hazards.values()) or got.is_empty


def test_a_loop_drawn_twice_round_is_filled():
    twice = [(math.cos(n) * (2 + n / 20), math.sin(n) * (2 + n / 20)) for n in range(13)]
    assert regions.outline(twice).contains(shapely.Point(0, 0))


def test_a_merge_keeps_the_worst_danger_all_notes_and_any_secrecy():
    big = box("Big", 0, 0, 3, 3, notes="one")
    small = box("Small", 2, 2, 4, 4, penalty=-6, secret=True, notes="two", gm_notes="mine", spaces=("void",))
    campaign = Campaign.of([big, small])
    (whole,) = campaign.applied(regions.merged(campaign, [small, big])).hazards.values()
    assert shape(whole.polygons).area == pytest.approx(12)
    assert replace(whole, polygons=big.polygons) == replace(
        big, penalty=-6, secret=True, notes="one\n\ntwo", gm_notes="mine", spaces=("t-space", "void")
    )


def test_a_narrowed_search_equals_a_fresh_one():
    campaign = start().applied(start().edit("", [Sector(id="east", column=9), star("Twin", 13, 5)]))
    typed = Listing(campaign)
    for text in ("0", "05", "0505", "0505 ", "a", "as", "as b", "ast", "", "secret"):
        typed.find(text)
        (fresh := Listing(campaign)).find(text)
        assert typed.found == fresh.found
        assert text != "0505" or [row[3] for row in typed.found] == ["cinder", "twin"]


def test_a_ship_goes_with_its_star():
    campaign = start()
    assert (
        address(campaign, campaign.applied(features.moved(campaign, {"aster"}, 0, -2)).ship.place) == "0103"
    )


def test_a_sector_takes_its_contents_and_leaves_the_rest():
    outside = star("Beyond", 9, 1)
    campaign = start().applied(start().edit("", [outside, Ship(place=point(start(), 1.0, -1.0))]))
    after = campaign.applied(sectors.sector_moved(campaign, HOME, -7, 11))
    for key, before in campaign.stars.items():
        assert address(after, after.stars[key]) == address(campaign, before)
    assert distance(after, after.stars["aster"], after.stars["cinder"]) == distance(campaign, ASTER, CINDER)
    assert after.stars["beyond"] == outside
    assert (after.labels["rift"].y, after.ship.place.y, shape(after.hazards["maw"].polygons).bounds[3]) == (
        -16,
        -11,
        -11,
    )
    with pytest.raises(StarnavError, match="on top of 1 star"):
        sectors.sector_moved(campaign, HOME, 9, 1)
    with pytest.raises(StarnavError, match="even number"):
        sectors.sector_moved(campaign, HOME, 2, 21)


def test_a_border_across_two_sectors_is_parted_and_made_whole_again():
    cells = [(column, row) for column in range(4, 14) for row in range(2, 8)]
    empire = Territory(id="empire", polygons=polygons_of(hex_area(cells)))
    campaign = Campaign.of([HOME, empire, box("Fringe", 5.5, -3, 9, -2)])
    apart = campaign.applied(sectors.sector_moved(campaign, HOME, 1, 11))
    wanted = hex_area((column, row + 10 * (column <= 8)) for column, row in cells)
    assert shape(apart.territories["empire"].polygons).symmetric_difference(wanted).area < 1e-5
    assert apart.hazards == campaign.hazards
    back = apart.applied(sectors.sector_moved(apart, apart.sectors["home"], 1, 1))
    ((outline,),) = back.territories["empire"].polygons
    assert len(outline) == len(empire.polygons[0][0])

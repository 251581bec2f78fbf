import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import geojson, limits, read_map, source_of
from starnav.model import Campaign, Entry, Lane, Region, Settings, Ship, Star, hexes, player_view
from starnav.model.campaign import TABLES
from starnav.paths import MAPS
from starnav.rules import built_in
from tests.formats.samples import collection, feature, hazard, lane, lanes_of, named, said

SQUARE = ((1.0, -1.0), (2.0, -1.0), (2.0, 1.0), (1.0, 1.0), (1.0, -1.0))
# The reader refuses a book or a way that does not exist.
WAYS = st.sampled_from(["t-space", "void", "jump"])
BY_THE_BOOK = {
    "rules": st.just("plain"),
    "own_rules": st.sampled_from(["", built_in("plain").text]),
    "spaces": st.lists(WAYS, max_size=2).map(tuple),
    "space": WAYS,
}


def values(kind):
    """Any value of a msgspec type, so that a field added to the model is tested at once."""
    match kind:
        case inspect.StructType():
            fields = {f.name: BY_THE_BOOK.get(f.name, values(f.type)) for f in kind.fields}
            return st.builds(kind.cls, **fields)
        case inspect.UnionType():
            return st.one_of([values(each) for each in kind.types])
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
        case inspect.StrType():
            text = st.text(min_size=kind.min_length or 0, max_size=4)
            return st.sampled_from(["", "#a1b2c3"]) if kind.pattern else text
        case inspect.IntType() | inspect.FloatType():
            low = next((v for v in (kind.ge, kind.gt) if v is not None), -9) + (kind.gt is not None)
            high = next((v for v in (kind.le, kind.lt) if v is not None), low + 99) - (kind.lt is not None)
            return st.integers(low, high) if isinstance(kind, inspect.IntType) else st.floats(low, high)
        case inspect.VarTupleType():
            least = kind.min_length or 0
            return st.lists(values(kind.item_type), min_size=least, max_size=max(least, 1)).map(tuple)
        case inspect.TupleType():
            return st.tuples(*map(values, kind.item_types))
    return {inspect.BoolType: st.booleans(), inspect.BytesType: st.binary(), inspect.NoneType: st.none()}[
        type(kind)
    ]


@pytest.mark.parametrize("kind", [Settings, *TABLES], ids=lambda kind: kind.__name__)
def test_every_field_of_every_record_survives_a_round_trip(kind):
    @settings(max_examples=8)
    @given(values(inspect.type_info(kind)))
    def check(record):
        record = replace(record, id=Settings().id if kind is Settings else "it")
        if kind is Lane:
            record = replace(record, a="a", b="b")
        elif kind is Entry:
            record = replace(record, of="a")
        elif isinstance(record, Region):
            record = replace(record, polygons=((SQUARE,), (SQUARE, SQUARE)))
        others = [Star(id="a", x=0, y=0), Star(id="b", x=0, y=-1)] + [Settings(grid="free")] * (
            kind is not Settings
        )
        campaign = Campaign.of([record, *others])
        data = geojson.dumps(campaign)
        imported = read_map([source_of(data.decode())])
        assert imported.campaign == campaign
        assert not imported.report.remarks
        assert geojson.dumps(imported.campaign) == data

    check()


@pytest.mark.parametrize("path", sorted(MAPS.glob("*.geojson")), ids=lambda path: path.stem)
def test_the_samples_read_without_a_remark_and_survive_a_round_trip(path, read):
    imported = read_map([path])
    assert not imported.report.remarks
    assert read(geojson.dumps(imported.campaign)).campaign == imported.campaign


def test_a_ship_keeps_the_default_id(read):
    campaign = Campaign.of([Settings(active_ship=Ship().id), Ship()])
    assert read(geojson.dumps(campaign)).campaign == campaign


def test_the_text_has_one_feature_to_a_line_whatever_the_order_of_edits(read):
    stars = [Star(id=key, name="FerréFerréa", x=0, y=-row, z=float("0")) for row, key in enumerate("bca")]
    data = geojson.dumps(Campaign.of(stars))
    assert data == geojson.dumps(Campaign.of(replace(star, z=0) for star in reversed(stars)))
    lines = [json.loads(line.rstrip(b",")) for line in data.splitlines() if b'"Feature"' in line]
    assert [(line["id"], line["properties"]["hex"]) for line in lines] == [
        ("a", [1, 3]),
        ("b", [1, 1]),
        ("c", [1, 2]),
    ]
    assert read(data).campaign.stars["a"].name == "FerréFerréa"


def test_a_hand_written_file_needs_little(read):
    stars = feature("a", [0, 0], name="Aster"), feature("b", [4, 0, 1.5], name="Brume")
    imported = read(collection(lane("a", "b"), *stars, hazard(*SQUARE[:4], penalty=-5)))
    assert imported.campaign.stars["b"] == Star(id="b", name="Brume", x=4, y=0, z=1.5)
    assert imported.campaign.hazards["h"].polygons == ((SQUARE,),)
    assert lanes_of(imported.campaign) == {"Aster-Brume"}
    assert not imported.report.remarks


def test_reading_loads_no_heavy_library():
    code = """if True:
        import sys, starnav.formats
        starnav.formats.read_map(sys.argv[1:])
        print({"numpy", "shapely", "scipy"} & set(sys.modules))"""
    command = [sys.executable, "-c", code, MAPS / "lantern-reach.geojson"]
    assert subprocess.run(command, capture_output=True, text=True, cwd=MAPS.parent).stdout == "set()\n"


def test_a_hex_wins_over_the_geometry_and_other_stars_are_snapped(read):
    features = feature("a", [50, 50], hex=[2, 3]), feature("b", hex="0405"), feature("c", [0.1, -1.2])
    stars = read(collection(*features, grid="hex")).campaign.stars
    assert [(s.x, s.y) for s in map(stars.get, "abc")] == [
        hexes.centre(*cell) for cell in ((2, 3), (4, 5), (1, 2))
    ]


@pytest.mark.parametrize("cell", [[2, 3], [2.0, "3"], "0203", 203, "[2, 3]"])
@pytest.mark.parametrize(
    "geometry", [None, hazard(*SQUARE)["geometry"], {"type": "Point", "coordinates": []}]
)
def test_a_hex_wins_over_a_geometry_that_is_no_point(read, cell, geometry):
    star = feature("a", hex=cell, watch_ly=0) | {"geometry": geometry}
    x, y = hexes.centre(2, 3)
    assert read(collection(star, grid="hex")).campaign.stars["a"] == Star(id="a", x=x, y=y)


def test_lanes_follow_ids_that_a_gis_tool_has_moved_into_the_properties(read):
    stars = feature("0", [0, 0], id="a", name="Aster"), feature("1", [1, 0], id="b", name="Brume")
    assert lanes_of(read(collection(*stars, lane("a", "b"))).campaign) == {"Aster-Brume"}


@pytest.mark.parametrize(
    "properties",
    [
        {"secret": "true"},
        {"secret": "Yes"},
        {"secret": 1},
        {"secret": "from the crew"},
        {"secret": [True]},
        {"Secret": True},
        {"secret ": True},
        {"secert": True},
        {"secrt": "y"},
        {"isSecret": True},
        {"hidden": True},
        {"gm_only": True},
        {"visible": False},
        {"visibility": "GM"},
        {"secret": False, "SECRET": True},
        {"extra": {"secret": True}},
    ],
    ids=json.dumps,
)
def test_a_doubtful_secret_stays_secret_and_is_reported(read, properties):
    imported = read(collection(feature("a", [0, 0], **properties)))
    assert len(imported.campaign.stars) == 1
    assert not player_view(imported.campaign).stars
    assert "secret" in imported.report.warnings[0]


def test_a_secret_in_the_wrong_place_or_given_twice_stays_secret(read):
    outside = collection(feature("a", [0, 0]) | {"Hidden": "yes"})
    twice = json.dumps(collection(feature("a", [0, 0], secret=True))).replace("true", 'true, "secret": false')
    assert all(read(text).campaign.stars["a"].secret for text in (outside, twice))
    for whole_file in (collection() | {"secret": True}, collection(secret=True)):
        with pytest.raises(StarnavError, match="Mark each secret feature"):
            read(whole_file)


@pytest.mark.parametrize(
    "properties", [{"secret": "false"}, {"secret": 0}, {"secret": None}, {"visible": True}]
)
def test_a_plain_no_is_public(read, properties):
    assert not read(collection(feature("a", [0, 0], **properties))).campaign.stars["a"].secret


def test_unknown_properties_go_to_the_gm_and_unknown_kinds_are_reported(read):
    odd = feature(
        "a", [0, 0], gm_note="A trap", population=9, Name=1701, zone="RED", tags="fuel, old", notes=None
    )
    imported = read(collection(odd, feature("b", [1, 1], kind="comet")))
    (star,) = imported.campaign.stars.values()
    assert (star.name, star.zone, star.tags) == ("1701", "red", ("fuel", "old"))
    assert star.gm_notes == "gm_note: A trap\npopulation: 9"
    assert "feature 1: the unknown property “gm_note” (is it “gm_notes”?)" in said(imported)
    assert "feature 2: its kind, “comet”" in imported.report.warnings[0]


def test_numbered_ids_leave_no_gap_where_a_secret_is(read):
    def known(*features):
        return player_view(read(collection(*features)).campaign)

    a, b = feature(1, [0, 0], name="A"), feature(3, [1, 0], name="B")
    twin = feature(2, [1, 0], name="B", secret=True)
    assert known(a, twin, b, lane(1, "3", 4)) == known(a, b | {"id": 2}, lane(1.0, 2, None))
    assert lanes_of(known(a, b, lane(1, "b"))) == {"A-B"}


def test_a_repeated_id_keeps_both_features(read):
    twins = (
        feature("a", [0, 0], name="A"),
        feature("a", [1, 0], name="B"),
        feature("starnav:settings", [2, 0]),
    )
    imported = read(collection(*twins))
    assert set(named(imported)) == {"A", "B", ""}
    assert imported.campaign.settings.name == "Example"
    assert "feature 2: the id “a” is already taken" in said(imported)
    with pytest.raises(StarnavError, match="could be any of several"):
        read(collection(*twins, lane("a", "B")))


def nested(depth):
    return json.dumps(collection(feature("a", [0, 0], deep=0))).replace(
        '"deep": 0', f'"deep": {"[" * depth}{"]" * depth}'
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (collection(feature("a", [0, 0]), lane("a", "z")), "feature 2: the lane leads to “z”"),
        (collection(feature("a", [float("nan"), 0])), "line 1: NaN"),
        (collection(feature("a", ["nan", 0])), "not within 1,000,000"),
        (collection(feature("a", [2e6, 0], name="Far")), "“Far”.*not within 1,000,000"),
        (collection(feature("a", [True, 0])), "not a position"),
        (collection(feature("a", hex=[10**400, 1]), grid="hex"), "feature 1"),
        (collection(feature("a")), "must be a Point"),
        (collection(feature("a", [0, 0], zone="purple")), "not one of amber, red"),
        (collection(hazard(*SQUARE, penalty=5)), "penalty must be a whole number <= 0"),
        (collection(hazard([0, 0], [1, 1], [2, 2])), "encloses nothing"),
        (collection(hazard(*[[0, 0]] * (limits.VERTICES + 1))), "100,000 vertices"),
        (collection(now="inf"), "no finite number"),
        (collection(version=3), "version “3”"),
        (collection(ships=[{"place": {"secrte": True}}]), "starnav.ships, item 1: “secrte”"),
        (json.dumps(collection(feature("a", [0, 0])))[:-9], "truncated"),
        ('{\n"features": [],\n}', "line 3: not valid JSON"),
        (nested(70), "nested more than 64"),
        (nested(100_000), "nested more than 64"),
        ("[[1, 2], {}]", "not GeoJSON"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_bad_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(StarnavError, match=f"map.dat: .*{message}"):
        read(content)

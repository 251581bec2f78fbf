import pytest
from msgspec.structs import replace

from starnav import load
from starnav.formats import Loaded, Options, read_map
from starnav.generate import fill, reroll
from starnav.model import Campaign, Lane, Star, player_view
from starnav.model.editing import fog
from tests.formats.samples import REPORTS, named

OLD, NEW = REPORTS / "reimport/old/home.tab", REPORTS / "reimport/new/home.tab"
UPDATE = Options(update=True)


def edited(campaign, *put, delete=()):
    return campaign.applied(campaign.edit("", put, delete))


@pytest.mark.parametrize("has_original", [True, False])
def test_the_file_changes_what_changed_and_the_gm_s_work_stays(has_original):
    first = read_map([OLD], Options(rules="cepheus"))
    orrin, pell = named(first)["Orrin"], named(first)["Pell"]
    ours = edited(
        first.campaign,
        replace(orrin, gm_notes="Spies", tags=(*orrin.tags, "home")),
        replace(pell, secret=True, name="Pell's Rest"),
        Lane(id="mine", a=orrin.id, b=pell.id),
    )
    if not has_original:
        ours = edited(ours, *(replace(sector, imported=b"") for sector in ours.sectors.values()))
    result = read_map([NEW], UPDATE, into=ours)
    stars = named(result)
    assert set(stars) == {"Orrin", "Pell's Rest", "Quill"}
    assert (stars["Orrin"].zone, stars["Orrin"].gm_notes, stars["Orrin"].facts) == (
        "red",
        "Spies",
        (("UWP", "A564777-C"),),
    )
    assert "home" in stars["Orrin"].tags and stars["Pell's Rest"].secret
    assert "unrefined fuel" in stars["Quill"].tags
    for kept in ("settings", "lanes", "ships"):
        assert getattr(result.campaign, kept) == getattr(ours, kept)
    assert result.report.summary == "1 changed, 1 new"
    assert result.campaign.applied(result.change.reversed()) == ours
    assert not read_map([NEW], UPDATE, into=result.campaign).change.deltas


def test_the_gm_s_edits_and_deletions_win_and_what_is_gone_is_kept():
    first = read_map([NEW])
    stars = named(first)
    ours = edited(first.campaign, replace(stars["Orrin"], zone="amber"), delete=[stars["Pell"].id])
    result = read_map([OLD], UPDATE, into=ours)
    assert {name: star.zone for name, star in named(result).items()} == {"Orrin": "amber", "Quill": ""}
    assert dict(named(result)["Orrin"].facts)["UWP"] == "B564777-9"
    warnings = "\n".join(result.report.warnings)
    assert "zone stays “amber”" in warnings and "Quill (0103) is not in this file" in warnings


def test_a_world_is_followed_by_name_in_a_sector_that_was_moved_and_a_file_renamed(write):
    west = write("west.tab", "Hex\tName\tUWP\n0101\tOrrin\tA788899-C\n")
    alone = read_map([OLD]).campaign
    alone = edited(alone, delete=alone.ships)  # with a ship, it would stay where it is
    both = read_map([Loaded("a", alone), west], Options(positions={"west": (0, 0), "home": (1, 0)})).campaign
    newer = write("home v2.tab", OLD.read_text(encoding="utf-8").replace("0102", "0205"))
    result = read_map([newer], UPDATE, into=both)
    assert result.campaign.stars.keys() == both.stars.keys()
    assert (result.report.summary, len(result.campaign.sectors)) == ("1 changed", 2)
    assert named(result)["Pell"].x > 28


def test_routes_and_borders_follow_the_metadata(write):
    xml = '<Sector><Route Start="0101" End="{}"/><Border Label="Realm">0101 {}</Border></Sector>'
    path = write("home.tab", NEW.read_text(encoding="utf-8"))
    write("home.xml", xml.format("0102", "0102"))
    ours = read_map([path]).campaign
    ours = edited(ours, *(replace(t, gm_notes="Mine") for t in ours.territories.values()), delete=ours.lanes)
    assert not read_map([path], UPDATE, into=ours).change.deltas
    write("home.xml", xml.format("0103", "0102 0103"))
    result = read_map([path], UPDATE, into=ours).campaign
    [realm], [fresh] = result.territories.values(), read_map([path]).campaign.territories.values()
    assert (realm.gm_notes, realm.polygons, len(result.lanes)) == ("Mine", fresh.polygons, 1)


def test_a_list_moves_its_stars_hides_new_secrets_and_reveals_none(read):
    ours = edited(read("Name,x,y,Secret\nA,0,0,yes\nB,1,1,\n").campaign, Star(id="own", name="Own", x=9, y=9))
    result = read("Name,x,y,Secret\nA,0,0,\nB,2,1,\nC,3,3,yes\n", into=ours, update=True)
    assert {n: (s.x, s.secret) for n, s in named(result).items()} == {
        "A": (0, True),
        "B": (2, False),
        "C": (3, True),
        "Own": (9, False),
    }
    assert not any(star.imported for star in player_view(result.campaign).stars.values())


def test_a_list_takes_nothing_from_a_sector_s_worlds(read):
    first = read_map([OLD])
    result = read("Name,Hex,Faction\nOrrin,0101,League\n", into=first.campaign, update=True)
    assert replace(named(result)["Orrin"], imported=b"") == replace(named(first)["Orrin"], faction="League")


def test_a_file_that_matches_nothing_is_added():
    result = read_map([OLD], UPDATE, into=Campaign())
    assert len(result.campaign.stars) == 2 and "matches nothing" in result.report.warnings[0]


def test_the_command(cli, tmp_path):
    cli("import", OLD, "-o", tmp_path / "a.starnav")
    result = cli("import", tmp_path / "a.starnav", NEW, "--update", "-o", tmp_path / "b.starnav")
    assert "Orrin (0101): zone none → “red”" in result.stdout
    assert len(load(tmp_path / "b.starnav").stars) == 3
    assert "needs the campaign" in cli("import", NEW, "--update", "-o", tmp_path / "c.starnav").stderr


@pytest.mark.parametrize(
    "name", ["traveller/M990", "swn/acheron-rho.json", "stars/hyg_v2_rebuilt_nearest.csv"]
)
def test_real_files_update_themselves_to_no_effect(shared, name):
    ours = read_map([shared / name]).campaign
    assert not read_map([shared / name], UPDATE, into=ours).change.deltas
    bare = edited(ours, *(replace(sector, imported=b"") for sector in ours.sectors.values()))
    assert read_map([shared / name], UPDATE, into=bare).report.summary == "no differences"


def test_another_tool_s_geojson_updates_too(read):
    text = (REPORTS / "linestring-lanes.geojson").read_text(encoding="utf-8")
    ours = read(text).campaign
    result = read(text.replace("[5,2]", "[6,2]"), into=ours, update=True)
    assert (named(result)["Quill"].x, result.campaign.lanes) == (6, ours.lanes)


@pytest.mark.parametrize("update", [True, False])
@pytest.mark.parametrize("is_fogged", [True, False])
def test_a_star_that_a_file_adds_to_a_fogged_map_is_unsurveyed(tmp_path, update, is_fogged):
    ours = read_map([OLD]).campaign
    ours = ours.applied(fog.fogged(ours, None if is_fogged else list(ours.stars)[:1]))
    (tmp_path / "more.csv").write_text("Name,Hex,Notes\nQuill,0707,Gold\n")
    file = NEW if update else tmp_path / "more.csv"
    result = read_map([file], Options(update=update), into=ours)
    known = player_view(ours.applied(result.change))
    assert ours.applied(result.change) == result.campaign
    assert known.stars[named(result)["Quill"].id].surveyed != is_fogged
    assert not read_map([file], UPDATE, into=result.campaign).change.deltas


def test_a_generated_port_follows_its_worlds_new_starport_and_keeps_the_gm_s_words(write):
    def sector(grade):
        return write(
            "home.tab", f"Hex\tName\tUWP\n0101\tOrrin\t{grade}780899-C\n0102\tPell\t{grade}780899-C\n"
        )

    first = read_map([sector("A")], Options(rules="cepheus")).campaign
    filled = first.applied(fill(first, seed=1))
    rolled, mine = (entry for entry in filled.entries.values() if entry.category == "port")
    mine = replace(mine, facts=tuple((dict(mine.facts) | {"Fuel": "rationed"}).items()))
    updated = read_map([sector("E")], UPDATE, into=edited(filled, mine)).campaign
    for port, fuel in ((rolled, "none for sale"), (mine, "rationed")):
        now = updated.entries[port.id]
        assert dict(now.facts) == dict(port.facts) | {"Class": "E", "Fuel": fuel}
        assert (now.name, now.notes) == (port.name, port.notes)
    rerolled = updated.applied(reroll(updated, seed=2)).entries
    assert mine.id in rerolled and rolled.id not in rerolled

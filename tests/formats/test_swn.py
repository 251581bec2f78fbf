import pytest
import shapely
from click.testing import CliRunner
from msgspec.structs import replace

from starnav import load
from starnav.cli import main
from starnav.errors import StarnavError
from starnav.formats import geojson
from starnav.model import Entry, player_view
from starnav.model.editing import surveys
from starnav.model.geometry import shape
from tests.formats.samples import label_of, named, said, swn


def test_systems_keep_their_labels_and_black_holes_get_a_hazard(read):
    imported = read(swn())
    stars, (hazard,) = named(imported), imported.campaign.hazards.values()
    labels = {name: label_of(imported.campaign, star) for name, star in stars.items()}
    assert labels == {"Aster": "0102", "Brume": "0709", "Maw": "0000"}
    assert (stars["Maw"].body, hazard.preset, hazard.penalty) == ("black_hole", "black_hole", -5)
    assert shapely.contains_xy(shape(hazard.polygons), stars["Maw"].x, stars["Maw"].y)


def test_attributes_are_the_gms_until_they_are_revealed(read):
    export = swn()
    export["planet"]["p"]["attributes"]["description"] = "Dry.\n\nAnd flat."
    export["planet"]["q"]["attributes"] = {"description": "Hush\n[survey] Hush"}
    imported = read(export)
    campaign, aster = imported.campaign, named(imported)["Aster"]
    (plain,) = player_view(campaign).entries.values()
    assert (plain.of, plain.category, plain.name, plain.notes) == (aster.id, "planet", "Plain", "")
    assert b"TL4" not in geojson.dumps(player_view(campaign))
    assert "Reveal every survey" in said(imported)
    for ids in (None, {aster.id}):
        told = campaign.applied(surveys.revealed(campaign, ids))
        planet = told.entries[plain.id]
        assert (planet.notes, planet.facts) == ("Dry.\n\nAnd flat.", (("Tech level", "TL4"),))
        assert "The Abbot" in planet.gm_notes
        assert "TL4" not in planet.gm_notes
        assert b"Hush" not in geojson.dumps(player_view(told))
        assert not surveys.revealed(told, ids).deltas


def test_the_report_names_each_note_that_lost_its_text(read):
    export = swn()
    export["note"] = {"n": {"name": "Plot", "parent": "a", "attributes": {"content": None}}}
    assert "the text of “Note Plot”" in read(export).report.warnings[0]


def test_players_get_the_same_map_as_if_nothing_hidden_were_there(read):
    bare = swn()
    del (
        bare["system"]["b"],
        bare["planet"]["q"],
        bare["refuelingStation"],
        bare["planet"]["p"]["attributes"]["tags"],
    )
    imported = read(swn())
    assert player_view(imported.campaign) == player_view(read(bare).campaign)
    aster = named(imported)["Aster"]
    assert aster.gm_tags == ("Cult",)
    entries = {entry.name: entry for entry in imported.campaign.entries.values()}
    quiet, tap = entries["Quiet"], entries["Tap"]
    assert (quiet.of, quiet.secret, tap.of, tap.secret) == (aster.id, True, quiet.id, False)
    assert (tap.category, tap.gm_notes) == ("station", "Situation: Pirates")


def test_an_update_follows_a_rename_and_keeps_the_gms_entries(read):
    ours = read(swn()).campaign
    plain = next(entry for entry in ours.entries.values() if entry.name == "Plain")
    own = Entry(
        id="own", of=plain.id, category="person", name="Ila", notes="Born on [[Plain]], by [[Aster]]."
    )
    ours = ours.applied(ours.edit("", [own]))
    assert not read(swn(), into=ours, update=True).change.deltas
    newer = swn()
    newer["planet"]["p"]["name"], newer["system"]["a"]["name"] = "Steppe", "Astra"
    newer["moon"] = {"m": {"name": "Mote", "parent": "p"}}
    del newer["refuelingStation"]
    result = read(newer, into=ours, update=True)
    entries = {entry.name: entry for entry in result.campaign.entries.values()}
    assert entries.keys() == {"Steppe", "Quiet", "Tap", "Mote", "Ila"}
    assert entries["Mote"].of == entries["Ila"].of == entries["Steppe"].id == plain.id
    assert entries["Ila"].notes == "Born on [[Steppe]], by [[Astra]]."
    assert "The station Tap at Aster is not in this file, and was kept" in said(result)


@pytest.mark.parametrize(("notes", "known"), [("Planet Plain\nTech level: TL4", 1), ("Nothing here.", 0)])
def test_updating_a_released_import_tells_the_players_no_new_name(read, notes, known):
    new = read(swn())
    aster, (sector,) = named(new)["Aster"], new.campaign.sectors.values()
    old = [replace(aster, notes=notes), replace(sector, imported=b"")]
    ours = new.campaign.applied(new.campaign.edit("", old, new.campaign.entries))
    updated = read(swn(), into=ours, update=True).campaign
    assert (len(updated.entries), len(player_view(updated).entries)) == (3, known)
    assert updated.stars[aster.id].notes == notes


@pytest.mark.parametrize(
    "hiding", [{"isHidden": True}, {"isHidden": "true"}, {"IsHidden": 1}, {"hidden": "yes"}]
)
def test_a_hidden_black_hole_or_sector_hides_all_that_it_holds(read, hiding):
    for kind, key in (("blackHole", "h"), ("sector", "s")):
        export = swn()
        export[kind][key] |= hiding
        known = player_view(read(export).campaign)
        assert not known.hazards
        assert len(known.stars) == (kind == "blackHole")


def test_orphans_and_loops_are_reported(read):
    export = swn()
    export["planet"]["q"] |= {"parent": "r"}
    del export["blackHole"]["h"]["x"]
    report = said(read(export))
    assert "“Planet Quiet” belongs to no system" in report
    assert "“Black hole Maw” has no x and y" in report
    export["system"]["a"]["x"] = 1.5
    with pytest.raises(StarnavError, match=r"“System Aster” has x “1\.5”"):
        read(export)


def test_the_command_reveals_the_surveys_only_when_asked(write, tmp_path):
    for flags in ([], ["--reveal-surveys"]):
        output = tmp_path / f"{len(flags)}.geojson"
        CliRunner().invoke(main, ["import", str(write("a.json", swn())), "-o", str(output), *flags])
        assert (b"TL4" in geojson.dumps(player_view(load(output)))) == bool(flags)

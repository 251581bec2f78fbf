"""Other people's files, where ../shared holds them."""

import json
import math
from collections import Counter

import pytest

from starnav import Planner, Ship
from starnav.formats import Options, read_map, traveller
from starnav.model.lookup import find_star
from starnav.model.places import distance
from tests.formats.samples import label_of, lanes_of


def test_every_file_gives_its_expected_counts(shared):
    for name, expected in json.loads((shared / "expected.json").read_text(encoding="utf-8"))["files"].items():
        imported = read_map([shared / name])
        campaign, stars = imported.campaign, imported.campaign.stars.values()
        keys = ("worlds", "stars", "stars_with_known_distance", "systems", "black_holes")
        assert len(stars) == sum(expected.get(key, 0) for key in keys), name
        hidden = [record for record in campaign.records() if getattr(record, "secret", False)]
        assert all(getattr(record, "category", "") == "note" for record in hidden), name
        zones = Counter(star.zone for star in stars)
        assert all(zones[zone] == expected.get(zone, zones[zone]) for zone in ("amber", "red")), name
        for spot in expected["spot_checks"]:
            if "hex" in spot:
                seen = {(s.name, label_of(campaign, s), dict(s.facts).get("UWP")) for s in stars}
                assert (spot["name"], spot["hex"], spot.get("uwp")) in seen, name
            else:
                star = find_star(campaign, spot["name"] or f"HIP {spot['hip']}")
                assert math.hypot(star.x, star.y, star.z) == pytest.approx(
                    math.hypot(*spot["xyz_pc"]), abs=1e-3
                )
        if metadata := expected.get("metadata"):
            told = sum(
                len(lines) for remark, lines in imported.report.remarks.items() if "route" in remark.text
            )
            assert len(campaign.lanes) + told == metadata["routes"], name


def test_four_sectors_make_one_map_that_a_route_crosses_and_that_goes_back(shared, tmp_path):
    names = ("Spinward Marches", "Deneb", "Trojan Reach", "Gvurrdon")
    paths = [shared / "traveller" / "M1105" / f"{name}.tab" for name in names]
    campaign = read_map(paths, Options(rules="dark-stars")).campaign
    assert len(campaign.stars) == 1510
    assert (
        distance(campaign, *(find_star(campaign, at) for at in ("Spinward Marches 3209", "Deneb 0208"))) == 2
    )
    route = Planner(campaign, Ship(range=4)).route("Spinward Marches 3209", "Deneb 0208", prefer="safest")
    assert [leg.charted for leg in route.legs] == [True]
    files = traveller.files(tmp_path / "map.tab", campaign)
    for path, data in files.items():
        path.write_bytes(data)
    again = read_map(list(files)).campaign
    assert again.stars == campaign.stars
    assert lanes_of(again) == lanes_of(campaign)

"""A players' file is the same whether or not the campaign ever had secrets."""

import os
from random import Random

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export import Request, Scope, write_itinerary, write_map
from starnav.export.drawing import Drawing, png
from starnav.export.gate import admit
from starnav.export.outputs import file_name, files, save
from starnav.model import (
    Backdrop,
    EncounterTable,
    Entry,
    Hazard,
    Label,
    Lane,
    SavedRoute,
    Sector,
    Ship,
    Star,
    Territory,
    hexes,
)
from starnav.model.places import place_of, snapped
from starnav.model.voyage import LogEntry
from starnav.render import extent
from starnav.routing import Planner
from starnav.routing.report.crew_routes import SecretRoute
from starnav.rules import BUILT_IN
from starnav.voyage.encounters.results import called_for
from starnav.voyage.findings import Findings
from tests.export.charts import (
    EVERY_FORMAT,
    STAMPS,
    adding,
    chain,
    changing,
    exported,
    flown,
    plan_of,
    square,
    under,
)

EXAMPLES = int(os.environ.get("LEAK_EXAMPLES", "2"))  # for each format under each book, the same in every run


def open_campaign(grid, mixed, book="dark-stars"):
    campaign = chain(
        3, grid=grid, notes="Fuel here.", spaces=("t-space", "charged") if mixed else ("t-space",)
    )
    x, y = hexes.centre(4, 2)
    campaign = adding(campaign, Star(id="way", name="Roundabout", x=x, y=y, body="M"))
    campaign = flown(under(book, changing(campaign, "lane", toll=40.0)))
    x, y = hexes.centre(6, 1)
    return adding(
        campaign,
        Star(id="fog", name="Farthing", x=x, y=y, surveyed=False),
        replace(campaign.stars["s3"], surveyed=False, notes="", tags=()),
        Entry(id="port", of="s0", name="Highport", category="port", picture=picture_of(4)),
        Entry(id="rumour", of="port", category="rumour", notes=linking("Nowhere", "Nobody")),
    )


def picture_of(size):
    return png(Drawing("", size, size, [lambda painter: None]))


def linking(first, second):
    return f"See [[Highport]], [[Farthing]], [[{first}]] and [[{second}|a friend]]."


def with_hidden_places(campaign, random):
    """Secret entries, all that unsurveyed stars can hold, and links to those where the others led nowhere."""
    filled = {
        "zone": random.choice(["amber", "red"]),
        "faction": "Hush",
        "tags": ("hush", "gas giant", "refined fuel"),
        "facts": (("UWP", "A788899-C"), ("Bases", "NS"), ("Also", "Hush")),
        "notes": "Hush, near [[Port01]] and [[Highport]].",
        "watch_ly": 40.0,
    }

    def entry(key, of, **fields):
        shown = {"notes": "Hush, of [[Port00]].", "facts": (("Hush", "Hush"),), "picture": picture_of(9)}
        return Entry(id=key, of=of, **{"name": f"Hush {key}", "category": "planet"} | shown | fields)

    entries = [
        entry("secret", random.choice(["s0", "port", "maw"]), secret=True),
        entry("under a secret", "secret"),
        entry("unsurveyed", random.choice(["fog", "s3"])),
        entry("deeper", "unsurveyed"),
        entry("a namesake", random.choice(["fog", "secret"]), name="Highport"),
    ]
    stars = [replace(campaign.stars["fog"], beacon=True, **filled), replace(campaign.stars["s3"], **filled)]
    campaign = adding(campaign, *stars, *entries)
    targets = random.sample([each.name for each in entries[:4]], 2)
    return changing(campaign, "rumour", notes=linking(*targets))


def with_tables(campaign, random):
    """Thrown on every leg that is in the log, and by hand."""
    scope = random.choice([{"scope": "everywhere"}, {"scope": "region", "of": "maw"}])
    table = EncounterTable(id="table", name="Hush", lines="Hush at [[Port01]]\nHush", **scope)
    findings = Findings(adding(campaign, table), campaign.ships["ship"])
    thrown = findings.throw_by_hand(table).encounters
    legs = (entry for entry in campaign.log.values() if entry.kind == "leg")
    return adding(findings.campaign, *(replace(leg, encounters=(*thrown, called_for(table))) for leg in legs))


def with_secrets(campaign, random):
    """Every kind of secret, both among the known things and far outside them. Gives their ids too."""

    def spot(reach):
        x, y = snapped(campaign, random.uniform(-reach, 5 + reach), random.uniform(-1 - reach, reach - 1))
        return {"x": x, "y": y}

    def hidden(kind, **fields):
        name = random.choice(["Port01", "Hush", "A much longer secret name"])
        return kind(id=f"{random.getrandbits(32):x}", name=name, notes="Hush", secret=True, **fields)

    stars = [
        hidden(Star, body="black_hole", zone="red", watch_ly=900.0, shows_within=0.1, **spot(far))
        for far in (1, 1, 2, 30)
    ]
    picture = picture_of(4)
    secrets = [
        *stars,
        Lane(id="a lane to one", a="s0", b=stars[0].id),
        hidden(Lane, a="way", b=stars[3].id),
        hidden(Lane, a="s0", b="s3"),
        hidden(Lane, a="s0", b="s2", hours=1.0, one_way=random.random() < 0.5),
        hidden(Lane, a="s3", b=stars[3].id, hours=0.0, toll=7.0),
        hidden(Lane, a="s1", b="s3", toll=900.0, modifier=random.choice([-2, 2])),
        Lane(id="a gate to one", a="s1", b=stars[1].id, hours=2.0),
        hidden(
            Hazard, preset="wormhole", penalty=-5, spaces=("t-space", "charged"), polygons=square(2, -1, 3)
        ),
        hidden(Hazard, effect="nebula", impassable=True, polygons=square(*spot(20).values(), 0.3)),
        hidden(Territory, polygons=square(*spot(9).values(), 4)),
        hidden(Label, **spot(15)),
        hidden(Backdrop, image=picture, width=40.0, height=40.0, **spot(3)),
        hidden(Sector, column=-7, columns=16, rows=10),
        hidden(Ship, place=place_of(campaign, stars[3])),
        hidden(LogEntry, number=random.randrange(3), ship="ship"),
        SavedRoute(id="saved", name="To Hush", route=plan_of(campaign).route),
    ]
    random.shuffle(secrets)
    secrets.append(Entry(id="at a secret star", of=stars[0].id, name="Hush", picture=picture))
    campaign = with_tables(with_hidden_places(campaign, random), random)
    noted = [replace(record, gm_notes="Hush") for record in campaign.records() if hasattr(record, "gm_notes")]
    campaign = adding(adding(campaign, *secrets), *noted)
    campaign = changing(
        campaign,
        "s1",
        gm_tags=("hush", "gas giant", "unrefined fuel", "fuel"),
        watch_ly=50.0,
        watch_secret=True,
    )
    return campaign, {record.id for record in secrets}


def written(folder, campaign, request, plan):
    copy = admit(campaign, request, plan)
    contents = files(copy, folder / file_name(copy))
    save(contents)
    return {path.name: STAMPS.sub(b"", path.read_bytes()) for path in contents}


@pytest.mark.parametrize(("subject", "format_"), EVERY_FORMAT)
@pytest.mark.parametrize("book", BUILT_IN)
@pytest.mark.parametrize("example", range(EXAMPLES))
def test_a_players_file_is_the_one_from_a_campaign_without_secrets(
    tmp_path_factory, subject, format_, book, example
):
    random = Random(f"{subject} {format_} {book} {example}")
    plain = open_campaign(
        "hex" if format_ == "tab" else random.choice(["hex", "free"]), random.random() < 0.5, book
    )
    secret, ids = with_secrets(plain, random)
    scopes = random.choice(
        [
            (Scope(), Scope()),
            (Scope(around="Port01", radius=3), Scope(around="Port01", radius=3)),
            (Scope(selection=frozenset({"s0", "maw"})), Scope(selection=frozenset({"s0", "maw", *ids}))),
            (Scope(view=extent(plain)), Scope(view=extent(secret))),
        ]
    )
    plans = [plan_of(campaign, by=500) for campaign in (plain, secret)]
    if random.random() < 0.5:  # the same stops, planned with the secrets in sight
        route = Planner(secret).reassess(plans[1].route)
        plans[1] = replace(plans[1], route=route, options=(route,), true_map=True)
    else:  # the crew flies along a secret toll lane and past a secret gate, and knows of neither
        last = plans[1].route.legs[-1]
        ends = {"a": last.start.star, "b": last.end.star, "secret": True}
        secret = adding(
            secret, Lane(id="toll", toll=75.0, modifier=-1, **ends), Lane(id="gate", hours=1.0, **ends)
        )
        plans[1] = plan_of(secret, by=500)
    choices = {"style": random.choice(["dark", "print"]), "options": True, "route": True, "width": 700}
    without, with_ = (
        written(
            tmp_path_factory.mktemp("out"), campaign, Request(subject, format_, scope=scope, **choices), plan
        )
        for campaign, scope, plan in zip((plain, secret), scopes, plans, strict=True)
    )
    assert list(with_) == list(without)
    assert [name for name in without if with_[name] != without[name]] == []


@pytest.mark.parametrize(("subject", "format_"), EVERY_FORMAT)
def test_the_same_comparison_sees_the_secrets_in_the_gms_copy(tmp_path, subject, format_):
    plain = open_campaign("hex", False)
    secret = changing(changing(plain, "way", secret=True), "maw", secret=True)
    secret = adding(
        secret, LogEntry(id="aside", name="Hush", secret=True), Star(id="x", x=0.0, y=-3.0, secret=True)
    )
    request = Request(subject, format_, gm=True, width=700)
    first, second = (written(tmp_path, each, request, plan_of(plain)) for each in (plain, secret))
    assert first != second
    assert all(" GM" in name for name in second)


@pytest.mark.parametrize(
    ("add", "subject", "format_"),
    [(with_hidden_places, "map", "geojson"), (with_tables, "map", "geojson"), (with_tables, "log", "html")],
)
def test_the_gms_copy_has_the_hidden_places_and_the_tables(add, subject, format_):
    campaign = add(open_campaign("hex", False), Random(1))
    assert b"Hush" in exported(campaign, subject, format_, gm=True)
    assert b"Hush" not in exported(campaign, subject, format_)


@pytest.mark.parametrize(
    ("key", "named"), [("s2", "Port02"), ("lane", "Port00 – Port01"), ("ship", "Kestrel")]
)
def test_a_route_that_uses_a_secret_is_refused_by_name(tmp_path, key, named):
    campaign = changing(chain(), key, secret=True)
    plan = plan_of(campaign, true_map=True)
    for write, name in ((write_itinerary, "trip.pdf"), (write_map, "map.png")):
        with pytest.raises(SecretRoute, match=named):
            write(tmp_path / name, campaign, plan)
    assert list(tmp_path.iterdir()) == []
    write_itinerary(tmp_path / "trip.md", campaign, plan, gm=True)
    assert "Secret" in (tmp_path / "trip.md").read_text("utf-8")


@pytest.mark.parametrize(
    "scope", [Scope(around="Hush"), Scope(selection=frozenset({"x"})), Scope(view=(39, -2, 41, 0))]
)
def test_a_players_map_cannot_be_centred_on_a_secret(scope):
    campaign = adding(chain(grid="free"), Star(id="x", name="Hush", x=40.0, y=-1.0, secret=True))
    with pytest.raises(StarnavError):
        exported(campaign, "map", "svg", scope=scope)
    assert b"Hush" in exported(campaign, "map", "svg", scope=scope, gm=True)

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav.model import Campaign, Entry, Lane, Star, links, player_view
from starnav.model.codec import encode
from starnav.model.entries import home_of

FAR = Star(
    id="far",
    name="Farthing",
    x=1,
    y=2,
    z=3,
    body="M",
    surveyed=False,
    zone="red",
    faction="HIDDEN",
    tags=("HIDDEN",),
    facts=(("HIDDEN", "HIDDEN"),),
    notes="HIDDEN",
    beacon=True,
    watch_ly=9.0,
)


def test_the_crew_has_only_the_name_place_and_kind():
    campaign = Campaign.of(
        [
            FAR,
            Star(id="home", x=0, y=0, notes="See [[Farthing]], [[HIDDEN port]] and [[Dock#moon|the dock]]."),
            Lane(id="lane", a="home", b="far"),
            Entry(id="port", of="far", name="HIDDEN port"),
            Entry(id="moon", of="port", name="HIDDEN moon", picture=b"HIDDEN"),
        ]
    )
    view = player_view(campaign)
    assert view.stars["far"] == Star(id="far", name="Farthing", x=1, y=2, z=3, body="M", surveyed=False)
    assert view.stars["home"].notes == "See [[Farthing]], (unknown) and (unknown)."
    assert list(view.lanes) == ["lane"] and not view.entries
    assert b"HIDDEN" not in encode(list(view.records()))
    surveyed = campaign.applied(campaign.edit("Survey", [replace(FAR, surveyed=True)]))
    assert player_view(surveyed).entries == campaign.entries


def test_a_link_to_one_of_two_namesakes_leads_the_crew_and_the_gm_to_the_same_one():
    ports = [Entry(id="a", of="far", name="Highport"), Entry(id="b", of="home", name="Highport")]
    campaign = Campaign.of([FAR, Star(id="home", x=0, y=0), *ports])
    for each in (campaign, player_view(campaign)):
        assert links.resolve(each.tables(), "Highport").id == "b"


STARS = st.builds(
    Star, id=st.sampled_from("AB"), x=st.just(0), y=st.just(0), surveyed=st.booleans(), secret=st.booleans()
)
# An entry is only ever under an earlier letter, so there are no circles.
ENTRIES = st.sampled_from("abcd").flatmap(
    lambda key: st.builds(
        Entry,
        id=st.just(key),
        of=st.sampled_from([each for each in "ABabc" if each < key]),
        name=st.sampled_from("xy"),
        secret=st.sampled_from([False, False, True]),
    )
)


@given(st.lists(st.tuples(STARS | ENTRIES | st.sampled_from("abcd"), st.booleans()), max_size=30))
def test_the_entries_that_are_patched_after_edits_are_those_built_afresh(steps):
    campaign = Campaign.of([Star(id="A", x=0, y=0, surveyed=False), Star(id="B", x=0, y=0)])
    for step, look in steps:
        if isinstance(step, str):
            campaign = campaign.applied(campaign.edit("Delete", delete=[step]))
        elif isinstance(step, Star) or campaign.get(step.of):
            campaign = campaign.applied(campaign.edit("Put", [step]))
        if look:
            view = player_view(campaign)
            assert view == player_view(Campaign.of(campaign.records()))
            assert all(view.stars[home_of(view.entries, key)].surveyed for key in view.entries)
            tables = campaign.tables()
            assert set(view.entries) == {
                k for k, e in campaign.entries.items() if not links.is_hidden(tables, e)
            }

"""The server is sent, and sends, the same bytes whether or not the campaign has secrets."""

import os
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest
from msgspec.structs import replace

from starnav import sharing
from starnav.model import CalendarEvent, Campaign, Entry, player_view
from starnav.rules import BUILT_IN
from starnav.voyage.flight import Flight
from starnav.web import messages
from starnav.web.changes import changes
from starnav.web.link import Link
from starnav.web.replica import Replica
from tests.export.charts import adding, changing, plan_of
from tests.export.test_no_leaks import open_campaign, with_secrets
from tests.web.players import PATIENCE, Refusal, at, fetched

EXAMPLES = int(os.environ.get("LEAK_EXAMPLES", "3"))


class Tap(Link):
    """With no process behind it."""

    def __init__(self, heard):
        self._view = self._shown = None
        self.lines = []

    def send(self, order):
        self.lines.append(messages.line(order))

    def close(self):
        pass


@pytest.fixture
def sent(monkeypatch):
    """sent(states) gives, for each campaign and plan that is shown in turn, the lines that it sends."""
    monkeypatch.setattr(sharing, "Link", Tap)

    def show(states):
        steps = []
        with sharing.Sharing(messages.Listen("token")) as link:
            for state in states:
                link.show(*state)
                link._jobs.put((done := Event()).set)
                assert done.wait(PATIENCE), link.news()
                steps.append(link.link.lines[:])
                link.link.lines.clear()
        return steps

    return show


def pair(random, book):
    plain = open_campaign(random.choice(["hex", "free"]), random.random() < 0.5, book)
    plain = adding(
        at(plain, "s0"), Entry(id="inn", of="s1", name="The inn"), CalendarEvent(id="fair", at=9e3)
    )
    plain = changing(plain, plain.settings.id, active_ship="ship")
    secret, ids = with_secrets(plain, random)
    hidden = [
        Entry(id="plot", of="inn", name="Hush", secret=True),
        Entry(id="under", of=min(key for key in ids if key in secret.stars), name="Hush"),
        CalendarEvent(id="coup", name="Hush", at=50.0, secret=True),
    ]
    records = list(adding(secret, *hidden).records())
    random.shuffle(records)  # nor may their order tell
    return plain, Campaign.of(records)


def played(campaign):
    """The states of an evening: a plan, an edit, and a voyage that is begun."""
    edited = changing(campaign, "s2", name="Renamed", notes="See [[Hush]].")
    plan, flight = plan_of(edited, by=9e3), Flight(edited, edited.ships["ship"])
    flight.set_out(plan.route.legs, trip=plan.trip)
    return [(campaign, plan_of(campaign, by=9e3)), (edited, plan_of(edited)), (flight.campaign, None)]


@pytest.mark.parametrize("book", BUILT_IN)
@pytest.mark.parametrize("example", range(EXAMPLES))
def test_the_server_is_sent_the_same_with_and_without_secrets(sent, book, example):
    plain, secret = pair(Random(f"{book} {example}"), book)
    without, with_ = sent(played(plain)), sent(played(secret))
    assert with_ == without
    assert b'"letter":"A"' in without[0][-1]
    assert b"Hush" not in b"".join(line for step in with_ for line in step)


@pytest.mark.parametrize("book", BUILT_IN)
def test_an_edit_to_a_secret_sends_nothing(sent, book):
    random = Random(book)
    plain, secret = pair(random, book)
    states = [secret, plain, with_secrets(plain, random)[0], changing(secret, "s1", gm_notes="More")]
    states += [changing(secret, key, x=star.x + 1.732) for key, star in secret.stars.items() if star.secret]
    _, *steps, public = sent(
        [(each, plan_of(each)) for each in (*states, changing(secret, "way", name="New"))]
    )
    assert steps == [[]] * len(steps)
    assert len(b"".join(public[:1])) < 300  # the one star, and not the map


def test_an_option_chosen_on_the_true_map_is_not_marked(sent):
    campaign = pair(Random(1), "dark-stars")[0]
    plan = plan_of(campaign, true_map=True)
    [marked], [unmarked] = sent([(campaign, replace(plan, true_map=False))]), sent([(campaign, plan)])
    assert b'"chosen":true' in marked[-1]
    assert b'"chosen":true' not in unmarked[-1]


def test_the_replica_is_the_players_view_after_any_run_of_edits():
    random, replica, last = Random(3), Replica(), None
    campaign = pair(random, "dark-stars")[1]
    for _ in range(60):
        record = random.choice([each for each in campaign.records() if hasattr(each, "secret")])
        if random.random() < 0.1:
            campaign = campaign.applied(campaign.edit("Delete", delete=[record.id]))
        else:
            campaign = adding(campaign, replace(record, secret=not record.secret))
        view = player_view(campaign)
        for records in changes(last, view):
            replica.take(messages.read_order(messages.line(records)))
        assert replica.snapshot(messages.Show()).view == view
        last = view


def test_a_player_receives_the_same_bytes_with_and_without_secrets(join):
    def evening(campaign):
        with sharing.share(campaign, plan_of(campaign)) as link:
            link.listen(token="same")
            link.wait()
            join(link.url, "First").sees(lambda state: state["options"])
            ann = join(link.url)
            link.show(changing(campaign, "s1", gm_notes=str(len(campaign.stars))), plan_of(campaign))
            for level in range(len(ann.sees()["chart"]["scales"])):
                ann.tile_at(2.5, -1.2, level)
            for question in ("legend", "backdrops", "log", "calendar"):
                ann.ask(question)
            for text in ("hush", "port", "gas giant", "black hole"):
                ann.ask("search", text=text)
            for key in sorted(player_view(campaign).stars):
                ann.ask("page", id=key)
                ann.ask("ways", id=key)
            ann.ask("plan", stops=["s1", "s3"], avoid=["plot"])
            with pytest.raises(Refusal):
                ann.ask("page", id="plot")
            _, headers, page = fetched(link.url)
            return ann.heard, headers | {"Date": ""}, page

    plain, secret = pair(Random(7), "classic-jump")
    with ThreadPoolExecutor(2) as threads:  # each waits for a server of its own
        with_, without = threads.map(evening, (secret, plain))
    assert with_ == without

from contextlib import ExitStack, closing

import pytest

from starnav import share
from starnav.model import Campaign
from tests.web.players import Player


@pytest.fixture(autouse=True)
def application(qapp):
    """Painting needs one, and later tests need it to be pytest-qt's."""


@pytest.fixture(scope="module")
def server():
    """One for many tests, since it takes seconds to start."""
    with share(Campaign()) as link:
        yield link


@pytest.fixture
def serving(server):
    """serving(campaign, plan) gives the link, with a new token and no votes."""

    def serve(campaign, plan=None):
        server.show(campaign, plan)
        server.listen(address="", host="")
        server.wait()
        server.replace_token()
        server.wait()
        server.news()
        return server

    yield serve
    assert b"".join(server.link.complaints) == b""


@pytest.fixture
def join():
    """join(url, name) opens the link as a player would, without a browser."""
    with ExitStack() as players:
        yield lambda *given, **more: players.enter_context(closing(Player(*given, **more)))

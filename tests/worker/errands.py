"""Work for the worker process. It must be able to import it."""

import os
import time

from starnav.model.table import Derived
from starnav.routing.report.crew_routes import SecretRoute

history = Derived(lambda table: ("built",), lambda old, edits: (*old, sorted(edits)))


def pid(progress):
    return os.getpid()


def contents(campaign, progress):
    return list(campaign.records()), history(campaign.stars)


def endless(*arguments):
    while True:
        arguments[-1](0.4)
        time.sleep(0.005)


def die(progress):
    os._exit(1)


def die_once(flag, progress):
    if not flag.exists():
        flag.touch()
        die(progress)
    return "answered"


def refuse(campaign, progress):
    raise SecretRoute(campaign, list(campaign.stars.values())[:1])


def divide(progress):
    return 1 / 0


def unpicklable(progress):
    return lambda: None

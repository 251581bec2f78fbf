"""How long work reports, and how it lets a window go first."""

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

# Long work reports its share done, 0 to 1. The callback stops the work by raising Cancelled.
Progress = Callable[[float], None]


class _Thread(threading.local):
    give_way: Callable[[], None] | None = None  # in a background job: it waits while the window is busy


this_thread = _Thread()


def unwatched(done: float) -> None:
    """The Progress for work that nobody watches."""
    if this_thread.give_way:
        this_thread.give_way()


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the work from one share to another."""
    return lambda done: progress(start + done * (end - start))


def paced(items: Iterable[T], at_once: int = 250) -> Iterable[T]:
    """For a long pass that reports no progress. In a background job, it pauses while the window is busy.

    It reads `at_once` items ahead, which should be about a millisecond's work.
    """
    give_way = this_thread.give_way
    return chain.from_iterable(_batches(iter(items), at_once, give_way)) if give_way else items


def _batches(items: Iterator[T], size: int, give_way: Callable[[], None]) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        give_way()
        yield batch

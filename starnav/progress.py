import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

_BATCH = 250  # records; about a millisecond's work

# Long work reports its share done, 0 to 1. The callback stops the work by raising Cancelled.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """The Progress for work that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the work from one share to another."""
    return lambda done: progress(start + done * (end - start))


class _Thread(threading.local):
    give_way: Callable[[], None] | None = None  # set on a thread that shares the interpreter with a window


this_thread = _Thread()


def paced(items: Iterable[T]) -> Iterable[T]:
    """For a pass over a whole map. In a background job, it pauses for as long as the window is busy."""
    give_way = this_thread.give_way
    return chain.from_iterable(_batches(iter(items), give_way)) if give_way else items


def _batches(items: Iterator[T], give_way: Callable[[], None]) -> Iterator[list[T]]:
    while batch := list(islice(items, _BATCH)):
        give_way()
        yield batch

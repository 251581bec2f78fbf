from collections.abc import Callable

# Long work reports its share done, 0 to 1. The callback stops the work by raising Cancelled.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """The Progress for work that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the work from one share to another."""
    return lambda done: progress(start + done * (end - start))

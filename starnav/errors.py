from typing import Any


class StarnavError(Exception):
    """A problem that the user can act on. Its text is shown as it is, so it names the cause and the place."""

    def __reduce__(self) -> tuple[Any, ...]:
        # To unpickle would otherwise call __init__ with the text, and some kinds take other arguments.
        return type(self).__new__, (type(self), *self.args), vars(self)


class Cancelled(Exception):
    """Long work was called off."""

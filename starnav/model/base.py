"""What every record has in common."""

import os
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from starnav.errors import StarnavError
from starnav.model.validity import fault

T = TypeVar("T")

# Every field carries one of these marks. player_view copies the public ones and nothing else,
# so a GM-only field needs a default to fall back to.
PUBLIC, GM_ONLY = "public", "gm-only"
Public = Annotated[T, PUBLIC]
GmOnly = Annotated[T, GM_ONLY]

MAX_COORDINATE = 1_000_000
Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
Hours = Annotated[float, Meta(ge=-1e18, le=1e18)]
Count = Annotated[int, Meta(ge=0, le=1_000_000_000)]
Id = Annotated[str, Meta(min_length=1)]


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """Immutable data. Defaults are left out of the file, so changing one takes a migration."""


class Record(Value, frozen=True, kw_only=True, tag=str.lower):
    """A value that a campaign holds under its id, which is unique across all kinds."""

    id: Public[Id]


V = TypeVar("V", bound=Value)


def new_id() -> str:
    # Random, because a gap in a sequence would tell players that something is hidden.
    return os.urandom(6).hex()


def checked(value: V) -> V:
    """Hold a value built in code to the limits that its fields declare."""
    try:
        data = msgspec.json.encode(value)
        return msgspec.json.decode(data, type=type(value))
    except msgspec.ValidationError as error:
        raise _invalid(value, fault(msgspec.json.decode(data), type(value)) or error) from error
    except (ValueError, TypeError, OverflowError) as error:
        raise _invalid(value, error) from error


def _invalid(value: Value, reason: object) -> StarnavError:
    what = f"{type(value).__name__} {getattr(value, 'name', '')}".strip()
    return StarnavError(f"{what} is not valid: {reason}.")

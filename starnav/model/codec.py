"""Records as JSON, for the store, the clipboard and the text form."""

from functools import reduce
from operator import or_
from typing import get_args

import msgspec

from starnav.model.base import Record
from starnav.model.campaign import TABLES
from starnav.model.settings import Settings

AnyRecord = reduce(or_, TABLES, Settings)  # told apart by their "type" member
KINDS: dict[object, type[Record]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyRecord)}

encode = msgspec.json.Encoder().encode
_decoder = msgspec.json.Decoder(list[AnyRecord])  # type: ignore[valid-type]


def decode_records(data: bytes | str) -> list[Record]:
    """A JSON array of records. Raises msgspec.DecodeError."""
    return _decoder.decode(data)

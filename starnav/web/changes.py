"""How one players' view differs from another."""

from collections.abc import Iterator

import msgspec

from starnav.model import Campaign, Record
from starnav.model.codec import encode
from starnav.web.messages import Records

_BATCH = 1000  # records in a line. Encoding holds up every other thread, the window's too


def differences(old: Campaign | None, new: Campaign) -> tuple[dict[str, Record], list[str]]:
    """The records that are new or edited, and the ids of those that have gone from their tables."""
    put: dict[str, Record] = {}
    gone: list[str] = []
    before = old.tables() if old else {}
    for kind, table in new.tables().items():
        if (was := before.get(kind, {})) is not table:  # type: ignore[var-annotated]
            put |= {
                key: now for key, now in table.items() if (then := was.get(key)) is not now and then != now
            }
            gone += [key for key in was if key not in table]
    return put, gone


def changes(old: Campaign | None, new: Campaign) -> Iterator[Records]:
    """In order of id, since the order of a table can tell what was once secret."""
    put, gone = differences(old, new)
    if gone:
        yield Records(msgspec.Raw(b"[]"), sorted(gone))
    keys = sorted(put)
    for start in range(0, len(keys), _BATCH):
        yield Records(msgspec.Raw(encode([put[key] for key in keys[start : start + _BATCH]])), [])

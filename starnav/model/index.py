"""Finding a table's records by a key other than their id, such as a name."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from starnav.model.table import Derived
from starnav.progress import paced

Keys = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Index:
    keys: dict[str, Keys]  # of each record that has any, by its id
    ids: dict[str, Keys]  # of the records that have each key, in order


def index_by(keys_of: Callable[[Any], Keys]) -> Derived[Any, Index]:
    """An edit that changes no key leaves the very same index, so `is` tells whether any has changed."""

    def build(table: Mapping[str, Any]) -> Index:
        keys = {record_id: found for record_id, record in paced(table.items()) if (found := keys_of(record))}
        ids: dict[str, list[str]] = defaultdict(list)
        for record_id, found in paced(keys.items()):
            for key in found:
                ids[key].append(record_id)
        return Index(keys, {key: tuple(sorted(each)) for key, each in paced(ids.items())})

    def patch(old: Index, edits: Mapping[str, Any]) -> Index:
        found = ((record_id, keys_of(record) if record else ()) for record_id, record in paced(edits.items()))
        changed = {record_id: keys for record_id, keys in found if keys != old.keys.get(record_id, ())}
        if not changed:
            return old
        gained: dict[str, list[str]] = defaultdict(list)
        index = Index(old.keys | changed, old.ids.copy())
        for record_id, keys in paced(changed.items()):
            for key in old.keys.get(record_id, ()):
                gained.setdefault(key, [])
            for key in keys:
                gained[key].append(record_id)
            if not keys:
                del index.keys[record_id]
        for key, ids in paced(gained.items()):
            if key in old.ids:
                ids += [record_id for record_id in index.ids.pop(key) if record_id not in changed]
            if ids:
                index.ids[key] = tuple(sorted(ids))
        return index

    return Derived(build, patch)

"""A view for each kind of record, for people who query the file. starnav itself never reads them.

They are made from the record types and are no part of the format, so a new field or kind needs no work here.
"""

import msgspec
from sqlite_utils import Database

from starnav.model import Record, Settings
from starnav.model.campaign import TABLES

_OURS = "/* made by starnav */"


def _column(db: Database, field: msgspec.structs.FieldInfo) -> str:
    if field.name == "id":
        return "id"
    path = db.quote(f"$.{field.encode_name}")
    value = f"json_extract(data, {path})"
    if not field.required and field.default is not None:
        default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
        # The default is read from JSON too, so that it has the same type as a stored value.
        filled = f"json_extract({db.quote(msgspec.json.encode(default).decode())}, '$')"
        value = f"CASE WHEN json_type(data, {path}) IS NULL THEN {filled} ELSE {value} END"
    return f'{value} AS "{field.name}"'


def _select(db: Database, kind: type[Record]) -> str:
    columns = ",\n  ".join(_column(db, field) for field in msgspec.structs.fields(kind))
    tag = db.quote(str(kind.__struct_config__.tag))
    return f"SELECT {_OURS}\n  {columns}\nFROM records WHERE json_extract(data, '$.type') = {tag}"


def update_views(db: Database) -> None:
    """Make the views match the model. It writes nothing if they do, and spares what a user has made."""
    wanted = {name: _select(db, kind) for kind, name in TABLES.items()} | {"settings": _select(db, Settings)}
    with db.atomic():
        for view in db.views:
            if _OURS in view.schema and not (view.name in wanted and view.schema.endswith(wanted[view.name])):
                view.drop()
        taken = {name.lower() for name in db.table_names() + db.view_names()}
        for name, select in wanted.items():
            if name not in taken:
                db.create_view(name, select)

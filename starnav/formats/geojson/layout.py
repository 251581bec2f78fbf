"""Where each kind of record goes in the file."""

from starnav.model import Backdrop, Entry, Hazard, Label, Lane, Record, Sector, Star, Territory
from starnav.model.campaign import TABLES

VERSION = 2
# Map features, by their "kind", in the order in which they are written.
KINDS: dict[str, type[Record]] = {
    kind.__name__.lower(): kind for kind in (Sector, Star, Lane, Hazard, Territory, Label, Backdrop, Entry)
}
# Every other table is a list under the "starnav" member.
LISTS: dict[str, type[Record]] = {name: kind for kind, name in TABLES.items() if kind not in KINDS.values()}

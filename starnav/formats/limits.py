"""How much an import takes. docs/importing.md lists the same figures."""

from starnav.errors import StarnavError
from starnav.model.base import MAX_COORDINATE

FILE_BYTES = 256_000_000
FOLDER_FILES = 5_000
XML_BYTES = 10_000_000
LINES = 1_000_000  # of a table or a sector file, so that an overlong one is refused unread
STARS = 1_000_000
FEATURES = 3_000_000
VERTICES = 100_000  # of one region
BORDERS = 1_000  # of one Traveller sector
NESTING = 64
COLUMNS = 1_000
CELLS = 20_000_000  # of a workbook's sheet or a JSON list, counting the empty ones
SECTORS = 2_000
SECTOR_POSITION = 10_000
COORDINATE = MAX_COORDINATE


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise StarnavError(f"it has more than {limit:,} {what}, which is the limit")

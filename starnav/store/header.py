"""Telling a campaign by its first bytes, without letting SQLite touch the file."""

from pathlib import Path

from starnav.errors import StarnavError

SUFFIX = ".starnav"
APPLICATION_ID = int.from_bytes(b"SNAV")
_MAGIC = b"SQLite format 3\0"


def _header(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(100)
    except OSError as error:
        raise StarnavError(f"Cannot read {path}: {error.strerror}.") from error


def is_store(path: Path) -> bool:
    """Whether the file is for the store to open, rather than for an importer."""
    if path.is_dir():
        return False
    return path.suffix.lower() == SUFFIX or _header(path).startswith(_MAGIC)


def check_header(path: Path) -> None:
    header = _header(path)
    if not header.startswith(_MAGIC) or len(header) < 100:
        raise StarnavError(f"{path} is damaged, or is not a starnav campaign. It was left untouched.")
    if int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise StarnavError(f"{path} is another program's database, not a campaign. It was left untouched.")

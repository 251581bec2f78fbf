"""From a file to its bytes, and from those to text."""

import codecs
import gzip
import io
import zlib
from pathlib import Path

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Report
from starnav.formats.source import shown

# In order of preference. Among every code page, a short Western file is often taken for a Chinese one.
_UNICODE = ["ascii", "utf_8", "utf_16"]
_GZIP = b"\x1f\x8b"


def bytes_of(path: Path) -> bytes:
    """Unpacked, if the file is gzipped."""
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)  # a pipe has no size to go by
    except OSError as error:
        raise StarnavError(str(error.strerror)) from error
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise StarnavError("it is a gzip file that is damaged or truncated") from error
        limits.check(len(data), limits.FILE_BYTES, "bytes when unpacked")
    return data


def _known(encoding: str) -> str:
    from charset_normalizer.utils import iana_name

    try:
        "a".encode(encoding)  # it refuses codecs that are not for text
        return iana_name(codecs.lookup(encoding).name.removesuffix("-sig"))
    except (LookupError, ValueError) as error:
        raise StarnavError(f"{shown(encoding)} is not an encoding. Try a name such as cp1251.") from error


class Decoder:
    """Reads the files of one import. `encoding` is that of any which are not Unicode."""

    def __init__(self, encoding: str = "") -> None:
        self.report = Report()  # what there is to say of the files before they are read as maps
        self.chosen = encoding and _known(encoding)
        # UTF-16 with no mark can pass for ASCII, so it goes first.
        is_wide = self.chosen.startswith(("utf_16", "utf_32"))
        self.encodings = [self.chosen] if is_wide else [*_UNICODE, self.chosen or "cp1252"]

    def read(self, path: Path) -> str:
        return self.text(bytes_of(path), path.name)

    def text(self, data: bytes, name: str) -> str:
        from charset_normalizer import from_bytes

        # Names such as "ε Eri" and "BD+1°1" look like noise to the usual threshold, and to the ranking.
        plausible = from_bytes(data, cp_isolation=self.encodings, threshold=1e9, preemptive_behaviour=False)
        ranks = {encoding: rank for rank, encoding in enumerate(self.encodings)}
        match = min(plausible, key=lambda each: ranks.get(each.encoding, 0), default=None)
        if match is None or "\0" in (text := str(match)):
            raise StarnavError(
                f"it is not a text file in UTF-8 or {self.chosen or 'Windows-1252'}: it holds NUL or other "
                "stray bytes. If it is text, name its encoding (--encoding)"
            )
        log = self.report.log(name.encode(errors="replace").decode())
        if not self.chosen and match.encoding not in _UNICODE:
            log.check(
                "it is not UTF-8, so it was read as Windows-1252 (cp1252). "
                "If names look wrong, name its encoding (--encoding)"
            )
        elif self.chosen and match.encoding not in ("ascii", self.chosen):
            log.note(f"it is Unicode, so it was not read as {self.chosen}")
        return text

"""An entry's picture, which is stored as the bytes of an image file."""

import re
from base64 import b64encode

# By how each file begins. SVG is left out, since it can hold scripts and fetch other files.
_TYPES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}


def media_type(picture: bytes) -> str | None:
    """None for bytes that no browser would show."""
    return next((name for name, start in _TYPES.items() if re.match(start, picture)), None)


def data_address(picture: bytes) -> str:
    """The picture itself as an address, for a page that is one file."""
    return f"data:{media_type(picture)};base64,{b64encode(picture).decode()}"

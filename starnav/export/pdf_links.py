"""Compressing a PDF's links. Qt writes each as an object in plain text, and a gazetteer has thousands."""

import re
import struct
import zlib
from collections.abc import Iterator
from itertools import accumulate, pairwise

from starnav.progress import paced

# A link, the place that one leads to, or the list of those places.
_LINKING = re.compile(rb"\d+ 0 obj\n(?=<<\n/Type /Annot\n|\[\d+ 0 R /XYZ |<<\n/Limits )")
_ENDING = re.compile(rb"trailer\s*<<\s*/Size \d+(.*)>>\s*startxref\s*(\d+)\s*%%EOF\s*", re.DOTALL)
_HEAD = b"%PDF-1.5"  # the first version with object streams
_TO_A_STREAM = 200  # objects. A reader must inflate all of them to get one
_ROW = struct.Struct(">BIH")  # of the table of objects: a kind, then an offset, or a stream and a place in it
_FREE, _PLAIN, _PACKED = range(3)


def _objects(data: bytes, table: int) -> Iterator[tuple[int, bytes]]:
    """Each with its number, in the order of the file. `table` is where the list of their offsets begins."""
    rows = data[table : data.index(b"trailer", table)].splitlines()[2:]
    numbers = {int(row[:10]): number for number, row in enumerate(paced(rows)) if row[17:18] == b"n"}
    for start, end in pairwise([*sorted(numbers), table]):
        yield numbers[start], data[start:end]


def _stream(number: int, entries: bytes, content: bytes) -> bytes:
    content = zlib.compress(content)
    head = b"%d 0 obj\n<<%s /Filter /FlateDecode /Length %d>>" % (number, entries, len(content))
    return b"%s\nstream\n%s\nendstream\nendobj\n" % (head, content)


def _object_stream(number: int, members: list[tuple[int, bytes]]) -> bytes:
    numbers, bodies = zip(*members, strict=True)
    offsets = accumulate(map(len, bodies), initial=0)
    index = b"".join(b"%d %d " % pair for pair in zip(numbers, offsets, strict=False))
    entries = b"/Type /ObjStm /N %d /First %d" % (len(members), len(index))
    return _stream(number, entries, index + b"".join(bodies))


def with_links_packed(data: bytes) -> bytes:
    """The same document, from a file that Qt has just written. One with few links is left as it is."""
    ending = _ENDING.fullmatch(data, data.rfind(b"trailer"))
    if not ending:
        return data
    plain, links = [], []
    for number, text in paced(_objects(data, int(ending[2]))):
        if start := _LINKING.match(text):
            links.append((number, text[start.end() : text.rindex(b"endobj")]))
        else:
            plain.append((number, text))
    if len(links) < _TO_A_STREAM:
        return data
    rows, last = {0: _ROW.pack(_FREE, 0, 0xFFFF)}, max(number for number, _ in plain + links)
    for first in paced(range(0, len(links), _TO_A_STREAM), 1):
        members, last = links[first : first + _TO_A_STREAM], last + 1
        plain.append((last, _object_stream(last, members)))
        rows |= {number: _ROW.pack(_PACKED, last, place) for place, (number, _) in enumerate(members)}
    parts = [_HEAD + data[len(_HEAD) : data.index(b"1 0 obj")], *(text for _, text in plain)]
    offsets, numbers = list(accumulate(map(len, parts))), [*(number for number, _ in plain), last + 1]
    rows |= {number: _ROW.pack(_PLAIN, offset, 0) for number, offset in zip(numbers, offsets, strict=True)}
    table = b"".join(rows.get(number, rows[0]) for number in paced(range(last + 2)))
    entries = b"/Type /XRef /W [1 4 2] /Size %d%s" % (last + 2, ending[1])
    return b"".join([*parts, _stream(last + 1, entries, table), b"startxref\n%d\n%%%%EOF\n" % offsets[-1]])

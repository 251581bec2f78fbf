"""A handout as Markdown, and as messages for a chat."""

import re
from collections.abc import Callable, Iterator, Sequence

from starnav.export.handout import GM_MARK, Block, Cell, Facts, Grid, Handout, Heading, Note, joined
from starnav.model.direction import left_to_right
from starnav.model.lines import lines_of, one_line

CHAT_LIMIT = 2000  # Discord's
# Part of a long line, ending at a space if it has one, and never inside an escape.
_RUN = r"(?>@\u200b|\\.|.){1,900}"
_PART = re.compile(rf"{_RUN}(?:\s|$)|{_RUN}")

_ACTIVE = re.compile(
    r"""[\\`*_\[\]<>|~#$@^{}]  # wherever they stand
    | &(?=\#?\w+;)             # an entity
    | :(?=[^\s\d])             # a link or an emoji
    | (?<=www)\.
    | ^[-+=] | =(?==) | %(?=%)""",
    re.VERBOSE | re.IGNORECASE,
)

Escape = Callable[[str], str]


def escaped(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", one_line(text))
    return left_to_right(re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text))


def _for_chat(text: str) -> str:
    # A backslash does not stop a mention from notifying people. A zero-width space does.
    return escaped(text).replace("\\@", "@\u200b")


def _bold(text: str) -> str:
    return f"**{text}**" if text else ""


def _lines(texts: Cell, escape: Escape) -> list[str]:
    return [
        (_bold if tone == "strong" else str)(escape(line)) for text, tone in texts for line in lines_of(text)
    ]


def _table(grid: Grid) -> str:
    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    head = row([escaped(column.heading) for column in grid.columns])
    rule = row([":-:" if column.centred else "---" for column in grid.columns])
    body = (row([joined(*_lines(texts, escaped)) for texts in cells]) for cells in grid.rows)
    return "\n".join([head, rule, *body])


def _entries(grid: Grid, escape: Escape) -> Iterator[tuple[str, list[str]]]:
    """Each row as a title and its details."""
    for cells in grid.rows:
        leading = [_lines(texts, escape) for texts in cells[: grid.leading]]
        details = [line for lines in leading for line in lines[1:]]
        for column, texts in list(zip(grid.columns, cells, strict=True))[grid.leading :]:
            if lines := _lines(texts, escape):
                details.append(f"{escape(column.heading)}: {', '.join(lines)}")
        yield joined(*(lines[0] for lines in leading if lines)), details


def _facts(block: Facts, escape: Escape) -> list[str]:
    return [
        f"- {escape(label)}: {_bold(escape(value))}" + (f" ({escape(detail)})" if detail else "")
        for label, value, detail in block.facts
    ]


def _note(block: Note, escape: Escape) -> list[str]:
    first, *rest = _lines(block.texts, escape) or [""]
    return [joined(_bold(escape(block.label)), first), *rest]


def _paragraphs(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"## {escaped(text)}"
        case Note():
            yield "  \n".join(_note(block, escaped))
        case Facts():
            yield "\n".join(_facts(block, escaped))
        case Grid(prose=True):
            for title, details in _entries(block, escaped):
                yield "  \n".join([title, *details])
        case Grid():
            yield _table(block)


def markdown(handout: Handout) -> str:
    parts = [
        f"# {escaped(handout.title)}",
        f"> {_bold(GM_MARK)}" if handout.gm else "",
        escaped(joined(handout.kind, handout.campaign)),
        escaped(handout.subtitle),
        *(text for section in handout.sections for block in section for text in _paragraphs(block)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _units(text: str) -> int:
    """Length as the strictest chat counts it."""
    return len(text.encode("utf-16-le")) // 2


def _chat_groups(handout: Handout) -> Iterator[list[str]]:
    """Lines that belong in one message. A chat has no tables, so rows become paragraphs."""
    yield [_bold(_for_chat(handout.title)), _for_chat(joined(handout.kind, handout.subtitle))]
    heading: list[str] = []
    for block in (block for section in handout.sections for block in section):
        groups: list[list[str]] = []
        match block:
            case Heading(text):
                heading = [f"### {_for_chat(text)}"]
            case Note():
                groups = [_note(block, _for_chat)]
            case Facts():
                groups = [_facts(block, _for_chat)]
            case Grid():
                for title, details in _entries(block, _for_chat):
                    lines = details if block.prose else [joined(*details)]
                    groups.append([title, *(f"> {line}" for line in lines if line)])
        for group in groups:
            yield heading + group
            heading = []


def _pieces(group: list[str], room: int) -> Iterator[str]:
    """The group whole if it fits a message, or else in parts."""
    if _units(whole := "\n".join(group)) <= room:
        yield whole
        return
    for line in group:
        yield from (part.strip() for part in _PART.findall(line))


def chat_messages(handout: Handout) -> list[str]:
    mark = f"{_bold(GM_MARK)}\n" if handout.gm else ""
    room = CHAT_LIMIT - _units(mark)
    messages: list[str] = []
    for piece in (piece for group in _chat_groups(handout) for piece in _pieces(group, room)):
        if messages and _units(messages[-1]) + 1 + _units(piece) <= room:
            messages[-1] += f"\n{piece}"
        else:
            messages.append(piece)
    return [mark + message for message in messages]

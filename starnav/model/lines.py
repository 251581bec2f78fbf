"""Users' text, made fit for a line of a page."""


def without_controls(text: str) -> str:
    return text.translate(_CONTROLS)


def one_line(text: str) -> str:
    """Text without line breaks or control codes."""
    return " ".join(without_controls(text).split())


def lines_of(text: str) -> list[str]:
    return [line for line in map(one_line, text.splitlines()) if line]


# Direction overrides go too: one in a name would turn the figures after it round.
_CONTROLS = dict.fromkeys(
    [*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF], " "
)

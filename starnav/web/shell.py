"""The page itself. Its script and its styles are part of it, and its policy lets in nothing else."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256

from markupsafe import Markup

from starnav.pages.templates import template
from starnav.paths import RESOURCES

# Each uses only those before it.
_SCRIPTS = ("basics", "file", "link", "tiles", "map", "gestures", "cards", "search", "panels", "trip", "main")


def _read(name: str) -> str:
    return (RESOURCES / "web" / name).read_text("utf-8")


@cache
def _code() -> tuple[str, str]:
    return "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _SCRIPTS)]), _read("page.css")


def policy(*, live: bool) -> str:
    script, style = (f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'" for text in _code())
    connect = "'self'" if live else "'none'"
    return (
        f"default-src 'none'; script-src {script}; style-src {style}; img-src data: blob:; "
        f"connect-src {connect}; base-uri 'none'; form-action 'none'"
    )


def page(title: str, parts: Mapping[str, str] | None = None) -> bytes:
    """With no `parts`, it asks the server that it came from."""
    script, style = map(Markup, _code())
    text = template("players.html").render(
        title=title,
        policy=policy(live=parts is None),
        script=script,
        style=style,
        parts={name: Markup(letters) for name, letters in (parts or {}).items()},
    )
    return text.encode()

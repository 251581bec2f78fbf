"""The HTML templates. Whatever is put into one is text, unless it is marked as markup."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from starnav.model.direction import left_to_right
from starnav.model.lines import lines_of, one_line
from starnav.paths import RESOURCES


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(RESOURCES / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: left_to_right(one_line(value)) if type(value) is str else value,
    )
    environment.filters |= {"lines": lines_of, "kind": lambda x: type(x).__name__}
    return environment.get_template(name)

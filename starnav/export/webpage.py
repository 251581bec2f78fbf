"""A handout as one HTML file that needs nothing else."""

from base64 import b64encode
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from starnav.export.drawing import Drawing, png
from starnav.export.handout import GM_MARK, Handout, Picture, lines_of, one_line
from starnav.model.direction import left_to_right
from starnav.paths import RESOURCES


def _picture_data(picture: Picture, width: int, height: int, zoom: int) -> str:
    # A PNG, because an SVG would depend on the reader having the chart's font.
    drawing = Drawing("", width, height, [lambda painter: picture.paint(painter, width, height)])
    return f"data:image/png;base64,{b64encode(png(drawing, zoom)).decode()}"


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
    environment.filters |= {"lines": lines_of, "data": _picture_data, "kind": lambda x: type(x).__name__}
    return environment.get_template(name)


def webpage(handout: Handout) -> str:
    return template("handout.html").render(handout=handout, gm_mark=GM_MARK)

"""A handout as one HTML file that needs nothing else."""

from base64 import b64encode

from starnav.export.drawing import Drawing, png
from starnav.export.handout import GM_MARK, Handout, Picture
from starnav.pages.templates import template


def picture_data(picture: Picture, width: int, height: int, zoom: int) -> str:
    # A PNG, because an SVG would depend on the reader having the chart's font.
    drawing = Drawing("", width, height, [lambda painter: picture.paint(painter, width, height)])
    return f"data:image/png;base64,{b64encode(png(drawing, zoom)).decode()}"


def webpage(handout: Handout) -> str:
    return template("handout.html").render(handout=handout, gm_mark=GM_MARK, picture_data=picture_data)

import gzip
from base64 import b64decode
from xml.etree import ElementTree

from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor

from starnav.render import ensure_gui
from starnav.render.text import draw_text
from starnav.web import pictures


def test_a_vector_picture_has_short_figures_in_its_shapes_and_keeps_its_text_and_looks():
    name = 'Gl 1.23456 d="7.89012"'

    def paint(painter):
        painter.setOpacity(0.5)
        painter.translate(3, 4)
        painter.drawLines([QLineF(1.23456, 2, 3, 4), QLineF(5, 6, 7, 8.98765)])
        draw_text(painter, 0, 0, name, 10, QColor("red"))

    ensure_gui()
    svg = ElementTree.fromstring(gzip.decompress(b64decode(pictures.vector(paint, 20, 20).split(",")[1])))
    (lines,) = svg.findall(".//{*}path/..")
    assert [path.get("d") for path in lines] == ["M1.23,2 3,4M5,6 7,8.98"]
    assert (lines.get("opacity"), lines.get("transform")) == ("0.5", "matrix(1,0,0,1,3,4)")
    assert svg.find(".//{*}text").text == name

"""A whole map as a picture, for the dialogs that preview one. It can be painted in a job."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from starnav.model import Campaign
from starnav.render import Viewport, extent, paint_chart


def thumbnail(campaign: Campaign, size: QSize, ratio: float) -> QImage:
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        paint_chart(painter, campaign, Viewport.fitting(extent(campaign), size.width(), size.height(), 10))
    return image

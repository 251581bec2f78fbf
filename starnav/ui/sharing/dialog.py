"""The Share dialog: who can open the link, the link itself, and the whole tally."""

import segno
from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QPushButton, QSpinBox

from starnav.errors import StarnavError
from starnav.sharing import MAX_PORT, new_token, tunnel_address
from starnav.ui.sharing.bar import Choices
from starnav.ui.sharing.control import ShareControl
from starnav.ui.widgets.basic import Dialog, boxed, button, column, label, put_text, row, scrolling, tip
from starnav.web import network

_CODE_SIDE = 250  # pixels
_ABOUT = (
    "Players open the link in a browser, and it follows the table. It shows only what the crew knows. "
    "They can plan trips, ping the map, propose routes and vote, and can change nothing."
)


def qr_code(text: str, side: int) -> QImage:
    """At most `side` pixels across, with every module a whole number of them."""
    rows = [bytes(0 if dark else 255 for dark in line) for line in segno.make_qr(text).matrix_iter()]
    count = len(rows)
    image = QImage(b"".join(rows), count, count, count, QImage.Format.Format_Grayscale8).copy()
    return image.scaledToWidth(max(side // count, 1) * count)


class ShareDialog(Dialog):
    def __init__(self, control: ShareControl) -> None:
        super().__init__(control.window, "Share with players", 720, 530)
        self._control = control
        self.where = QComboBox()
        self.where.addItem("This computer only", "")
        for each in network.local_networks():
            self.where.addItem(f"The local network: {each.address} ({each.name})", each.address)
        self.where.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.where.activated.connect(lambda: control.listen(address=self.where.currentData()))
        self.port = QSpinBox(maximum=MAX_PORT)
        self.port.setSpecialValueText("Any")
        self.port.editingFinished.connect(self._port_typed)
        self.tunnel = QLineEdit(placeholderText="None")
        self.tunnel.setToolTip(tip("For remote players: the public address of your own tunnel to this port"))
        self.tunnel.editingFinished.connect(self._tunnel_typed)
        form = QFormLayout()
        for caption, widget in (("Open to", self.where), ("Port", self.port), ("Tunnel", self.tunnel)):
            form.addRow(caption, widget)

        self.code = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True)
        self.code.setFixedSize(_CODE_SIDE, _CODE_SIDE)
        self.code.setAccessibleName("QR code of the link")
        self.link = QLineEdit(readOnly=True, placeholderText="Sharing is off")
        self.link.setAccessibleName("The link")
        self.advice, self.trouble = label(role="muted", wrap=True), label(role="danger", wrap=True)
        self.copy = button(
            "Copy", lambda: QGuiApplication.clipboard().setText(self.link.text()), "content-copy"
        )
        self.visit = button("Open", lambda: QDesktopServices.openUrl(QUrl(self.link.text())), "open-in-new")
        self.renew = button("Replace the link", lambda: control.listen(token=new_token()))
        self.renew.setToolTip(tip("The old one stops working at once"))
        self.choices = Choices(control, wrap=True)
        self.clear = button("Clear the votes", control.dismiss)
        self.switch = button("", self._switch, primary=True)
        settings = column(label(_ABOUT, wrap=True), form, self.advice, self.trouble, None)
        top = row(settings, self.code)
        top.setSpacing(16)
        links = row(self.link, self.copy, self.visit)
        tally = scrolling(boxed(column(self.choices, None)))
        foot = row(self.renew, self.clear, None, self.switch, button("Close", self.close))
        layout = column(top, links, tally, foot, margin=12)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for each_button in self.findChildren(QPushButton):
            each_button.setAutoDefault(False)
        control.changed.connect(self._refresh)
        self._url: str | None = None
        self._told: object = None
        self._refresh()
        self.switch.setFocus()

    def _switch(self) -> None:
        try:
            self._control.stop() if self._control.sharing else self._control.start()
        except StarnavError as error:
            put_text(self.trouble, str(error))

    def _port_typed(self) -> None:
        if self.port.value() != self._control.wanted.port:
            self._control.listen(port=self.port.value())

    def _tunnel_typed(self) -> None:
        try:
            if (host := tunnel_address(self.tunnel.text())) != self._control.wanted.host:
                self._control.listen(host=host)
        except StarnavError as error:
            put_text(self.trouble, str(error))

    def _show_link(self, url: str) -> None:
        self.link.setText(url)
        self.link.setCursorPosition(0)
        if url:
            ratio = self.devicePixelRatioF()
            picture = QPixmap.fromImage(qr_code(url, round(_CODE_SIDE * ratio)))
            picture.setDevicePixelRatio(ratio)
            self.code.setPixmap(picture)
        else:
            self.code.setText("The QR code appears here\nonce sharing is on.")
        for each in (self.copy, self.visit, self.renew):
            each.setEnabled(bool(url))

    def _refresh(self) -> None:
        control, wanted = self._control, self._control.wanted
        if (url := control.sharing.url if control.sharing else "") != self._url:
            self._url = url
            self._show_link(url)
        if self._told != (told := (wanted, control.trouble)):  # or each vote would undo the GM's typing
            self._told = told
            with QSignalBlocker(self.port):
                self.port.setValue(wanted.port)
            self.where.setCurrentIndex(max(self.where.findData(wanted.address), 0))
            self.tunnel.setText(wanted.host)
            put_text(self.trouble, control.trouble)
        if wanted.address or wanted.host:
            self.advice.setText("Anyone who has the link and can reach this computer can open it.")
        else:
            self.advice.setText("Phones cannot open it until you choose the local network.")
        self.switch.setText("Stop sharing" if control.sharing else "Start sharing")
        self.choices.present(control.tally.choices)
        self.clear.setVisible(any(choice.voters or choice.by for choice in control.tally.choices))

"""Real Chromium, at a phone's size and at a desktop's."""

import shutil

from tests.web.players import PATIENCE

NAMES = ("chromium", "chromium-browser", "google-chrome")
# With no graphics card, to play at having one costs several times the work.
FLAGS = ["--disable-gpu", "--disable-software-rasterizer", "--disable-accelerated-2d-canvas"]
DEVICES = {
    "phone": {
        "viewport": {"width": 390, "height": 780},
        "device_scale_factor": 2,
        "has_touch": True,
        "is_mobile": True,
    },
    "desktop": {"viewport": {"width": 1280, "height": 720}},
}


def chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


class Visitor:
    """One player's browser. It notes every request, and every fault or breach of the page's policy."""

    def __init__(self, browser, device, url, prepare=lambda page: None, **options):
        self.by_touch = device == "phone"
        self.context = browser.new_context(**DEVICES[device], **options)
        self.context.set_default_timeout(1000 * PATIENCE)
        self.page = page = self.context.new_page()
        self.faults, self.requests = [], []
        page.on("pageerror", self.faults.append)
        page.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))
        prepare(page)
        page.goto(url)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#map[aria-busy=false]")

    def press(self, selector):
        target = self.page.locator(selector).first
        target.tap() if self.by_touch else target.click()

    @property
    def view(self):
        return self.page.evaluate(
            "({x: playersPage.map.x, y: playersPage.map.y, scale: playersPage.map.scale})"
        )

    def spot(self, place):
        """On the screen."""
        box = self.page.locator("#map").bounding_box()
        across, down = self.page.evaluate("([x, y]) => playersPage.map.toPixel(x, y)", [place.x, place.y])
        return box["x"] + across, box["y"] + down

    def tap(self, place):
        (self.page.touchscreen.tap if self.by_touch else self.page.mouse.click)(*self.spot(place))

    def touch(self, *moments, until=lambda: None):
        """Each moment is the points that fingers are on. They stay at the last while `until` runs."""
        session = self.context.new_cdp_session(self.page)
        for number, points in enumerate((*moments, ())):
            kind = "touchEnd" if not points else "touchMove" if number else "touchStart"
            fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
            if not points:
                until()
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def find(self, text):
        self.page.fill("#search", text)
        self.page.keyboard.press("Enter")

    def colour_at(self, place):
        """As red, green and blue."""
        self.settle()
        code = """([x, y]) => {
            const { map } = playersPage;
            const [across, down] = map.toPixel(x, y).map((each) => (each * map.canvas.width) / map.width);
            return [...map.pen.getImageData(across, down, 1, 1).data].slice(0, 3);
        }"""
        return self.page.evaluate(code, [place.x, place.y])

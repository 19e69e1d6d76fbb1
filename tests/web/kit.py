"""A real Chromium, and a visitor who uses the page as a person would."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import cv2
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from foundry.reference import bundled
from tests.api.kit import PATIENCE
from tests.intake.paper import strokes

# The first has the same engine, and takes half the time, as it builds no window for each visitor.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, CHROMIUMS)), None)
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
# Chromium resolves this to loopback, yet, like an address at home, it is not a secure context.
HOME_NAME = "handfont.test"
KEY = "a key of sixteen+ letters"
PAD_MARGIN = 0.1
SHEET_HANZI = bundled().sheet_characters()

# Only a failing test waits this long. Set PAGE_PATIENCE lower while you mend one.
PATIENCE_MS = 1000 * float(os.environ.get("PAGE_PATIENCE", PATIENCE / 2))
ACROSS = [[0.2, 0.5], [0.5, 0.5], [0.8, 0.5]]
DOWN = [[0.5, 0.2], [0.5, 0.5], [0.5, 0.8]]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--no-proxy-server", f"--host-resolver-rules=MAP {HOME_NAME} 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


class Visitor:
    """A fresh browser profile. `errors` gathers the console's errors, and `addresses` every URL asked for."""

    def __init__(self, browser, server, device=DESKTOP, locale="en-GB", host="127.0.0.1", **options):
        self.origin = f"http://{host}:{server.client.base_url.port}"
        options.setdefault("reduced_motion", "reduce")  # or every spinner is painted 60 times a second
        self.context = browser.new_context(base_url=self.origin, locale=locale, **device, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.errors, self.addresses = [], []
        self.context.on(
            "console",
            lambda line: line.type == "error" and self.errors.append(f"{line.text} ({line.location['url']})"),
        )
        self.context.on("weberror", lambda error: self.errors.append(f"uncaught: {error.error.stack}"))
        self.context.on("request", lambda request: self.addresses.append(request.url))
        self.new_tab()

    def new_tab(self):
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)

    @contextmanager
    def another_tab(self):
        first = self.page, self.devtools
        self.new_tab()
        yield
        self.page, self.devtools = first

    def reopen(self, address="/"):
        """Closes the tab, and comes back in a new one."""
        self.page.close()
        self.new_tab()
        self.page.goto(address)

    def open_hand(self, user, step=None):
        self.page.goto(f"/#hand={user.id}&token={user.token}")
        expect(self.page).not_to_have_url(re.compile("token"))
        expect(self.page.locator("h1")).to_be_visible()
        if step:
            self.go(step)
        return self

    def go(self, step):
        """`step` is as in the address, such as `write/screen`."""
        name, _, mode = step.partition("/")
        self.page.locator(f".steps a[href='#/{name}']").click()
        expect(self.page.locator("main")).to_have_attribute("data-step", name)
        if mode:
            self.page.locator(f".tabs a[href='#/{step}']").click()
            expect(self.page.locator(".tabs [aria-current]")).to_have_attribute("href", f"#/{step}")

    def front(self):
        """The topmost dialog, or else the page."""
        dialogs = self.page.locator("dialog[open]")
        return dialogs.last if dialogs.count() else self.page

    def control(self, name, within=None):
        """A button or link, in the topmost dialog if one is open."""
        scope = within or self.front()
        button, link = (scope.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        return button.or_(link)

    def press(self, name, within=None):
        self.control(name, within).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def choose_files(self, label, files):
        """`files` maps a name to its bytes."""
        with self.page.expect_file_chooser() as chooser:
            self.press(label)
        kinds = {".jpg": "image/jpeg", ".png": "image/png"}
        chooser.value.set_files(
            [
                {"name": name, "buffer": data, "mimeType": kinds.get(Path(name).suffix, "application/zip")}
                for name, data in files.items()
            ]
        )

    def download(self, label):
        """The file's name and bytes."""
        with self.page.expect_download() as download:
            self.press(label)
        return download.value.suggested_filename, Path(download.value.path()).read_bytes()

    def asked(self):
        return self.front().locator(".prompt .square").inner_text()

    def on_pad(self, lines):
        """Lines in the writing box's units, as places on the screen."""
        canvas = self.front().locator(".pad canvas")
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        scale = box["width"] / (1 + 2 * PAD_MARGIN)
        return [
            [
                {"x": box["x"] + (x + PAD_MARGIN) * scale, "y": box["y"] + (y + PAD_MARGIN) * scale}
                for x, y in line
            ]
            for line in lines
        ]

    def draw(self, lines, pointer="mouse", force=0.5):
        for line in self.on_pad(lines):
            moves = [("mouseMoved", place) for place in line[1:]]
            for kind, place in [("mousePressed", line[0]), *moves, ("mouseReleased", line[-1])]:
                event = {"type": kind, "button": "left", "buttons": int(kind != "mouseReleased")}
                pen = {"pointerType": pointer, "force": force, "clickCount": 1}
                self.devtools.send("Input.dispatchMouseEvent", event | pen | place)

    def touch(self, line, radius=10):
        first, *rest = ({"radiusX": radius, "radiusY": radius} | place for place in self.on_pad([line])[0])
        moves = [("touchMove", [place]) for place in rest]
        for kind, points in [("touchStart", [first]), *moves, ("touchEnd", [])]:
            self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def write(self, pointer="mouse", size=0.8):
        """Writes the character that the pad asks for, and returns it."""
        char = self.asked()
        self.draw([corners(line).tolist() for line in strokes(char, size)], pointer)
        return char

    def box(self, place, columns, char):
        """Boxes a character in the first row of a picture of `columns` squares, and says which it is."""
        area = self.page.locator(".stage").bounding_box()
        side = area["width"] / columns
        self.page.mouse.move(area["x"] + (place + 0.1) * side, area["y"] + 0.1 * side)
        self.page.mouse.down()
        self.page.mouse.move(area["x"] + (place + 0.9) * side, area["y"] + 0.9 * side)
        self.page.mouse.up()
        self.page.keyboard.insert_text(char)
        self.page.keyboard.press("Enter")

    def fonts_drawing(self, selector):
        """The fonts that really drew an element's text, as {family: whether it is a web font}."""
        for domain in ("DOM", "CSS"):
            self.devtools.send(f"{domain}.enable")
        root = self.devtools.send("DOM.getDocument")["root"]["nodeId"]
        node = self.devtools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        fonts = self.devtools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        return {font["familyName"]: font["isCustomFont"] for font in fonts}


def breaks_of_accessibility(page):
    """Axe's report, or nothing if it finds no fault."""
    found = Axe().run(page)
    return found.generate_report() if found.violations_count else ""


def corners(line, tolerance=0.02):
    """Few points, since each costs the browser a frame."""
    return cv2.approxPolyDP(line.astype("float32"), tolerance, closed=False)[:, 0]

"""One journey through what differs most between browsers, in Firefox and WebKit, over WebDriver.

It runs for those that PAGE_BROWSERS names, since they are not installed everywhere:

    PAGE_BROWSERS=firefox,webkit xvfb-run pytest tests/web/test_other_browsers.py

Both need `pip install selenium`. Firefox needs `geckodriver` on PATH, and WebKit `WebKitWebDriver`
(Debian's webkit2gtk-driver).
"""

import os
import shutil

import pytest

from tests.api.kit import User
from tests.intake.paper import strokes
from tests.pages.written import Paper, jpeg, lines_of
from tests.web.kit import PAD_MARGIN, PATIENCE_MS, SHEET_HANZI, corners

webdriver = pytest.importorskip("selenium.webdriver")
exceptions = pytest.importorskip("selenium.common.exceptions")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait

NOT_YET = (exceptions.NoSuchElementException, exceptions.StaleElementReferenceException)


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


@pytest.fixture(params=[firefox, webkit])
def driver(request):
    if request.param.__name__ not in os.environ.get("PAGE_BROWSERS", ""):
        pytest.skip("PAGE_BROWSERS does not name it")
    with request.param() as driver:
        yield driver


class Traveller:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.3, NOT_YET).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def press(self, label):
        path = f"(//a | //button)[normalize-space(text()) = '{label}']"
        self.until(lambda: self.driver.find_element("xpath", path).click() or True)

    def sees(self, text):
        self.until(lambda: text in self.driver.execute_script("return document.body.innerText"))

    def write(self, char):
        canvas = self.find(".pad canvas")
        scale = canvas.size["width"] / (1 + 2 * PAD_MARGIN)
        actions = webdriver.ActionChains(self.driver, duration=0)
        for line in strokes(char):
            first, *rest = ((corners(line) - 0.5) * scale).round().tolist()
            actions.move_to_element_with_offset(canvas, *first).click_and_hold()
            for place in rest:
                actions.move_to_element_with_offset(canvas, *place)
            actions.release()
        actions.perform()


def test_the_pad_history_photos_fonts_and_languages_work(driver, server, tmp_path):
    user, other = User(server.client, "First").fill(), User(server.client, "Second")
    me, origin = Traveller(driver), str(server.client.base_url)
    driver.get(f"{origin}/#hand={other.id}&token={other.token}")
    me.sees("Now open: Second")
    me.press("Write")
    me.press("On the screen")
    me.write(SHEET_HANZI[0])
    me.press("Next")
    me.sees("1 saved so far.")
    assert other.get()["written"] == [SHEET_HANZI[0]]

    driver.get(f"{origin}/#hand={user.id}&token={user.token}")
    me.sees("Now open: First")
    driver.back()
    me.sees("Now open: Second")
    driver.refresh()
    me.sees("Now open: Second")
    assert me.find(".prompt .square").text == SHEET_HANZI[1]
    driver.forward()
    me.sees("Now open: First")

    me.press("Upload")
    photo = tmp_path / "letter.jpg"
    photo.write_bytes(jpeg(Paper(height=520).rows(lines_of(3, 8)).photo()))
    me.find(".drop input[multiple]").send_keys(str(photo))
    me.sees("characters taken")
    driver.refresh()
    me.press("See what was taken")
    me.find(".mark").click()
    me.sees("Read as")
    driver.save_screenshot(tmp_path / "photo.png")
    driver.refresh()

    for label in ("Build", "Build my font", "Try the font"):
        me.press(label)
    me.find(".text .written, .text .lacking")
    assert driver.execute_script("return [...document.fonts].map((face) => face.status)") == ["loaded"]
    me.press("中文")
    me.press("繁體")
    me.sees("試試你的字型")
    driver.save_screenshot(tmp_path / "try.png")

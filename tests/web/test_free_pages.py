"""Pages of ordinary handwriting: the words to copy, the marked photo, and a page in someone else's hand."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.pages.written import Paper, jpeg, lines_of
from tests.web.kit import PHONE, breaks_of_accessibility

LINES = lines_of(3, 8)
KEPT_PHOTOS = """() => new Promise((resolve) => {
    indexedDB.open("handfont").onsuccess = ({target}) => {
        const counting = target.result.transaction("photos").objectStore("photos").count();
        counting.onsuccess = () => resolve(counting.result);
    };
})"""


@pytest.fixture(scope="module")
def letter():
    """A photo, and where each character stands in it, as shares of its width and height."""
    paper = Paper(height=520).rows(LINES)
    photo = paper.photo()
    seen = cv2.perspectiveTransform(np.float32([[place[1:] for place in paper.places]]), paper.view)[0]
    return jpeg(photo), {
        char: at / photo.shape[1::-1] for (char, *_), at in zip(paper.places, seen, strict=True)
    }


def test_the_photo_shows_what_was_taken_and_a_tap_corrects_or_drops_it(visit, user, letter):
    photo, places = letter
    visitor = visit().open_hand(user, "upload")
    page = visitor.page
    page.get_by_text("I have the text of these pages").click()
    page.get_by_label("What the pages say").fill("\n".join(LINES))
    visitor.choose_files("Choose files", {"letter.jpg": photo})
    visitor.sees("characters taken")
    page.reload()
    visitor.press("See what was taken")
    expect(page.locator(".mark")).to_have_count(len(user.samples()))
    assert breaks_of_accessibility(page) == ""
    wrong, dropped = user.get()["written"][:2]

    def tap(char):
        stage = page.locator(".stage")
        area = stage.bounding_box()
        x, y = places[char] * (area["width"], area["height"])
        stage.click(position={"x": x, "y": y})
        visitor.sees(f"Read as {char}")

    tap(wrong)
    page.get_by_label("Which character is it really?").fill("喆")
    visitor.press("Correct it")
    expect(page.locator("dialog")).to_have_count(1)
    expect(visitor.control("喆")).to_be_visible()
    tap(dropped)
    visitor.press("Drop it")
    expect(page.locator("dialog")).to_have_count(1)
    expect(visitor.control(dropped)).to_have_count(0)
    assert set(user.get()["written"]) & {wrong, dropped, "喆"} == {"喆"}

    phone = visit(device=PHONE).open_hand(user, "upload")
    phone.press("Handwritten page 1")
    phone.sees("This browser has no photo of the page")
    expect(phone.page.locator("dialog .tile")).to_have_count(len(user.samples()))

    assert page.evaluate(KEPT_PHOTOS) == 1
    visitor.press("Close")
    visitor.go("take")
    visitor.press("Delete all my data")
    visitor.press("Delete for good")
    visitor.sees("Everything has been deleted.")
    assert page.evaluate(KEPT_PHOTOS) == 0


def test_copied_words_go_with_their_photo_and_a_strangers_page_can_be_left_out(visit, user, letter):
    def as_a_stranger(route):
        answer = route.fetch().json()
        route.fulfill(json={"pages": [page | {"other_hand": True} for page in answer["pages"]]})

    visitor = visit(device=PHONE).open_hand(user, "write/any")
    page = visitor.page
    page.route("**/pages", as_a_stranger)
    page.evaluate("""() => {
        const {send} = XMLHttpRequest.prototype;
        XMLHttpRequest.prototype.send = function (body) {
            if (body instanceof FormData) window.sentText = body.get("text");
            send.call(this, body);
        };
    }""")
    phrases = [phrase["text"] for phrase in user.get("/phrases?count=24")["phrases"]]
    expect(page.locator(".phrases li")).to_have_text(phrases)
    visitor.choose_files("I have copied them: send a photo", {"words.jpg": letter[0]})
    visitor.sees("“words.jpg” seems to be in someone else’s hand.")
    assert page.evaluate("sentText").split() == phrases
    now = [phrase["text"] for phrase in user.get("/phrases?count=24")["phrases"]]
    assert now != phrases
    expect(page.locator(".phrases li")).to_have_text(now)

    visitor.go("review")
    visitor.press("Leave this page out")
    visitor.press("Leave this page out")
    visitor.sees("Nothing to review yet")
    assert user.samples() == []

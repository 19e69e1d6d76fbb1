"""What each step does besides the straight way through, including when things go wrong."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from foundry.reference import GB2312
from tests.api.kit import User, named, until, zipped
from tests.intake.paper import ink, saved
from tests.web.kit import ACROSS, DOWN, PHONE, SHEET_HANZI


def stored_ink(user, char):
    """Where the server's picture of the character's sample is dark."""
    (sample,) = until(lambda: user.samples(char), f"a sample of {char}")
    return (
        np.array(Image.open(io.BytesIO(user.ask("GET", f"/samples/{sample['id']}/picture.png").content)))
        < 128
    )


def written_with(visitor, user, gesture):
    char = visitor.asked()
    gesture()
    visitor.press("Next")
    return stored_ink(user, char)


def is_one_stroke_across(dark):
    return dark.any(axis=0).sum() > 100 and dark.any(axis=1).sum() < 20


def test_the_pad_follows_pressure_and_ignores_a_palm(visit, user):
    visitor = visit(device=PHONE).open_hand(user, "write/screen")

    def finger_beside_a_palm():
        visitor.touch(DOWN, radius=80)
        visitor.touch(ACROSS)

    def stylus(force):
        visitor.draw([ACROSS], "pen", force)
        visitor.touch(DOWN)

    finger = written_with(visitor, user, finger_beside_a_palm)
    light = written_with(visitor, user, lambda: stylus(0.15))
    heavy = written_with(visitor, user, lambda: stylus(0.95))
    assert all(map(is_one_stroke_across, (finger, light, heavy)))
    assert 1.2 * light.sum() < finger.sum() < heavy.sum() / 1.2
    visitor.page.get_by_label("Stylus only").uncheck()
    assert is_one_stroke_across(written_with(visitor, user, lambda: visitor.touch(ACROSS)))


def test_undo_and_a_half_written_character_outlive_the_tab(visit, user):
    visitor = visit().open_hand(user, "write/screen")
    visitor.press("Skip")
    char = visitor.asked()
    visitor.draw([ACROSS, DOWN])
    visitor.press("Undo")
    visitor.reopen("/#/write/screen")
    visitor.press("Next")
    assert is_one_stroke_across(stored_ink(user, char))


def test_writing_and_uploads_wait_out_an_outage(visit, user):
    visitor = visit(device=PHONE, failures=True).open_hand(user, "write/screen")
    visitor.context.route("**/v1/**", lambda route: route.abort())
    char = visitor.write()
    visitor.press("Next")
    visitor.sees("1 character is kept on this device.")
    visitor.press("Back")
    visitor.write(size=0.5)
    visitor.press("Replace")
    visitor.reopen("/#/upload")
    visitor.sees("The server is not answering")
    assert user.samples() == []
    visitor.context.unroute("**/v1/**")
    visitor.sees("1 of 50 characters")

    visitor.context.set_offline(True)
    visitor.choose_files("Take a photo", dict([named("鑫")]))
    visitor.sees("it will be sent again")
    visitor.context.set_offline(False)
    visitor.sees("2 of 50 characters")
    expect(visitor.page.locator("#banner p")).to_be_hidden()
    assert set(user.get()["written"]) == {char, "鑫"}
    until(lambda: len(user.samples(char)) == 1, "the replaced sample to go")
    assert stored_ink(user, char).any(axis=1).sum() < 110


def test_dropped_files_are_read(visit, user):
    visitor = visit().open_hand(user, "upload")
    name, png = named("永")
    drop = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    visitor.page.evaluate(drop, [name, list(png)])
    visitor.sees("1 read.")
    assert user.get()["written"] == ["永"]


def test_a_character_is_boxed_in_a_letter_that_was_photographed_sideways(visit, user):
    letter = Image.fromarray(255 - np.block([[ink(char) for char in line] for line in ("见字如", "面永安")]))
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = saved(letter.transpose(Image.Transpose.ROTATE_90), exif=turned)
    visitor = visit().open_hand(user, "upload")
    visitor.choose_files("Choose a picture", {"letter.jpg": photo})
    visitor.box(1, 3, "字")
    visitor.sees("Added 字.")

    def shape(dark):
        image = Image.fromarray(dark)
        return np.array(image.crop(image.getbbox()).convert("L").resize((24, 24))).ravel()

    assert np.corrcoef(shape(stored_ink(user, "字")), shape(ink("字") > 128))[0, 1] > 0.9


def test_doubtful_samples_are_confirmed_removed_or_rewritten(visit, user):
    user.upload(named("好"), *(named(char, doubt="crossed_out") for char in "一二三"))
    visitor = visit().open_hand(user, "review")
    cards = {char: visitor.page.get_by_role("group", name=char, exact=True) for char in "一二三"}
    visitor.press("It’s right", cards["一"])
    visitor.press("Remove", cards["二"])
    visitor.press("Remove")
    expect(cards["二"]).to_be_hidden()
    visitor.press("Rewrite", cards["三"])
    visitor.write()
    visitor.press("Replace")
    visitor.sees("Nothing looks doubtful.")
    kept = {(sample["char"], sample["source"], sample["usable"]) for sample in user.samples()}
    assert kept == {("一", "sheet", True), ("三", "pen", True), ("好", "sheet", True)}


def test_a_grid_of_900_loads_only_what_is_near_and_works_by_keyboard(visit, user):
    user.upload(("hand.zip", zipped(GB2312[:900])))
    visitor = visit(device=PHONE).open_hand(user, "review")
    page = visitor.page
    pictures = page.locator(".tile img")
    visitor.sees("900 going into the font")
    expect(pictures.first).to_have_js_property("naturalWidth", 256)
    assert pictures.count() < 150
    assert page.locator(".tile[tabindex='0']").count() == 1
    page.locator(".tile").first.press("End")
    expect(pictures.last).to_have_js_property("naturalWidth", 256)
    last = max(set(GB2312[:900]) - set(SHEET_HANZI))
    assert pictures.count() < 150
    page.keyboard.press("Enter")
    visitor.sees(f"Your {last}")
    page.keyboard.press("Escape")
    expect(page.locator(".tile").last).to_be_focused()
    page.get_by_label("Find a character").fill(GB2312[5:8])
    expect(pictures).to_have_count(3)


def test_the_demo_is_one_click_and_leaves_my_own_hand_alone(visit, user):
    visitor = visit().open_hand(user, "start")
    visitor.press("Try the demo hand")
    visitor.sees("Your font is ready")
    visitor.press("Make my own")
    visitor.press("Test")
    visitor.sees("Now open: Test")
    assert user.samples() == []


def test_names_stay_text(visit, server):
    name = "<img src=x onerror=alert(1)>\"'{n}$&"
    user = User(server.client, name).fill()
    user.wait(user.start())
    visitor = visit().open_hand(user, "upload")
    visitor.choose_files("Choose files", {"<i>scan.jpg": b"nothing"})
    expect(visitor.page.locator(".result.bad .name")).to_have_text("<i>scan.jpg")
    visitor.go("take")
    expect(visitor.page.locator(".nameplate .name")).to_have_text(name)
    visitor.press("Delete all my data")
    visitor.sees(f"Every character and font of “{name}”")
    assert visitor.page.locator("img[src=x]").count() == 0


def test_a_damaged_link_does_not_displace_the_good_one(visit, user):
    visitor = visit(failures=True).open_hand(user)
    visitor.page.goto(f"/#hand={user.id}&token={user.token[:-3]}")
    visitor.sees("That link does not open anything.")
    visitor.reopen("/#/upload")
    visitor.sees("Bring in your pages")

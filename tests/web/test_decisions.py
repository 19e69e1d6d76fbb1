"""The user's decisions last, bad ink stays out, and the page says what became of each upload."""

import numpy as np
import pypdfium2
from playwright.sync_api import expect

from foundry.reference import GB2312
from tests.api.kit import named, until, zipped
from tests.intake.paper import filled, ink, photographed, saved
from tests.web.kit import SHEET_HANZI


def test_next_does_not_replace_what_another_device_has_just_written(visit, user):
    first, second, third = SHEET_HANZI[:3]
    visitor = visit().open_hand(user, "write/screen")
    user.upload(named(first), named(second))
    visitor.sees("2 saved so far.")
    assert visitor.write() == first
    visitor.press("Next")
    assert visitor.asked() == third
    until(lambda: len(user.samples(first)) == 2, "both samples")


def test_a_stray_dot_is_doubted_and_does_not_replace_a_good_sample(visit, user):
    visitor = visit().open_hand(user, "write/screen")
    good = visitor.write()
    visitor.press("Next")
    visitor.sees("1 saved so far.")
    visitor.press("Back")
    for key in ("Replace", "Next"):
        char = visitor.asked()
        visitor.draw([[[0.5, 0.5], [0.51, 0.51]]])
        visitor.press(key)
        visitor.sees(f"{char}: Looks unfinished. It stays out of the font")
    assert user.get()["written"] == [good]
    visitor.press("Rewrite", visitor.page.get_by_role("group", name=char, exact=True))
    visitor.write()
    visitor.press("Replace")
    visitor.sees("2 saved so far.")


def test_a_removed_sample_stays_out_when_its_photo_comes_again_and_can_be_taken_back(visit, user):
    photo = {"IMG_7.jpg": saved(photographed(filled("永和年"), long_side=1800))}
    user.upload(*photo.items())
    user.ask("DELETE", f"/samples/{user.samples('和')[0]['id']}")
    visitor = visit().open_hand(user, "upload")
    visitor.choose_files("Choose files", photo)
    visitor.sees("1 is not used, as you removed, rewrote or chose another before")
    assert "和" not in user.get()["written"]

    visitor.page.reload()
    expect(visitor.page.locator(".result .name").first).to_have_text("IMG_7.jpg")
    visitor.sees("Your own list, page 1: 2 characters read.")
    visitor.press("Use it after all")
    expect(visitor.page.locator(".left-out")).to_have_count(0)
    assert "和" in user.get()["written"]
    visitor.press("Clear this list")
    expect(visitor.page.locator(".result")).to_have_count(0)


def test_of_two_uploads_the_one_chosen_later_counts_though_it_arrives_first(visit, user):
    visitor = visit().open_hand(user, "upload")
    held = []
    visitor.page.route("**/sheets?*index=0", lambda route: held.append(route))
    visitor.choose_files("Choose files", {"1.zip": zipped("永", seed=1), "2.zip": zipped("永", seed=2)})
    visitor.sees("1 read.")
    (later,) = user.samples("永")
    held[0].continue_()
    visitor.sees("2 read.")
    assert [sample["id"] for sample in user.samples("永") if sample["chosen"]] == [later["id"]]


def test_a_box_drawn_while_the_last_is_being_sent_is_kept(visit, user):
    visitor = visit().open_hand(user, "upload")
    held = []
    visitor.page.route("**/characters/*/samples", lambda route: held.append(route), times=1)
    visitor.choose_files(
        "Choose a picture", {"letter.png": saved(255 - np.hstack([ink(c) for c in "见字如"]), "PNG")}
    )
    for place, char in enumerate("见字如"):
        visitor.box(place, 3, char)
    held[0].continue_()
    visitor.sees("Added 如.")
    assert set(user.get()["written"]) == set("见字如")


def test_the_tally_counts_the_sheets_own_and_one_pdf_has_all_that_is_missing(visit, user):
    others = "".join(char for char in GB2312 if char not in SHEET_HANZI)[:60]
    user.upload(("hand.zip", zipped(SHEET_HANZI[:5] + others)))
    visitor = visit().open_hand(user, "upload")
    visitor.sees(f"5 of the {len(SHEET_HANZI)} most useful, and 60 others")
    pages = user.get()["pages"]
    _, pdf = visitor.download(f"Print all {sum(page['cells'] for page in pages) - 5} still missing")
    assert len(pypdfium2.PdfDocument(pdf)) == len(pages)


def test_the_search_shows_a_doubtful_character_and_offers_to_write_only_an_absent_one(visit, user):
    user.upload(named("好"), named("永", doubt="another_character"))
    visitor = visit().open_hand(user, "review")
    found = visitor.page.locator(".found")
    visitor.page.get_by_label("Find a character").fill("好永和")
    expect(found.locator(".chip")).to_have_text(["和"])
    visitor.press("Not 永", found)
    visitor.page.get_by_label("Which character is it really?").fill("水")
    visitor.press("Correct it")
    visitor.sees("Nothing looks doubtful.")
    assert set(user.get()["written"]) == set("好水")

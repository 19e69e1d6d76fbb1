"""Building, trying and taking a font: which one is current, its options, and the characters that it lacks."""

import re

from playwright.sync_api import expect

from tests.api.kit import CHARACTERS, User, named, until
from tests.web.kit import PHONE

STALE = "Your writing has changed since this font was built."


def built(user, name=None, **options):
    user.wait(user.start(name, **options))
    return user


def newest_options(user):
    return user.get()["jobs"][0]["options"]


def test_a_build_outlives_the_tab_and_can_be_cancelled_or_fail(visit, server, engine):
    user = User(server.client, engine.hold("slow")).fill()
    visitor = visit().open_hand(user, "build")
    visitor.page.get_by_label("Thicker", exact=True).check()
    visitor.press("Build my font")
    visitor.sees("Making your font")
    visitor.reopen()
    visitor.press("slow")
    expect(visitor.page.locator(".meter [role=status]")).to_have_text("Writing the other characters")
    expect(visitor.page.get_by_alt_text("A first sentence in your hand")).to_be_visible()
    visitor.sees("left")
    visitor.press("Cancel the build")
    visitor.sees("The build was cancelled.")
    assert [(job["state"], job["options"]["weight"]) for job in user.get()["jobs"]] == [("cancelled", 1.2)]
    visitor.page.get_by_label("Name", exact=True).fill("refuse")
    visitor.press("Build my font")
    visitor.sees("The build failed; your writing is safe. There is no GPU here")
    visitor.page.reload()
    expect(visitor.page.get_by_label("Name", exact=True)).to_have_value("slow")


def test_going_back_to_an_earlier_font_lasts_through_a_cancelled_build_and_on_another_device(
    visit, user, engine
):
    built(built(user.fill(), "First"), "Second")
    visitor = visit().open_hand(user, "build")
    visitor.page.get_by_label("Name", exact=True).fill("First")
    visitor.press("Build again")
    visitor.sees("Now open: First")
    assert len(user.get()["jobs"]) == 2
    user.ask("DELETE", f"/samples/{user.samples()[0]['id']}")
    user.upload(named("永"))
    user.ask("DELETE", user.start(engine.hold("Third")))

    phone = visit(device=PHONE).open_hand(user, "take")
    expect(phone.page.locator(".nameplate .name")).to_have_text("First")
    phone.sees("Build again to put these in the font: 永")


def test_a_removed_sample_puts_the_font_out_of_date_on_every_device(visit, user):
    user.fill().upload(named("永"))
    visitor = visit().open_hand(built(user))
    user.ask("DELETE", f"/samples/{user.samples('永')[0]['id']}")
    visitor.sees(STALE)


def test_build_again_after_a_failure_builds(visit, user):
    built(built(user.fill()), "refuse", weight=1.4)
    visitor = visit().open_hand(user)
    visitor.sees("The last build failed, so this is the font from before.")
    with visitor.page.expect_response("**/jobs") as answer:
        visitor.press("Build again")
    job = answer.value.json()
    assert job["id"] != user.get()["font"]["job"] and job["options"]["weight"] == 1.4


def test_the_folded_options_reach_the_build_and_come_back(visit, user):
    visitor = visit().open_hand(user.fill(), "build")
    page = visitor.page
    expect(page.get_by_label("Slant")).to_be_hidden()
    page.get_by_text("More options").click()
    expect(page.get_by_label("Standard", exact=True)).to_be_checked()
    page.get_by_label("Slant").fill("-6")
    page.get_by_label("Even out sizes and tilt").fill("0.5")
    page.get_by_label("Also make these characters").fill("喆 𠮷\u3000龘喆")
    for label in ("Even", "All", "Traditional"):
        page.get_by_label(label, exact=True).check()
    expect(page.locator("html")).to_have_attribute("data-hanzi", "zh-TW")
    visitor.press("Build my font")
    visitor.sees("1 character could not be made rightly, and is left out: 龘")
    wanted = {
        "slant": -6,
        "tidy": 0.5,
        "also": "喆𠮷龘",
        "spacing": "even",
        "charset": "full",
        "script": "traditional",
    }
    assert wanted.items() <= newest_options(user).items()
    visitor.sees("6° to the left")
    visitor.press("Try the font")
    expect(page.get_by_label("Your text")).to_have_value(re.compile("親愛的朋友"))


def test_a_lacking_character_is_made_while_typing_goes_on(visit, server, engine):
    user = built(User(server.client, "typing").fill())
    visitor = visit().open_hand(user)
    page = visitor.page
    text = page.get_by_label("Your text")
    text.fill(f"{CHARACTERS[0]}喆龘")
    expect(page.locator(".text span")).to_have_class(["written", "lacking", "lacking"])
    engine.hold("typing")
    visitor.press("Make them")
    visitor.sees("Cancel the build")
    text.press("Home")
    engine.release("typing")
    visitor.sees("These cannot be made rightly, so please write them: 龘")
    page.keyboard.insert_text("喆")
    expect(page.locator(".text span")).to_have_class(["made", "written", "made", "lacking"])
    expect(visitor.control("Make it")).to_have_count(0)
    expect(visitor.control("Write it")).to_be_visible()


def test_rewriting_a_repeat_in_try_keeps_the_real_sample(visit, user):
    char = CHARACTERS[0]
    visitor = visit().open_hand(built(user.fill()))
    visitor.page.get_by_label("Your text").fill(char * 2)
    visitor.page.locator(".text span").nth(1).click()
    visitor.write()
    visitor.press("Save")
    until(lambda: len(user.samples(char)) == 2, "the new sample beside the old")

"""Mending in a real browser."""

from playwright.sync_api import expect

from tests.mending.test_service import made
from tests.web.kit import PHONE, breaks_of_accessibility


def choices(user):
    return {choice["char"]: choice for choice in user.get("/glyphs")["glyphs"]}


def test_a_tapped_character_is_picked_moved_shunned_and_undone(owner, visit):
    char = made(owner)[10]
    visitor = visit().open_hand(owner, "try")
    page = visitor.page
    page.locator("textarea").fill(char)
    page.locator(".text .made").click()
    expect(page.locator(".making")).to_have_count(6)
    page.locator(".making").nth(1).click()
    visitor.sees("Your pick")
    expect(page.locator(".making[aria-pressed=true]")).to_have_count(1)
    assert not breaks_of_accessibility(page)

    page.locator(".glyph-stage").drag_to(page.locator(".glyph-stage"), target_position={"x": 140, "y": 120})
    visitor.press("Done")
    expect(page.locator("dialog")).to_have_count(0)
    assert choices(owner)[char]["touch"]["x"] > 50
    expect(page.locator(".text .made svg")).to_be_visible()
    visitor.sees("Build again to put your changes")

    page.locator(".text .made").click()
    part = page.locator(".part").first
    for label, count in (("Do not use this part", 1), ("Use it again", 0)):
        visitor.press(label, part)
        expect(page.locator(".part.shunned")).to_have_count(count)
        assert sum(len(choice["shunned"]) for choice in choices(owner).values()) == count
    for _ in range(2):
        visitor.press("Undo")
        expect(page.locator("[aria-busy]")).to_have_count(0)
    visitor.sees("Made from your writing")
    assert not choices(owner)[char]["pending"]


def test_a_text_is_proofread_on_a_phone_in_chinese(owner, visit):
    text = made(owner)[20:23]
    visitor = visit(device=PHONE, locale="zh-CN").open_hand(owner, "try")
    page = visitor.page
    page.locator("textarea").fill(f"{text}，{text}")
    visitor.press("校对")
    expect(page.locator(".proof-tile")).to_have_count(3)
    page.locator(f".proof-tile[value={text[0]}]").tap()
    assert not breaks_of_accessibility(page)
    visitor.press("其余 2 个通过")
    visitor.sees("已标出 1 个")
    assert [choices(owner)[char]["verdict"] for char in text] == ["flagged", "passed", "passed"]
    visitor.press("退回上一屏")
    expect(page.locator(".proof-tile")).to_have_count(3)
    assert not any(choices(owner)[char]["verdict"] for char in text)

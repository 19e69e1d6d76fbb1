"""Everyone can use every step: labels, contrast, both widths and both languages."""

import re
from pathlib import Path
from typing import get_args

import pytest
from playwright.sync_api import expect

from foundry.core.progress import STAGES
from foundry.core.sample import Doubt
from foundry.intake.problems import MESSAGES
from foundry.reference import bundled
from tests.api.kit import named
from tests.web.kit import DESKTOP, KEY, PHONE, breaks_of_accessibility

SCRIPTS = Path(__file__).parents[2] / "app" / "web" / "js"
STEPS = (
    "start",
    "write/any",
    "write/sheets",
    "write/screen",
    "upload",
    "review",
    "build",
    "try",
    "letter",
    "take",
)


@pytest.mark.parametrize(
    ("device", "locale"), [(PHONE, "en-US"), (DESKTOP, "zh-TW")], ids=["phone", "desktop"]
)
def test_no_step_breaks_an_accessibility_rule_or_scrolls_sideways(visit, user, device, locale):
    user.fill().upload(named("永", doubt="blurred"))
    user.wait(user.start())
    visitor = visit(device=device, locale=locale).open_hand(user)
    page = visitor.page
    expect(page.locator("html")).to_have_attribute("lang", re.compile(locale[:2]))
    for step in STEPS:
        visitor.go(step)
        expect(page.locator("h1")).to_have_count(1)
        assert breaks_of_accessibility(page) == "", step
        assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"], step


def test_every_text_is_in_both_languages_and_the_choice_is_kept(visit):
    visitor = visit()
    visitor.page.goto("/")
    words = visitor.page.evaluate("import('./js/core/language.js').then((module) => module.WORDS)")
    for key, (english, chinese) in words.items():
        assert set(re.findall(r"\{(\w+)", english)) == set(re.findall(r"\{(\w+)", chinese)), key
    source = "".join(path.read_text("utf-8") for path in SCRIPTS.rglob("*.js"))
    assert set(re.findall(r'\bt\("([^"]+)"', source)) <= set(words)
    assert {f"problem.{code}" for code in MESSAGES if code != "missing_file"} <= set(words)
    assert {f"doubt.{doubt}" for doubt in get_args(Doubt)} <= set(words)
    assert {f"stage.{stage}" for stage in STAGES} <= set(words)
    visitor.press("中文")
    visitor.reopen()
    visitor.sees("给字体起个名字")
    visitor.press("繁體")
    visitor.reopen()
    visitor.sees("給字型起個名字")


def test_a_traditional_reader_gets_traditional_words_and_sheets(visit):
    visitor = visit(locale="zh-HK")
    visitor.page.goto("/")
    visitor.press("開始寫字")
    visitor.sees("儲存私人連結")
    visitor.go("write/screen")
    asked = ""
    for _ in range(12):
        asked += visitor.asked()
        visitor.press("跳過")
    assert asked == bundled().sheet_characters("traditional")[:12] != bundled().sheet_characters()[:12]
    visitor.go("write/sheets")
    link = visitor.page.locator("a[download]")
    expect(link).to_have_attribute("href", re.compile("script=traditional"))
    visitor.page.get_by_label("簡體字").check()
    expect(link).to_have_attribute("href", re.compile("script=simplified"))


def test_a_server_with_a_key_asks_for_it_by_keyboard(visit, home_server):
    visitor = visit(home_server, failures=True, reduced_motion="no-preference")
    visitor.page.goto("/#key=stale")
    visitor.page.get_by_label("Name your font").press("Enter")
    expect(visitor.page.get_by_label("This server’s key")).to_be_focused()
    visitor.page.keyboard.type(f"{KEY}\n")
    expect(visitor.page.get_by_role("heading", name="No printer needed")).to_be_focused()

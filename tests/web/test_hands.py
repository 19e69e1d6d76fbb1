"""A tab belongs to one hand, and nothing that is written for a hand goes astray."""

import pytest
from playwright.sync_api import expect

from tests.api.kit import User, until
from tests.web.kit import PHONE, SHEET_HANZI


@pytest.fixture
def other(server):
    return User(server.client, "Other")


def is_in(visitor, name):
    expect(visitor.page.locator(".hand-bar strong")).to_have_text(f"Now open: {name}")


def test_a_reload_or_back_stays_with_the_tabs_own_hand(visit, user, other):
    visitor = visit().open_hand(user, "write/screen")
    first_tab = visitor.page
    with visitor.another_tab():
        visitor.open_hand(other)
    first_tab.reload()
    is_in(visitor, "Test")

    visitor.press("Change")
    visitor.press("Other")
    is_in(visitor, "Other")
    first_tab.evaluate("history.go(-2)")
    is_in(visitor, "Test")
    char = visitor.write()
    visitor.press("Next")
    until(lambda: user.samples(char), "the sample")
    assert other.samples() == []


def test_a_new_tab_asks_which_hand_and_deleting_one_opens_no_other(visit, server, user):
    namesake = User(server.client).fill()
    visitor = visit().open_hand(user).open_hand(namesake)
    visitor.reopen("/#/take")
    visitor.sees("Which handwriting?")
    expect(visitor.page.locator(".hands li")).to_contain_text(
        ["Test (2)50 characters", "Test (1)0 characters"]
    )
    visitor.press("Test (2)")
    visitor.press("Delete this handwriting")
    visitor.press("Delete for good")
    visitor.sees("“Test (2)” has been deleted. 1 other hand in this browser is still there.")
    assert namesake.ask("GET").status_code == 404
    visitor.page.go_back()
    visitor.sees("Which handwriting?")
    visitor.page.reload()
    visitor.sees("Which handwriting?")


def test_what_was_written_offline_is_sent_while_another_hand_is_open(visit, user, other):
    visitor = visit(device=PHONE, failures=True).open_hand(other).open_hand(user, "write/screen")
    visitor.context.route("**/v1/**", lambda route: route.abort())
    char = visitor.write()
    visitor.press("Next")
    visitor.sees("1 character is kept on this device.")
    # Nothing lies over the keys, even at the very foot of the screen.
    keys = visitor.page.locator(".writer-keys")
    assert keys.evaluate("""keys => {
        keys.scrollIntoView({block: "end"});
        const {right, bottom} = keys.getBoundingClientRect();
        return keys.contains(document.elementFromPoint(right - 20, bottom - 10));
    }""")
    visitor.page.close()
    visitor.context.unroute("**/v1/**")
    visitor.new_tab()
    visitor.open_hand(other)
    until(lambda: user.samples(char), "the sample")
    assert other.samples() == []


def test_coming_back_leads_to_the_pad_at_the_next_character(visit, user):
    visitor = visit().open_hand(user, "write/screen")
    visitor.press("Skip")
    visitor.write()
    visitor.press("Next")
    visitor.sees("1 saved so far.")
    visitor.reopen()
    visitor.press("Test")
    assert visitor.asked() == SHEET_HANZI[2]
    assert visit(device=PHONE).open_hand(user).asked() == SHEET_HANZI[2]


def test_the_page_asks_to_save_the_link_until_it_is_saved(visit):
    visitor = visit()
    visitor.page.goto("/")
    visitor.page.get_by_label("Name your font").fill("小楷")
    visitor.press("Start writing")
    visitor.press("Save your link")
    name, text = visitor.download("Save as a file")
    visitor.page.reload()
    visitor.sees("No printer needed")
    expect(visitor.control("Save your link")).to_have_count(0)
    assert name == "小楷 - Your private link.txt"

    visitor.page.evaluate("localStorage.clear()")
    visitor.reopen(text.decode("utf-8-sig").split()[1])
    visitor.sees("Now open: 小楷")

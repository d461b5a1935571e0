"""Browsers that get in the way: a script that fails, blocked cookies, and too few connections."""

from playwright.sync_api import expect

from tests.web.browser.room import TABLET, TV

NO_STORAGE = """Object.defineProperty(window, "sessionStorage", {get() { throw new Error(); }});"""


def test_a_screen_keeps_up_without_its_script_and_another_page_says_so(night, room):
    tv, referee = room.device("screen", TV), room.device("referee", TABLET)
    referee.page.add_init_script(NO_STORAGE)
    referee.reload()
    referee.tap("Note")
    referee.page.keyboard.type("Typed")
    referee.tap("OK")
    for device in (tv, referee):
        device.page.route("**/pages.js", lambda route: route.abort())
        device.page.reload()
    night("strike start Ann Bo")
    tv.sees("Strike: shift 1")
    referee.sees("script has failed")


def test_taps_get_through_with_seven_pages_open_in_one_browser(night, room):
    night("situation start")
    referee = room.device("referee", TABLET)
    screens = [referee.page.context.new_page() for _ in range(6)]
    screen = referee.page.url.split("/r/")[0] + "/s/" + room.links["screen"].split("/s/")[1]
    for page in screens:
        page.goto(screen)
    referee.tap("14")
    referee.pick_die(9)
    referee.tap("Confirm")
    for page in screens:
        expect(page.locator(".ruling")).to_contain_text("14")

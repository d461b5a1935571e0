"""On a phone, what matters is in view after a tap, with nothing over it."""

from playwright.sync_api import expect

from tests.web.browser.room import SMALL_PHONE


def small(room, link):
    return room.device(link, SMALL_PHONE, has_touch=True)


def in_view(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=1)


def test_a_tap_on_a_name_shows_its_history(night, room):
    night("strike start Ann Bo", "strike deploy Bo watchman", "strike deploy Ann conscript")
    referee = small(room, "referee")
    referee.tap("Bo")
    desk = referee.page.locator("#desk")
    expect(desk).to_contain_text("Watchman")
    expect(desk).not_to_contain_text("Conscript")
    in_view(desk.locator("h2"))


def test_the_count_of_proposals_covers_neither_the_timer_nor_a_proposal(night, room):
    night("situation start --exercise invoice")
    referee, phone = small(room, "referee"), room.phone("Attackers")
    referee.tap("5 min")
    phone.tap("Buy an item", "Staff list")
    count = referee.page.get_by_text("1 waiting")
    box = count.bounding_box()
    assert box["x"] + box["width"] <= referee.page.locator("#clock .timer").bounding_box()["x"]
    count.tap()
    assert box["y"] + box["height"] <= referee.page.locator("#inbox").bounding_box()["y"]


def test_a_timed_question_is_in_view_with_its_timer_under_the_last_judgement(night, room, quiz):
    referee, bo = small(room, "referee"), small(room, "join")
    bo.tap("Bo")
    referee.tap("5 min", "Attack", "Backend", "Security", "Right")
    in_view(referee.page.locator("#desk .timer"), referee.page.locator(".asked"))
    bo.sees("Your move")
    in_view(bo.page.locator(".timer"), bo.page.locator(".options"))


def test_the_map_is_in_view_after_the_computers_turn_and_a_long_reset_is_folded(night, room):
    night("hex start skirmish --computer blue --seed 1")
    referee = small(room, "referee")
    referee.tap("End turn", "Yes")
    in_view(referee.page.locator("#map"), referee.page.locator(".echo"))
    referee.tap("Undo")
    in_view(referee.page.locator(".resets"))

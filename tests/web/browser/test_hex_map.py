"""The hex map, played by touch, by mouse and by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.room import SMALL_PHONE, TABLET


@pytest.fixture
def tablet(night, room):
    night("hex start skirmish")
    return room.device("referee", TABLET, has_touch=True)


def tile(tablet, name, marked=""):
    return tablet.page.locator(f"#map [data-tile={name}]{marked}")


def view(tablet):
    return [float(n) for n in tablet.page.locator("#map").get_attribute("viewBox").split()]


def test_one_tap_moves_and_an_attack_takes_two(night, tablet):
    tile(tablet, "A4").tap()
    tablet.sending(tile(tablet, "B4", ".lit").tap)
    assert night.events()[-1]["inputs"] == {"from_tile": "A4", "to_tile": "B4"}
    tile(tablet, "D3").tap()
    tile(tablet, "E3", ".target").tap()
    expect(tablet.page.locator(".preview[data-target=E3]")).to_be_visible()
    assert len(night.events()) == 2
    tablet.sending(tile(tablet, "E3", ".aimed").tap)
    assert [event["kind"] for event in night.events()[2:]] == ["hex.attack"]


def test_on_a_slow_link_a_tap_never_moves_the_unit_that_was_put_down(night, tablet):
    tile(tablet, "A4").tap()
    expect(tile(tablet, "B4", ".lit")).to_be_visible()
    tablet.wire.delay = 0.7
    tile(tablet, "D3").tap()
    tile(tablet, "B4").tap()
    expect(tablet.page.locator("[data-card=B4]")).to_be_visible()
    assert len(night.events()) == 1


def test_the_arrow_keys_move_over_the_map_and_enter_taps(night, tablet):
    tile(tablet, "A4").tap()
    expect(tile(tablet, "B4", ".lit")).to_be_visible()
    tablet.page.locator("#map").press("ArrowRight")
    tablet.sending(lambda: tablet.page.keyboard.press("Enter"))
    assert night.events()[-1]["inputs"] == {"from_tile": "A4", "to_tile": "B4"}


def test_pinching_zooms_and_dragging_pans_and_neither_gives_an_order(night, tablet):
    box = tablet.page.locator("#map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    glass = tablet.page.context.new_cdp_session(tablet.page)

    def fingers(*moments):
        for kind, places in zip(("Start", "Move", "End"), (*moments, ()), strict=True):
            points = [{"x": x + across, "y": y, "id": n} for n, across in enumerate(places)]
            glass.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    whole = view(tablet)
    fingers((-50, 50), (-100, 100))
    near = view(tablet)
    assert near[2] == pytest.approx(whole[2] / 2)
    fingers((0,), (-60,))
    assert view(tablet)[0] > near[0]
    expect(tablet.page.locator("[data-card]")).to_have_count(0)
    assert len(night.events()) == 1


def test_on_a_phone_no_order_is_given_unseen_and_no_tap_is_lost(night, room):
    night("hex start skirmish")
    phone = room.device("referee", SMALL_PHONE, has_touch=True)
    card, page = phone.page.locator("[data-card]"), phone.page
    for button in page.locator("nav button").all():
        expect(button).to_be_in_viewport(ratio=1)
    assert page.evaluate("getComputedStyle(map).touchAction") == "pan-y"

    tile(phone, "A4").tap()
    phone.sending(tile(phone, "B4", ".lit").tap)
    tile(phone, "A4").tap()  # the unit has been put down, so it does not move back
    expect(card).to_have_attribute("data-card", "A4")

    phone.tap("Log")
    tile(phone, "D3").tap()
    tile(phone, "E3", ".target").dblclick()
    for part in (page.locator("#map"), card, page.locator(".preview[data-target=E3]")):
        expect(part).to_be_in_viewport(ratio=1)
    phone.tap("Note")
    tile(phone, "D3").tap()
    phone.sees("Answer the open question first")
    phone.tap("Cancel")

    page.get_by_text("Other commands").click()
    phone.tap("Move")
    phone.sending(tile(phone, "B2", ".lit").tap)
    expect(page.locator("#map")).to_be_in_viewport(ratio=1)
    phone.sending(page.locator("#map .lit").first.tap)
    assert [event["kind"] for event in night.events()] == ["hex.start", "hex.move", "hex.move"]


def test_two_phones_play_their_own_sides_with_the_map_in_view(night, room):
    night("hex start skirmish --phones as-they-come", "hex end-turn", "hex move F4 E4")
    red, blue = (room.device("join", size, has_touch=True) for size in (SMALL_PHONE, (390, 664)))
    red.tap("Red")
    blue.tap("Blue")

    def in_view(phone, *parts):
        for part in ("#map", *parts):
            expect(phone.page.locator(part)).to_be_in_viewport(ratio=1)

    tile(red, "D3").tap()
    expect(red.page.locator("[data-card=D3]")).to_contain_text("It is Blue's turn")
    tile(blue, "E4").tap()
    in_view(blue, "[data-card=E4]")
    blue.tap("Evade", "End the turn", "Yes")

    tile(red, "E4", ".target").tap()  # the Tank that red was looking at now has its orders
    in_view(red, "[data-card=D3]", ".preview[data-target=E4]")
    red.sending(tile(red, "E4", ".aimed").tap)
    red.sees("Over to Blue")
    blue.sees("It evades")
    tile(blue, "A3").tap()
    expect(blue.page.locator("[data-card=A3]")).to_contain_text("The open question comes first")
    blue.sending(tile(blue, "E5", ".lit").tap)
    assert night.events()[-1]["inputs"] == {"from_tile": "D3", "to_tile": "E4", "evade_to": "E5"}

    red.sees("Your turn")
    tile(red, "B3").tap()
    red.tap("Overwatch")
    in_view(red)
    red.sending(tile(red, "B4", ".lit").tap)
    assert night.events()[-1]["inputs"] == {"tile": "B3", "direction": "S"}

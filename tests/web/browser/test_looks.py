"""Every page of every game fits its device, and axe finds nothing serious on it."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.web.browser.room import LARGE_TV, SMALL_PHONE, TABLET, TV

GAMES = {
    "situation": (
        "situation start --exercise invoice --defender-name Hens",
        "situation roll 14+3 9+2",
    ),
    "strike": (
        "strike start Ann Bo",
        "strike deploy Ann conscript --ready",
        "strike deploy Bo watchman",
        "strike resolve conscript reactor",
    ),
    "quiz": ("quiz start Ann Bo Cy --difficulty junior --starter --unit Ann=QA --unit Bo=Backend",),
    "hex": ("hex start frontier",),
}
SEATS = {"situation": "Hens", "quiz": "Ann", "hex": "Red"}
_OVERFLOW = """[
  document.documentElement.scrollWidth - innerWidth,
  Math.max(...[...document.querySelectorAll("main *")].map((e) => e.getBoundingClientRect().bottom))
    - innerHeight,
]"""
_BROKEN_WORDS = """[...document.querySelectorAll("button, label, .who")].flatMap((control) =>
  [...control.childNodes].flatMap((text) =>
    [...(text.data || "").matchAll(/[A-Za-z()]+/g)].filter((word) => {
      const range = document.createRange();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      return range.getClientRects().length > 1;
    }).map(String)))"""


def serious_faults(device):
    found = Axe().run(device.page).response["violations"]
    return [
        (fault["id"], [node["html"] for node in fault["nodes"]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("game", GAMES)
def test_each_page(night, room, game):
    night(*GAMES[game])
    referee = room.device("referee", TABLET)
    screens = [room.device("screen", size) for size in (TV, LARGE_TV)]
    phone = room.phone(SEATS.get(game, ""))
    if game == "quiz":
        referee.tap("Attack", "QA", "Backend")
        for device in (*screens, phone):
            device.sees("Breach")
    for screen in screens:
        assert max(screen.page.evaluate(_OVERFLOW)) <= 0
    assert phone.page.evaluate(_OVERFLOW)[0] <= 0
    for button in phone.page.get_by_role("button").all():
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44
    for device in (referee, screens[0], phone):
        for scheme in ("light", "dark"):
            device.page.emulate_media(color_scheme=scheme)
            assert serious_faults(device) == []
    referee.page.set_viewport_size(dict(zip(("width", "height"), SMALL_PHONE, strict=True)))
    for device in (referee, phone, *screens):
        assert device.page.evaluate(_BROKEN_WORDS) == []

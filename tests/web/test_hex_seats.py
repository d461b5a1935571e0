"""A phone that sits as red or blue: what it may order, and who takes its orders."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from referee.games.hex import opponent
from tests.screen import TAB, guided_table
from tests.web.visiting import Buttons

AT_ONCE = "hex start skirmish --phones as-they-come"
ONE_BY_ONE = "hex start skirmish --phones one-by-one"
RECON_WAITS = ("hex end-turn", "hex move F4 E4", "hex react E4", "hex end-turn")


def kinds(night):
    return [event["kind"].removeprefix("hex.") for event in night.events()[1:]]


def order(phone, tile, words, *answers):
    phone.tap(words, path=f"/tiles/{tile}")
    phone.tap(*answers)


def card(phone, tile):
    return phone.get(f"/tiles/{tile}").text.replace("&#39;", "'")


def test_every_kind_of_order_is_recorded_as_it_comes(night, served):
    night(AT_ONCE, "hex adjust red --money 500")
    red, blue = served.phone("Red"), served.phone("Blue")
    order(red, "B2", "Move to C2")
    order(red, "D3", "Fire", "E3")
    order(red, "B3", "Overwatch", "SE")
    order(red, "A3", "Buy Tank")
    order(red, "B3", "Build factory")
    red.tap("End the turn", "No")
    red.tap("End the turn", "Yes")
    assert "not sent" not in red.text
    order(blue, "F3", "Repair")
    order(blue, "E3", "Attack Red Tank D3")
    blue.tap("End the turn", "Yes")
    order(red, "B3", "Demolish")
    assert " ".join(kinds(night)[1:]) == (
        "move special react buy build end-turn repair attack end-turn demolish"
    )
    assert night.events()[4]["inputs"] == {"tile": "B3", "direction": "SE"}
    night("verify")


def test_a_seat_looks_at_anything_but_orders_only_its_own_side_in_its_turn(night, served):
    night(AT_ONCE)
    red, blue = served.phone("Red"), served.phone("Blue")
    for phone, tile, why in [(blue, "E3", "It is Red's turn"), (red, "E3", "not yours")]:
        assert "Blue tank at E3" in card(phone, tile) and why in card(phone, tile)
        assert Buttons(card(phone, tile)).found == []
    move = red.form("Move to B4", "/tiles/A4")
    for fields in (move, red.form("End the turn")):
        assert "It is Red's turn" in blue.refused(fields, 422)
    assert "no seat" in served.phone().refused(move, 422)
    assert red.get("/tiles/Z9").status_code == 422
    red.refused(served.referee.form("Undo"), 422)
    assert kinds(night) == []

    stale = red.form("Move to C2", "/tiles/B2")
    assert red.post(move).status_code == 200
    for fields in (move, stale):
        assert "moved on" in red.refused(fields, 409)
    assert kinds(night) == ["move"]


def test_one_by_one_an_order_waits_and_no_other_can_follow_it(night, served):
    night(ONE_BY_ONE)
    red = served.phone("Red")
    second = red.form("Move to C2", "/tiles/B2")
    order(red, "B3", "Overwatch", "SE")
    assert "still with the referee" in red.refused(second, 422) and kinds(night) == []
    take = served.referee.form("Take it")
    served.referee.tap("Take it")
    served.referee.refused(take, 409)
    assert night.events()[-1]["inputs"] == {"tile": "B3", "direction": "SE"}
    assert "not taken" not in red.text

    order(red, "A4", "Move to B4")
    served.referee.tap("Decline")
    assert "declined" in red.text
    order(red, "A4", "Move to B4")
    night("hex move B2 C2")
    assert "recorded first" in red.text and "Take it" not in served.referee.text
    assert kinds(night) == ["react", "move"]


def test_taking_back_waits_for_the_referee_and_lapses(night, served):
    night(AT_ONCE)
    red, blue = served.phone("Red"), served.phone("Blue")
    assert "take back" not in red.text
    order(red, "A4", "Move to B4")
    ask = red.form("Ask to take back")
    blue.refused(ask, 409)
    red.tap("Ask to take back")
    red.refused(ask, 409)
    assert f"Take back event 2: {night.events()[1]['summary']}" in served.referee.text
    late = served.referee.form("Take it")
    order(red, "B2", "Move to C2")
    served.referee.refused(late, 409)
    assert "recorded first" in red.text

    red.tap("Ask to take back")
    served.referee.tap("Take it")
    assert kinds(night) == ["move", "move", "undo"] and night.events()[-1]["inputs"]["event"] == 3
    assert "not taken" not in red.text


@pytest.mark.parametrize("start", [AT_ONCE, ONE_BY_ONE])
@pytest.mark.parametrize("by_phone", [True, False])
def test_the_other_side_chooses_where_its_recon_evades_to(night, served, start, by_phone):
    night(start, *RECON_WAITS)
    red, blue, referee = served.phone("Red"), served.phone("Blue"), served.referee
    order(red, "D3", "Attack Blue Recon E4")
    if start == ONE_BY_ONE:
        assert "It evades" not in blue.text
        referee.tap("Take it")
    served.restart()
    assert "Blue Recon E4 is attacked" in blue.text and "It evades" not in red.text
    assert "Blue has a question to answer first" in card(red, "A4")
    assert "not yours" in red.refused(blue.form("E5"), 422)
    (blue if by_phone else referee).tap("E5")
    if by_phone and start == ONE_BY_ONE:
        referee.tap("Take it")
    assert kinds(night)[4:] == ["attack"] and night.events()[-1]["inputs"]["evade_to"] == "E5"
    assert "Take it" not in referee.text and "not taken" not in red.text


def test_the_computer_has_no_seat_and_replies_while_other_pages_go_on(night, served, monkeypatch):
    night(f"{AT_ONCE} --computer blue --level easy --seed 1")
    red, watcher = served.phone("Red"), served.phone()
    assert not [words for words, _ in Buttons(watcher.text).found if words.startswith("Blue")]
    thinking, may_finish, play_turn = Event(), Event(), opponent.play_turn

    def slowly(*arguments):
        thinking.set()
        assert may_finish.wait(20)
        return play_turn(*arguments)

    monkeypatch.setattr(opponent, "play_turn", slowly)
    red.tap("End the turn")
    with ThreadPoolExecutor() as pool:
        ending = pool.submit(red.tap, "Yes")
        assert thinking.wait(20)
        for page in (served.tv, served.referee, watcher):
            assert "red to play" in page.text
        assert "Red tank" in card(red, "D3")
        may_finish.set()
        ending.result()
    assert "The computer's turn" in red.text and 'class="orders"' in red.text
    listed = re.search(r"<table.*?</table>", served.tv.text, re.DOTALL)[0]
    assert "fires on D3 (Red Tank 10 → 4)" in listed and listed in served.referee.text
    assert "Computer plays this turn" in served.referee.text
    red.tap("Ask to take back")
    assert "With it go the computer's orders" in served.referee.text

    night("hex adjust --computer red")
    assert "data-seat" not in red.text
    red.tap("Blue")
    assert 'data-seat="Blue"' in red.text


def test_the_guided_table_follows_the_phones_and_takes_their_orders(night, served):
    night(AT_ONCE, *RECON_WAITS)
    red, blue = served.phone("Red"), served.phone("Blue")
    with guided_table() as screen:
        screen.see("red to play")
        order(red, "A4", "Move to B4")
        screen.see("moves to B4")
        night("hex adjust --phones one-by-one")
        order(red, "D3", "Attack Blue Recon E4")
        screen.answer("Red proposes", TAB).see("It evades")
        blue.tap("E5")
        screen.answer("blue proposes", TAB).see("evades to E5")
    assert kinds(night)[4:] == ["move", "adjust", "attack"]


def test_the_order_that_ends_the_game_can_be_taken_back_too(night, served):
    night("rules set hex.last_turn=1", AT_ONCE)
    red, blue = served.phone("Red"), served.phone("Blue")
    red.tap("End the turn", "Yes")
    blue.tap("End the turn", "Yes")
    assert "The game is over" in card(blue, "E3") and "End the turn" not in red.text + blue.text
    blue.tap("Ask to take back")
    served.referee.tap("Take it")
    assert "Your turn" in blue.text

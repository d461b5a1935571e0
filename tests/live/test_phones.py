"""A phone keeps its own seat, follows its own name, and is let go when it has left."""

import time

import pytest

from referee.live import phones
from tests.web.test_phones import seal

START = "situation start --again --attacker-name {} --defender-name {}"


def seat(phone):
    _, found, rest = phone.text.partition('data-seat="')
    return rest.partition('"')[0] if found else None


def joined(served, name):
    phone = served.phone()
    phone.tap("Join", name=name)
    return phone


@pytest.mark.parametrize("between", ["situation end", "next", "note Pizza"])
def test_a_phone_follows_its_name_when_the_sides_are_swapped(night, served, between):
    night(START.format("Foxes", "Hens"))
    foxes, hens = served.phone("Foxes"), served.phone("Hens")
    night(between, START.format("Hens", "Foxes"), "situation seal attackers SECRET")
    assert (seat(foxes), seat(hens)) == ("Foxes (Defenders)", "Hens (Attackers)")
    assert "SECRET" not in foxes.received


@pytest.mark.parametrize("between", ["situation end", "next"])
def test_it_follows_a_rename_that_the_server_never_saw(night, served, between):
    night(START.format("Foxes", "Hens"))
    phone = served.phone("Hens")
    served.server.stop()
    night("situation adjust hens --name Geese", between, START.format("Geese", "Hens"))
    served.restart()
    assert seat(phone) == "Geese (Attackers)"


def test_with_no_seat_of_its_name_a_phone_chooses_again(night, served):
    night(START.format("Foxes", "Hens"))
    phone = served.phone("Foxes")
    night(START.format("Owls", "Hens"))
    assert seat(phone) is None and "Tap your seat" in phone.text


def test_a_renamed_team_keeps_its_phone_and_its_plan(night, served):
    hens = joined(served, "Hens")
    night(START.format("Foxes", "Hens"), "situation seal hens SECRET")
    night("situation adjust hens --name Geese")
    other = served.phone("Geese")
    assert (seat(hens), seat(other)) == ("Geese (Defenders)", None)
    assert "SECRET" in hens.text and "SECRET" not in other.received


def test_undoing_a_new_game_does_not_seat_a_phone_as_somebody_else(night, served):
    night("quiz start Ann Bo --difficulty junior", "quiz start Ann Cy --again --difficulty junior")
    ann, cy = served.phone("Ann"), served.phone("Cy")
    night("undo")
    assert (seat(ann), seat(cy)) == ("Ann", None)
    night("redo")
    assert (seat(ann), seat(cy)) == ("Ann", "Cy")


def test_a_player_who_is_struck_out_takes_no_phone_from_another(night, served):
    night("quiz start Ann --difficulty junior", "quiz player Bo", "quiz player Cy")
    bo, cy = served.phone("Bo"), served.phone("Cy")
    night("amend 2 --void")
    assert (seat(bo), seat(cy)) == (None, "Cy")


def test_correcting_who_is_who_seats_nobody_in_the_others_place(night, served):
    night(START.format("Foxes", "Hens"))
    foxes = served.phone("Foxes")
    night(f"amend 1 {START.format('Hens', 'Foxes')}")
    assert seat(foxes) is None


def test_after_next_only_the_phones_that_are_still_here_count(night, served, monkeypatch):
    monkeypatch.setattr(phones, "MOST_PHONES", 3)
    ann, bo, cy = (joined(served, name) for name in ("Ann", "Bodil", "Cyril"))
    with bo.states() as states:
        next(states)
        night("next")
        assert "Bodil" in served.tv.text
    assert "Ann" not in served.tv.text and "Cyril" not in served.tv.text
    assert "You are in, Cyril" in cy.text and "Cyril" in served.tv.text
    joined(served, "Ann")
    assert "You are in" not in ann.text


def test_a_phone_that_has_not_been_seen_for_a_week_is_let_go(night, served, monkeypatch):
    old = joined(served, "Annika")
    later = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Annika" not in served.tv.text
    new = joined(served, "Annika")
    assert "Somebody else has joined as Annika" in old.text
    night("quiz start Annika Bo --difficulty junior")
    assert (seat(new), seat(old)) == ("Annika", None)


def test_the_referee_tells_two_phones_apart_and_a_refused_one_is_told(night, served, quiz):
    served.phone("Bo")
    second, third = served.phone("Bo"), served.phone("Bo")
    third.tap("Join", name="Di")
    assert "You are phone 2" in second.text
    page = served.referee.text
    assert "Phone 2 asks to sit as <b>Bo" in page and "Di (phone 3) asks to sit as <b>Bo" in page
    served.referee.tap("Refuse")
    assert "did not let you sit as Bo" in second.text and "did not" not in third.text
    second.tap("Got it")
    assert "did not" not in second.text


def test_a_phone_that_waits_gets_the_seat_when_it_is_freed(night, served, quiz):
    first, second = served.phone("Bo"), served.phone("Bo")
    served.referee.tap("Phones", "Free the seat")
    assert (seat(first), seat(second)) == (None, "Bo")
    assert "freed your seat" in first.text


def test_a_phone_may_leave_and_come_back_but_needs_a_yes_to_change_sides(night, served):
    night(START.format("Foxes", "Hens"), "situation seal hens SECRET")
    phone = served.phone("Foxes")
    phone.tap("Leave this seat")
    assert seat(phone) is None and seat(served.phone("Foxes")) is None
    served.referee.tap("Refuse")
    phone.tap("Foxes", "Leave this seat", "Hens")
    assert seat(phone) is None and "SECRET" not in phone.received
    served.referee.tap("Let them in")
    assert seat(phone) == "Hens (Defenders)"


def test_a_latecomer_gives_a_name_and_is_seated_when_they_are_added(night, served, quiz):
    late = joined(served, "Cy")
    night("quiz player Cy")
    assert seat(late) == "Cy"


def test_a_plan_does_not_pass_to_the_next_game(night, served):
    night(START.format("Foxes", "Hens"))
    foxes = served.phone("Foxes")
    seal(foxes, "Old plan")
    take = served.referee.form("Take it")
    night("situation end", START.format("Hens", "Foxes"))
    served.referee.refused(take, 409)
    assert "Old plan" not in served.referee.text and "not taken: Seal a plan" in foxes.text


def test_a_second_plan_replaces_the_one_that_waits(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    seal(phone, "First thought")
    seal(phone, "Second thought")
    assert "First thought" not in served.referee.text
    served.referee.tap("Take it")
    assert night.events()[-1]["inputs"]["plan"] == "Second thought"


def test_a_draft_ends_with_its_round(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    begin = phone.form("Seal a plan")
    phone.post(begin)
    night("situation roll 15 2")
    assert "<textarea" not in phone.text and "Major breach" in phone.text
    assert "not sent" in phone.text
    phone.refused(begin, 409)


def test_a_debrief_may_be_taken_after_the_next_round_but_not_for_another_roll(night, served):
    night("situation start", "situation roll 15 2")
    phone = served.phone("Defenders")
    for words in ("Kept", "Dropped"):
        phone.tap("Write the debrief")
        phone.tap("Send", answer=words)
        night("situation roll 15 2")
    night("undo", "undo", "situation roll 16 2")
    assert "Dropped" not in served.referee.text
    served.referee.tap("Take it")
    assert night.events()[-1]["result"]["round"] == 1


def test_a_phone_is_offered_only_the_deck(night, served):
    night("situation start --exercise invoice", "situation buy attackers Magic --cost 0 --bonus 9")
    phone = served.phone("Attackers")
    phone.tap("Buy an item")
    assert "Magic: +9" not in phone.text and 'name="answer"' not in phone.text
    phone.tap("Staff list")
    served.referee.tap("Take it")
    assert night.events()[-1]["result"]["item"] == "Staff list"

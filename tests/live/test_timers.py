"""The timer stops at an answer, marks a late one, and stays with its question."""

import time

import pytest

from tests.web.test_phones import asked, choice


@pytest.fixture
def clock(monkeypatch):
    """Its one item is the time."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


@pytest.fixture
def ann(served, quiz, clock):
    phone = served.phone("Ann")
    served.referee.tap("30 s", "Attack", "Backend", "Security")
    return phone


def answer(phone):
    assert phone.post(choice(phone, f"right-{asked(phone)}")).status_code == 200


def test_a_late_answer_is_marked(served, ann, clock):
    clock[0] += 31
    answer(ann)
    assert "Time is up" in served.tv.text and "Sent late" in ann.text
    assert ">Late<" in served.referee.text


def test_the_clock_stops_at_an_answer_and_goes_on_if_it_is_sent_back(served, ann, clock):
    clock[0] += 10
    answer(ann)
    clock[0] += 100
    page = served.referee.text
    assert "Stopped with 20 seconds left" in page and "Late" not in page
    served.referee.tap("Ask again")
    assert "answer again" in ann.text and 'data-seconds="30">20<' in ann.text


def test_choosing_no_shift_keeps_the_answer_and_a_shift_does_not(served, ann):
    answer(ann)
    served.referee.tap("Shift the tier", "No shift")
    assert '<span class="mark">Right</span>' in served.referee.text
    served.referee.tap("Shift the tier", "+1")
    assert "Take it" not in served.referee.text and "Your move" in ann.text


def test_a_rounds_timer_ends_with_the_round(night, served, clock):
    night("situation start")
    served.referee.tap("5 min")
    night("situation buy defenders MFA --cost 5 --bonus 1")
    assert 'data-seconds="300"' in served.tv.text
    night("situation roll 10 9")
    assert 'role="timer"' not in served.tv.text


def test_going_back_restores_a_judged_answer_and_no_new_timer_clears_late(served, ann, clock):
    clock[0] += 31
    answer(ann)
    served.referee.tap("Take it", "Back", "1 min")
    assert ">Late<" in served.referee.text and "Take it" in served.referee.text
    assert "Sent late" in ann.text and 'name="choice"' not in ann.text

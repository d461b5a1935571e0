import pytest

from referee.engine.rulebook import NO_RULES
from referee.games.situation.game import GAME
from referee.session.store import Session
from tests.games.situation.walking import ruling, sent_to, walk


@pytest.fixture
def exercise(night):
    night("situation start --exercise invoice")
    return night


def moves(night, seat):
    found = GAME.seating.moves(Session(night.file).state, NO_RULES, seat)
    return {move.kind.removeprefix("situation."): move for move in found}


def play(night, seat, verb, *answers):
    """Carry out a seat's move, every prompt of which must be the seat's own."""
    walking = walk(night, verb, **moves(night, seat)[verb].given)
    step = walking.step()
    for answer in answers:
        assert step.seat == seat
        step = walking.answer(answer)
    return step.result


def test_each_brief_reaches_only_its_audience(exercise):
    first, second, *_ = Session(exercise.file).state["situation"]["exercise"]["rounds"]
    texts = [first[key] for key in ("brief", "attackers_brief", "defenders_brief", "notes")]
    texts = [text[-30:] for text in (*texts, second["brief"])]
    seen = {
        seat: [text in sent_to(exercise, seat) for text in texts]
        for seat in (None, "attackers", "defenders")
    }
    assert seen == {
        None: [True, False, False, False, False],
        "attackers": [True, True, False, False, False],
        "defenders": [True, False, True, False, False],
    }


def test_a_sealed_plan_is_secret_until_both_are_in_and_the_roll_uses_its_items(exercise):
    play(exercise, "defenders", "buy", "Call-back rule")
    sealed = play(exercise, "defenders", "seal", "Ring back", ["Call-back rule"])
    assert "with Call-back rule: Ring back" in sent_to(exercise, "defenders", sealed)
    for seat in (None, "attackers"):
        sent = sent_to(exercise, seat, sealed)
        assert ("Ring back" in sent, "with Call-back" in sent) == (False, False)
        assert "Call-back" not in str(walk(exercise, "roll").step().intro)
    play(exercise, "attackers", "seal", "Be charming")
    assert all(words in sent_to(exercise, None) for words in ("Ring back", "Be charming"))
    assert moves(exercise, "attackers") == {}
    assert exercise("situation roll 12 10")["margin"] == 12 + 1 - (10 + 3)
    assert exercise.status("situation")["items"] == {}
    assert exercise("verify")["disagreements"] == []


def test_the_referee_can_reveal_one_plan_for_one_round(exercise):
    assert "nothing to reveal" in exercise.fails("situation reveal")
    noted = ruling(exercise, "plan", attacker_plan="Be charming")
    assert "Be charming" not in sent_to(exercise, "defenders", noted)
    exercise("situation reveal")
    assert "Be charming" in sent_to(exercise, None)
    exercise("situation roll 5 5", "situation seal attackers 'Lie low'")
    assert "Lie low" not in sent_to(exercise, None)


def test_a_team_seals_only_its_own_items_and_a_discarded_one_is_not_used(exercise):
    exercise("situation buy defenders call-back")
    assert "held item" in exercise.fails("situation seal attackers Charm --use call-back")
    exercise("situation seal defenders Ring --use call-back", "situation adjust --discard call")
    exercise("situation buy defenders call-back")
    assert exercise("situation roll 12 10")["margin"] == 12 + 1 - 10


def test_the_losers_write_the_debrief_and_after_a_draw_both_do(exercise):
    def writers():
        return [seat for seat in ("attackers", "defenders") if "debrief" in moves(exercise, seat)]

    exercise("situation roll 15 5")
    assert writers() == ["defenders"]
    exercise("situation roll 9 10")  # the second round gives the Attackers +1
    assert writers() == ["attackers", "defenders"]
    play(exercise, "attackers", "debrief", "Half in")
    assert writers() == ["defenders"]
    play(exercise, "defenders", "debrief", "Half out")
    assert writers() == []


def test_a_seat_buys_only_from_a_deck_that_it_can_afford(night):
    night("situation start")
    assert list(moves(night, "attackers")) == ["seal"]
    night("situation start --again --exercise invoice --attackers 4")
    assert moves(night, "attackers")["buy"].locked

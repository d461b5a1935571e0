"""An attack as a front end meets it: prompts, offers, replies and what everybody may see."""

from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.core.display import Heading, Phases, QuestionCard, seen_by
from referee.core.fields import Prompt
from referee.core.table import Timeline
from referee.engine.requests import FrontEnd, Request, ruled_again
from referee.engine.walkthrough import Walkthrough
from referee.session.history import Place
from referee.session.store import Session
from tests.driving import stopped_at
from tests.games.quiz.test_table import MATCH

BANK = """
[[question]]
text = "First?"
answers = ["Alpha"]
choices = ["Alpha", "Beta"]
domain = "Backend"
tier = 1

[[question]]
text = "Second?"
answers = ["Gamma"]
choices = ["Gamma", "Delta"]
domain = "Backend"
tier = 1

[[question]]
text = "Capital?"
answers = ["Lima"]
domain = "Maps"
tier = 2
"""
RIGHT = {"First?": "Alpha", "Second?": "Gamma"}
WRONG = {"First?": "Beta", "Second?": "Delta"}


@pytest.fixture
def match(night):
    Path("bank.toml").write_text(BANK)
    night(*MATCH, "bank add bank.toml")
    return night


def begin(kind, names=(), **given):
    front_end = FrontEnd(CATALOG, names=names)
    walk = Walkthrough(front_end, Session(Path("session.toml")), Request(CATALOG[kind], given))
    walk.step()
    return walk


def attack():
    return begin("quiz.attack", attacker="Backend 1", defender="Tess")


def answer(walk, *answers):
    for each in answers:
        step = walk.answer(each)
    return step


def block(prompt, kind):
    return next(each for each in seen_by(prompt.intro, None) if isinstance(each, kind))


def question(prompt):
    return block(prompt, QuestionCard).text


def public(blocks):
    """All that is public but the choices, among which the answer must be."""
    return str([each for each in seen_by(blocks, None) if not isinstance(each, QuestionCard)])


def offered(prompt):
    return {offer.key: offer.name for offer in prompt.offers}


def keys(prompt):
    return {option.value: option.key for option in prompt.options}


def test_an_answer_is_public_only_after_its_judgement(match):
    walk = attack()
    breach = walk.current
    assert block(breach, Heading).text == "Backend 1 (Bo) attacks Tess (Cy)"
    assert block(breach, Phases)[:2] == (["Breach", "Detection", "Payload"], 0)
    assert RIGHT[question(breach)] not in public(breach.intro)
    detection = walk.answer("right")
    assert (detection.seat, block(detection, Phases).current) == ("Cy", 1)
    assert RIGHT[question(breach)] in public(detection.intro)
    assert RIGHT[question(detection)] not in public(detection.intro)
    assert RIGHT[question(breach)] not in public(walk.back().intro)
    assert RIGHT[question(detection)] in public(answer(walk, "right", "wrong").intro)
    assert "Lima" not in public(answer(walk, 2, "Maps").intro)
    history = Session(match.file).history
    done = walk.answer("wrong")
    at = Place(match.events()[-1], history.state, Timeline({}, ()))
    replayed = ruled_again(CATALOG, history, at)
    assert "The answer was: Lima" in public(done.result.blocks)
    assert replayed.result.blocks == done.result.blocks


@pytest.mark.parametrize("way_out", ["back", "another", "own"])
def test_a_question_that_was_not_judged_keeps_its_answer(match, way_out):
    walk = attack()
    secret = RIGHT[question(walk.current)]
    step = walk.answer(way_out)
    assert secret not in public(step.intro if isinstance(step, Prompt) else step.result.blocks)


def test_a_card_is_not_put_twice_after_going_back(match):
    walk = attack()
    walk.answer("right")
    walk.back()
    walk.take_offer(offered(walk.current)["s"])
    walk.answer(1)
    walk.answer("another")
    assert not any(isinstance(each, QuestionCard) for each in walk.answer("right").intro)


def test_a_seat_replies_and_its_words_are_kept(match):
    walk = attack()
    first, reply = question(walk.current), walk.current.reply
    *choices, back_out = reply.options
    assert {option.value for option in choices} == {RIGHT[first], WRONG[first]}
    assert (reply.typed, reply.judge(back_out.value)) == (False, "back")
    assert (reply.judge(RIGHT[first]), reply.judge(WRONG[first])) == ("right", "wrong")
    detection = walk.answer("right", said=RIGHT[first])
    assert (len(detection.reply.options), detection.reply.judge(back_out.value)) == (2, None)
    reply = answer(walk, "wrong", 2, "Maps").reply
    assert (reply.options, reply.typed, reply.judge("Lima")) == ([], True, None)
    assert '"Quito" was wrong' in walk.answer("wrong", said="Quito").entry["summary"]

    said = {"breach": RIGHT[first], "payload": "Quito"}
    assert match.events()[-1]["inputs"]["said"] == said
    match("amend 6 quiz attack backend tess --hex-tier 3 --answers y,n,n")
    assert match.events()[-1]["replacement"]["inputs"]["said"] == said
    match("amend 6 --before quiz adjust bo --bp-by 1")
    assert "Capital? | Lima | Bo | Quito" in match.text("report --format md")
    assert match("verify")["disagreements"] == []


def test_a_kill_takes_five_answers_and_no_prompt_to_dismiss(match):
    match("quiz adjust tess --hp 1")
    assert answer(attack(), "right", "wrong", 2, "Maps", "right").result.data["killed"]


@pytest.mark.parametrize(("key", "left"), [("f", 0.5), ("v", 1)])
def test_a_node_or_a_save_is_one_key_at_the_question(match, key, left):
    match("quiz adjust tess --hp 1")
    walk = attack()
    payload = answer(walk, "right", "wrong", 2, "Maps")
    assert set(offered(payload)) == {"s", "f", "v"}
    assert walk.take_offer(offered(payload)[key]).name == payload.name
    assert walk.answer("right").result.data["defender_hp"] == left
    assert match("verify")["disagreements"] == []


def test_a_save_is_offered_only_if_it_could_matter_and_a_correction_can_drop_it(match):
    assert set(offered(attack().current)) == {"s", "f"}
    match("quiz adjust backend --hp 0.5")
    walk = attack()
    walk.take_offer(offered(walk.current)["x"])
    assert walk.answer("wrong").result.data["attacker_hp"] == 0.5
    walk = begin("amend", event=7)
    breach = answer(walk, "replace", "Backend 1", "Tess")
    walk.take_offer(offered(breach)["x"])
    assert walk.answer("wrong").text == "Record this?"
    walk.answer(True)
    assert match.status("quiz")["players"]["Bo"]["units"] == {}


def test_a_shift_is_offered_for_the_open_question(match):
    walk = attack()
    walk.take_offer(offered(walk.answer("right"))["s"])
    done = answer(walk, 1, "right")
    assert [each["tier"] for each in done.result.data["questions"]] == [1, 2]
    assert done.entry["inputs"]["shift"] == {"detection": 1}


def test_no_prompt_of_a_quick_ruling_announces_its_ending(night):
    walk = begin("quiz.attack", difficulty="junior")
    texts = [walk.answer(each).text for each in ([], "right", "wrong", 1, "right", [], 0, 1, 1)]
    assert not any(word in text for text in texts for word in ("hits", "fatal", "eliminate"))
    assert walk.answer("small").result.data["killed"]


def test_a_unit_keeps_its_key(match):
    assert keys(begin("quiz.attack").current)["Tess"] == "3"
    match("quiz turn", "quiz adjust security --remove", "quiz unit ann qa")
    walk = begin("quiz.attack")
    assert walk.current.suggested == "Backend 1"
    assert keys(walk.answer("Backend 1")) == {"Tess": "3", "QA 1": "4"}


def test_a_unit_has_one_digit_in_every_menu(match):
    match("quiz player Di", "quiz unit di qa")
    digits = {"Security 1": "1", "Backend 1": "2", "Tess": "3", "QA 1": "4"}
    menus = [begin(f"quiz.{verb}").current for verb in ("attack", "base", "adjust")]
    for menu in map(keys, [*menus, begin("quiz.attack").answer("QA 1")]):
        units = {name: key for name, key in menu.items() if key in list("123456789")}
        assert len(units) >= 3
        assert units.items() <= digits.items()


def test_units_keep_their_digits_when_a_name_fits_several(match):
    match("quiz unit ann qa", "quiz unit bo qa")
    assert keys(begin("quiz.adjust", name="qa").current) == {"QA 1": "4", "QA 2": "5"}


def test_setup_suggests_names_and_a_bp_and_fields_the_units(night):
    walk = begin("quiz.start", names=["Lee, Ann", "Bo"])
    players = answer(walk, "junior", "small")
    assert players.suggested == ["Lee, Ann", "Bo"]
    assert walk.answer(players.suggested).default == 1
    done = answer(walk, 1, True, ["QA"], "back, qa")
    assert done.result.data["units"] == ["QA 1", "Backend 1", "QA 2"]
    assert [move.kind for move in done.result.follow_ups] == ["quiz.adjust", "bank.add"]
    assert answer(begin("quiz.attack"), "QA 1", "QA 2").seat == "Lee, Ann"
    assert night("quiz unit bo qa")["unit"] == "QA 3"
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize(
    ("typed", "players"),
    [
        ("Lee, Ann, Bo, Sam and Priya", ["Lee, Ann", "Bo", "Sam and Priya"]),
        ("Sam and Priya, Lee, Ann, Cy and Di", ["Sam and Priya", "Lee, Ann", "Cy", "Di"]),
        ("Bo and Sam and Priya", ["Bo", "Sam and Priya"]),
        ("Lee, Ann", ["Lee, Ann"]),
        ("Lee, Anna", ["Lee", "Anna"]),
    ],
)
def test_a_name_that_joined_stays_one_player_whoever_joins_later(night, typed, players):
    names = ["Lee, Ann", "Bo", "Sam and Priya"]
    walk = begin("quiz.start", names=names)
    answer(walk, "junior", "small", typed)
    names[:] = ["Cy and Di"]
    answer(walk, 1, False, *[[] for _ in players])
    assert night.events()[-1]["inputs"]["players"] == players


def test_a_question_whose_answer_was_shown_is_spent_and_not_drawn_again(night):
    night(*MATCH, "bank add starter")
    state = Session(night.file).state

    def ask(given, drawn, spent=()):
        return stopped_at("quiz.attack", state, given, drawn, spent=lambda: spent)

    sides, drawn = {"attacker": "Backend 1", "defender": "Tess"}, {}
    first = ask(sides, drawn)
    text = drawn[first.prompt.name]["text"]
    assert not first.spent
    assert list(ask({**sides, first.prompt.name: "right"}, drawn).spent) == [text]
    assert text in repr(ask(sides, drawn, [text]).prompt.intro)
    for _ in range(20):
        assert text not in repr(ask(sides, {}, [text]).prompt.intro)

"""Abilities of a class, a defender's remembered hex, a group's own costs, and explanations."""

from fractions import Fraction
from pathlib import Path

import pytest

from referee import api
from referee.core.display import Judgement, seen_by
from referee.engine.walkthrough import Done
from tests.driving import pick, standings
from tests.games.quiz.test_seats import answer, begin, block

START = "quiz start Ann Bo --difficulty junior --size small --unit Ann=Security --unit Bo=Backend"
BANK = """question,A,B,C,answer,explanation,domain,tier
Which are even?,Two,Three,Four,"A, C",Both divide by two.,Security,1
Capital?,,,,Lima,,Maps,2
"""


@pytest.fixture
def match(night):
    night("rules set quiz.start_bp=9", START)
    return night


def abilities(night, player, unit):
    return night.status("quiz")["players"][player]["units"][unit]["abilities"]


def attack(**given):
    return begin("quiz.attack", attacker="Security 1", defender="Backend 1", **given)


def add_bank(night):
    Path("bank.csv").write_text(BANK)
    night("bank add bank.csv")


def test_a_class_gives_its_abilities_to_new_units_and_to_the_next_night(match):
    assert "Security 1" in match.text("quiz class security --firewall")
    match("quiz class Security --domain Crypto")
    assert ("QR14", "ruling") in standings(match("quiz unit Bo Security --test-suite"))
    assert abilities(match, "Bo", "Security 2") == ["firewall", "test_suite", "zero_day"]
    assert abilities(match, "Ann", "Security 1") == ["zero_day"]
    assert match("verify")["disagreements"] == []
    match("next", START)
    assert abilities(match, "Ann", "Security 1") == ["firewall", "zero_day"]
    match("quiz class Security --no-abilities", "quiz unit Bo Security")
    assert abilities(match, "Bo", "Security 2") == []


def test_a_quick_ruling_follows_the_class_that_is_named(night):
    night("quiz class Security --zero-day")
    found = night("quiz attack security backend --difficulty junior --firewall --answers y,n,y")
    assert found["outcome"] == "hit"
    assert ("QR14", "ruling") in standings(found)


def test_security_has_zero_day_until_the_group_takes_it_away(night):
    firewall = "quiz attack Security Backend --difficulty junior --firewall --answers y,n,y"
    assert night(firewall)["outcome"] == "hit"
    night(f"{START} --zero-day no", "next", START)
    assert abilities(night, "Ann", "Security 1") == []
    assert night("quiz end", "next", firewall)["outcome"] == "blocked"


def test_a_security_unit_is_reminded_of_zero_day_only_when_it_would_have_counted(match):
    def reminded(words):
        return "has no Zero Day" in match.text(f"quiz attack {words} --dry-run")

    match("quiz adjust security --zero-day no")
    assert not reminded("ann bo --answers y,n,y")
    assert reminded("ann bo --firewall --answers y,n,y")
    assert not reminded("ann bo --firewall --answers y,y")
    assert reminded("ann bo --firewall-node --answers y,n,y")
    assert not reminded("ann bo --data-warehouse --answers y,n,n")
    assert not reminded("ann bo --data-warehouse --zero-day --answers y,n,y")
    assert not reminded("bo ann --firewall --answers y,n,y")


def test_one_answer_says_that_a_defender_has_not_moved(match):
    add_bank(match)
    answer(attack(), "right", "wrong", 2, "Maps", "wrong")
    walk = attack()
    asked = answer(walk, "right", "wrong")
    assert "tier 2, Maps" in asked.options[0].label
    assert walk.answer(asked.default).text == "Payload:"
    walk.answer("wrong")
    assert pick(match.events()[-1]["inputs"], "hex_tier", "hex_domain") == (2, "Maps")

    walk = attack()
    assert answer(walk, "right", "wrong", 3).suggested == "Maps"
    other = begin("quiz.attack", attacker="Backend 1", defender="Security 1")
    assert "Not known" in answer(other, "right", "wrong").options[0].label
    script = match("quiz attack ann bo --answers y,n,n")
    assert script["questions"][-1] == {"phase": "payload", "tier": 2}
    assert script["asked"][-1]["domain"] == "Maps"
    assert match("verify")["disagreements"] == []
    match(f"{START} --again")
    assert "Not known" in answer(attack(), "right", "wrong").options[0].label


def test_a_groups_own_cost_and_revenge(match):
    match("rules set quiz.cost.junior=4 quiz.revenge.small=7", "quiz adjust backend --hp 1")
    assert "Answering costs 4 BP" in str(attack().current.intro)
    assert match("quiz base ann bo --answers y --dry-run")["bp_spent"] == 4
    found = match("quiz attack ann bo --answers y,n,y")
    assert pick(found, "bp_spent", "revenge_bp") == (4, 7)
    assert {("Q2", "house"), ("Q14", "house")} <= standings(found)
    match("quiz adjust ann --bp 3")
    refusal = match.forbids("quiz base ann bo --answers y", "Q2")
    assert "--bp-by 1" in refusal
    assert "quiz.cost.junior" in refusal
    unit = api.QuizUnit(Fraction(3), Fraction(3), 3)
    house = {"quiz.cost.senior": 0}
    free = api.quiz_attack(api.Attack("senior", unit, unit, bp=0), lambda _: "wrong", house=house)
    assert free.bp_spent == 0


def test_an_explanation_is_public_only_once_its_answer_is_judged(match):
    add_bank(match)
    walk = attack()
    assert "divide" not in str(walk.current.intro)
    judged = block(walk.answer("right"), Judgement)
    assert (judged.right, judged.explanation) == (True, "Both divide by two.")
    assert "divide" not in str(walk.answer("right").result.blocks)  # it is not repeated
    match("next", START)
    assert "Both divide by two." in " ".join(match.text("quiz attack ann bo --answers y,y").split())


@pytest.mark.parametrize("way_out", ["back", "another", "own"])
def test_a_question_that_was_not_judged_keeps_its_explanation(match, way_out):
    add_bank(match)
    walk = attack()
    step = walk.answer(way_out)
    done = step if isinstance(step, Done) else walk.answer("wrong")
    assert "divide" not in str(done.result.blocks) + match.text("report --format md")


def test_only_the_whole_set_is_right_and_the_report_explains_a_miss(match):
    add_bank(match)
    walk = attack()
    reply = walk.current.reply
    assert reply.many
    assert reply.judge(["Four", "Two"]) == "right"
    assert [reply.judge(said) for said in (["Two"], "Two", ["Two", "Three", "Four"])] == [
        "wrong"
    ] * 3
    assert reply.judge([reply.options[-1].value]) == "back"
    done = walk.answer("wrong", said=["Two", "Three"])
    judged = seen_by(done.result.blocks, None)[-1]
    assert (judged.right, judged.explanation) == (False, "Both divide by two.")
    assert match.events()[-1]["inputs"]["said"] == {"breach": "Two + Three"}
    assert "Both divide by two" in match.text("report --format md")
    assert match("verify")["disagreements"] == []


def test_why_gives_every_question_of_an_attack_with_its_answer(match):
    add_bank(match)
    answer(attack(), "right", "wrong", 2, "Maps", "right")
    told = " ".join(match.text("why").split())
    for card in match.events()[-1]["inputs"]["drawn"].values():
        assert f"asked: {card['text']} The answer was:" in told
        assert told.count(card["text"]) == 1

from pathlib import Path

import pytest

from referee.engine import rulebook
from referee.games import GAMES
from tests.driving import ROOT

MISS = "quiz attack --difficulty junior --answers wrong"


def test_set_applies_from_then_on_and_rule_for_one_call(night):
    assert night(MISS)["attacker_hp"] == 2.5
    assert night("rules set Quiz.Miss-HP=1", MISS)["attacker_hp"] == 2
    assert night(f"{MISS} --rule quiz.miss_hp=2")["attacker_hp"] == 1
    assert night(MISS)["attacker_hp"] == 2
    (key,) = night("rules QR1")["keys"]
    assert (key["key"], key["default"], key["value"]) == ("quiz.miss_hp", 0.5, 1)
    night("amend 2 --void")
    assert [
        event.get("result", {}).get("attacker_hp") for event in night.events()[-1]["revised"]
    ] == [2.5, 2.5]
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize(
    "text",
    [
        "[quiz]\nmiss_hp = 1\n[hex.tank]\nhealth = 8\n",
        'quiz.miss_hp = 1.0\n"hex.tank.health" = 8',
        '\ufeff# ours\r\n[Quiz]\r\nMISS-HP = "1"\r\n\r\n[hex]\r\ntank = { health = 8 }',
    ],
)
def test_a_groups_file_as_people_save_it(calculator, text):
    Path("ours.toml").write_text(text, encoding="utf-8", newline="")
    assert calculator("new --rules ours.toml")["house"] == {"quiz.miss_hp": 1, "hex.tank.health": 8}
    assert calculator(MISS)["attacker_hp"] == 2


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ("quiz.mis_hp=1", "quiz.miss_hp"),
        ("miss_hp=1", "quiz.miss_hp"),
        ("quiz.miss_hp=0.3", "halves"),
        ("quiz.miss_hp", "KEY=VALUE"),
        ("hex.tank.health=0", "1 to 1,000"),
        ("hex.cover=true", "whole number"),
        ("strike.blocking_exhausts=maybe", "yes nor no"),
        ("strike.pack_counts=personel", "personnel"),
    ],
)
def test_a_bad_rule_is_refused_with_the_nearest_match(night, setting, says):
    assert says in night.fails(f"rules set {setting}")
    assert says in night.fails(f"{MISS} --rule {setting}")


def test_a_bad_file_makes_no_session(calculator):
    Path("ours.toml").write_text("[quiz]\nmiss = 1\n")
    assert "ours.toml" in calculator.fails("new --rules ours.toml")
    assert not calculator.file.exists()


def test_a_bad_rule_typed_into_the_header_is_named(night):
    night.edit("[house]", '[house]\nquiz.miss_hp = "lots"')
    assert "session.toml, line 8" in night.fails(MISS)
    assert "session.toml, line 8" in night.fails("verify")


def test_the_defaults_are_a_house_rule_file_that_changes_nothing(calculator):
    found = calculator(["new", "--rules", str(ROOT / "data" / "defaults.toml")])
    assert found["house"].keys() == {key.name for game in GAMES for key in rulebook.keys(game)}
    assert "house" not in {step["standing"] for step in calculator(MISS)["steps"]}


def test_rules_by_game_id_and_word(calculator):
    def ids(topic):
        return [rule["id"] for rule in calculator(f"rules {topic}")["rules"]]

    assert ids("k9") == ["K9"]
    assert {"Q6", "Q12"} <= set(ids("zero day"))
    for game, letter, printed, rulings in (
        ("situation", "S", 7, 5),
        ("strike", "K", 14, 8),
        ("quiz", "Q", 17, 12),
        ("hex", "H", 23, 16),
    ):
        wanted = {f"{letter}{n + 1}" for n in range(printed)} | {
            f"{letter}R{n + 1}" for n in range(rulings)
        }
        assert wanted <= set(ids(game))
    assert "Overwatch" in calculator.fails("rules overwach")


@pytest.mark.parametrize(
    "word", ["HEAT", "orientation", "Surge", "high alert", "standing", "raiders"]
)
def test_rules_finds_a_word_in_the_glossary(calculator, word):
    (term,) = calculator(f"rules {word}")["glossary"]
    assert term["word"].casefold() == word.casefold().removesuffix("s")

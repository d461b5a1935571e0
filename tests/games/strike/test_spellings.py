"""A card is the same card however it is spelled, and referee keeps what it has been told."""

import shutil
from pathlib import Path

import pytest

from referee.session.store import Session
from tests.driving import ROOT, stopped_at

CONSCRIPTS = [
    "conscript pack",
    "WNAF Conscript chainbreaker",
    "conscript atk=2 hp=2",
    "WNAF Conscript atk=2 hp=2 chainbreaker",
    "conscript atk=1 hp=2 pack",
]
WATCHMEN = [
    "Junior Watchman + Weston SMG",
    "watchman atk=2 hp=4",
    "watchman + smg atk=2 hp=4",
    "Junior Watchman + Weston SMG atk=1 hp=3",
    "watchman + smg atk=2 hp=3 guard",
]
RANGERS = [
    "ranger + hacking",
    "Federal Ranger + Hacking Device hack=2",
    "ranger + hacking atk=2 hack=1",
    "ranger hack=2",
]


@pytest.mark.parametrize("watchman", WATCHMEN)
@pytest.mark.parametrize("conscript", CONSCRIPTS)
def test_the_worked_exchange_as_one_liners(calculator, conscript, watchman):
    blocked = calculator(["strike", "resolve", conscript, "reactor", "--blocker", watchman])
    assert blocked["striker"] == {"damage_taken": 2, "destroyed": True}
    assert (blocked["blocker"]["damage_taken"], blocked["heat"]) == (0, 0)
    assert calculator(["strike", "resolve", conscript, "reactor"])["heat"] == 200


@pytest.mark.parametrize(
    ("conscript", "watchman", "ranger"),
    list(zip(CONSCRIPTS, WATCHMEN, [*RANGERS, RANGERS[1]], strict=True)),
)
def test_the_worked_exchange_in_a_game(night, conscript, watchman, ranger):
    night("strike start B A", f"strike deploy A '{watchman}' --ready", "strike station watchman")
    night(*[f"strike deploy B '{conscript}' --ready"] * 3, f"strike deploy B '{ranger}' --ready")
    blocked = night("strike resolve 'conscript 1' reactor --blocker 'watchman atk=2 hp=4'")
    assert (blocked["striker"]["destroyed"], blocked["blocker"]["damage_taken"]) == (True, 0)
    night("strike resolve 'conscript 2' reactor", "strike resolve ranger reactor --hack")
    victim = night.status("strike")["players"]["A"]
    assert (victim["heat"], victim["hack"]) == (200, 2)
    assert night("strike raid A", "strike base-load A --heat 100")["heat"] == 250
    night("verify")


@pytest.mark.parametrize("ranger", RANGERS)
def test_the_ranger_hacks_for_two(calculator, ranger):
    assert calculator(["strike", "resolve", ranger, "reactor", "--hack"])["hack"] == 2


def test_any_other_number_is_the_cards_own_and_a_total_says_whose_ruling_it_is(calculator):
    assert calculator("strike resolve 'ranger + hacking hack=3' reactor --hack")["hack"] == 4
    assert "our ruling, KR14" in calculator.text("strike resolve 'conscript atk=2 hp=2' reactor")


@pytest.mark.parametrize("card", ["watchman", "'Reactor Operator'"])
def test_a_defense_card_is_no_raider(calculator, card):
    assert "KR11" in calculator.forbids(f"strike resolve {card} reactor", "K2")


def test_whether_another_card_raids_has_no_default():
    prompt = stopped_at("strike.resolve", {}, {"striker": "operative", "target": "reactor"}).prompt
    assert (prompt.default, prompt.suggested) == (None, None)


def test_a_short_name_corrects_its_card_unless_it_is_to_be_new(night):
    night("strike card 'monarch atk=3 hp=6'")
    known = night("strike cards")["cards"]
    assert "monarch" not in known
    assert known["VT-6 Monarch"].items() >= {"atk": 3, "hp": 6, "armor": True}.items()
    assert "new card" in night.text("strike card 'Monarch atk=1 hp=1' --new")
    assert "no known card" in night.text("strike resolve 'federal guard atk=1 hp=5' Monarch")


def test_a_name_that_ends_like_a_trait_is_stored_unambiguously(night):
    night("strike card 'night atk=5 hp=5 raider'", "strike card 'night guard atk=1 hp=2 raider'")
    assert night("strike resolve 'night guard' reactor")["heat"] == 100
    night("verify")


def test_a_facility_or_gear_named_like_a_trait_is_read_back_as_it_was_ruled(night):
    Path("cards.toml").write_text(
        '[[facility]]\nname = "Blast shields"\nintegrity = 5\n[[gear]]\nname = "armor"\nhp = 1\n'
    )
    night("strike start Ann Bo --cards cards.toml", "strike facility Bo blast")
    night("strike resolve conscript blast", "strike deploy Ann armor")
    night("strike deploy Bo 'watchman + armor stationed' --ready")
    night("strike resolve conscript blast --blocker watchman")
    assert night("verify")["disagreements"] == []
    assert [event["n"] for event in night("log blast")["events"]] == [2, 3, 6]


def test_a_refusal_names_the_ruling_that_it_rests_on(night):
    night("strike start Ann Bo", *["strike deploy Bo 'ranger hp=9' --ready"] * 2)
    night("strike deploy Ann 'watchman stationed' --ready")
    night("strike resolve 'ranger 1' reactor --blocker watchman")
    assert "KR1" in night.forbids("strike resolve 'ranger 2' reactor --blocker watchman", "K5")
    night("strike lockdown Ann")
    assert "KR9" not in night.forbids("strike resolve 'ranger 2' reactor", "K4")
    night("strike shift")
    assert "KR9" in night.forbids("strike resolve 'ranger 2' reactor", "K4")
    night("strike lockdown Ann --off", "strike lockdown Ann")
    assert "KR9" not in night.forbids("strike resolve 'ranger 2' reactor", "K4")


@pytest.mark.parametrize(("flags", "heat"), [("", 100), ("--hack 2", 250), ("--hack 3", 300)])
def test_a_base_load_needs_no_game(calculator, flags, heat):
    assert calculator(f"strike base-load --heat 100 {flags}")["heat"] == heat
    assert "KR10" in calculator.fails("strike base-load --heat 100 --hack 1")


@pytest.fixture
def told_later(night):
    night("strike start Ann Bo", "strike deploy Bo watchman --ready")
    night(*["strike deploy Ann ranger --ready"] * 3, "strike resolve 'ranger 1' reactor")
    night("strike resolve 'ranger 2 hp=3' watchman", "strike resolve 'ranger 3' watchman")
    return night


@pytest.mark.parametrize(
    "amend", ["7 --void", "6 strike resolve 'ranger 1' watchman --void-illegal"]
)
def test_a_correction_keeps_what_referee_was_told_about_a_card(told_later, amend):
    told_later(f"amend {amend}")
    assert told_later("strike cards")["cards"]["Federal Ranger"]["hp"] == 3
    told_later("strike card 'ranger hp=1'", "verify")


def test_an_old_session_keeps_its_cards_until_a_new_game(calculator):
    shutil.copy(ROOT / "tests/formats/session-1-strike-spellings.toml", calculator.file)
    assert "defense" not in Session(calculator.file).state["data"]["strike"]["cards"]["card"][0]
    calculator("strike start Ann Bo --again", "strike deploy Ann 'Reactor Operator' --ready")
    assert "KR11" in calculator.forbids("strike resolve operator reactor", "K2")

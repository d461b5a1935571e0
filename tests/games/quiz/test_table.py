import pytest

from tests.driving import pick

HIT = "--answers y,n,y"
MATCH = (
    "quiz start Ann Bo Cy --difficulty junior --size large",
    "quiz unit Ann Security --privilege-escalation",
    "quiz unit Bo Backend --firewall --hp 2",
    "quiz unit Cy QA --name Tess",
)


@pytest.fixture
def match(night):
    night(*MATCH)
    return night


def player(match, name):
    return match.status("quiz")["players"][name]


def test_a_whole_night(match):
    assert match("quiz attack security backend --answers n")["outcome"] == "breach-missed"
    assert pick(player(match, "Ann")["units"]["Security 1"], "hp", "ap", "abilities") == (
        2.5,
        2,
        ["zero_day", "privilege_escalation"],
    )
    match("quiz adjust security --zero-day no", "rules set quiz.turn_bp=0")
    found = match("quiz attack ann bo --answers y,n,n,y")  # the Firewall applies unasked
    assert pick(found, "killed", "attacker_hp", "revenge_bp") == (True, 3, 3)
    assert pick(player(match, "Bo"), "bp", "units") == (6, {})
    assert match(f"quiz attack ann tess {HIT}")["defender_hp"] == 2  # the escalation is used up
    match.forbids(f"quiz attack ann tess {HIT}", "Q2")

    assert match("quiz turn", "quiz turn")["to_play"] == "Cy"
    match("quiz base tess bo --answers y")
    match.forbids("quiz unit bo qa", "Q16")
    match("quiz turn")
    assert player(match, "Ann")["units"]["Security 1"]["ap"] == 3
    assert match("quiz turn")["to_play"] == "Cy"  # Bo is out
    assert "Cy wins" in match("quiz base tess ann --answers y")["verdict"]
    assert pick(match.status("quiz"), "winner", "over") == ("Cy", True)
    assert pick(player(match, "Ann"), "units", "right", "asked") == ({}, 4, 5)
    assert match("verify")["disagreements"] == []


def test_q17_and_qr10(match):
    match("quiz adjust tess --ap 0")
    assert match("quiz attack tess ann --answers y,y")["ap_lost"] == 0
    match("quiz base tess ann --answers n")
    assert pick(player(match, "Cy"), "bp", "units") == (2, {})
    assert "eliminated" in match.fails(f"quiz attack tess ann {HIT}")


def test_the_assumed_numbers_are_house_rules(night):
    night("rules set quiz.unit_hp=5 quiz.unit_ap=1 quiz.start_bp=7 quiz.turn_bp=2")
    night("quiz start --difficulty junior", "quiz player Ann", "quiz unit ann data", "quiz turn")
    assert player(night, "Ann")["bp"] == 9
    assert pick(player(night, "Ann")["units"]["Data Engineering 1"], "hp", "cap", "ap") == (5, 5, 1)


def test_a_slipped_in_buff_cannot_shuffle_the_answers(match):
    match(f"quiz attack backend tess {HIT}")
    message = match.fails("amend 5 --before quiz adjust tess --firewall yes")
    assert "event 5" in message
    assert "Second Detection" in message


def test_a_record_is_the_default_for_what_a_player_knows(match):
    assert "--attacker-knows" in match.fails("quiz odds backend tess")
    match(f"quiz attack backend tess {HIT}", "quiz attack backend tess --answers n")
    # Bo is right 2 times in 3 and Cy 0 in 1, which are smoothed to 3/5 and 1/3.
    assert match("quiz odds backend tess")["chances"]["hit"] == "6/25"


def test_a_groups_own_class(match):
    assert "Backend" in match.fails("quiz unit ann Bakend")
    match("quiz class Frontend --domain Web", "quiz unit ann front")
    assert match("quiz attack front tess --answers n")["asked"][0]["domain"] == "Web"


def test_bad_requests(match):
    assert "adjust" in match.fails(f"quiz attack ann tess --surge 5 {HIT}")
    assert match(f"quiz attack bo tess --surge 5 {HIT} --dry-run")["defender_hp"] == 1
    assert "own unit" in match.fails(f"quiz attack ann ann {HIT}")
    assert "own base" in match.fails("quiz base ann ann --answers y")
    assert "Tess" in match.fails(f"quiz attack ann tass {HIT}")
    assert "own name" in match.fails("quiz player ann")
    assert "--cap" in match.fails("quiz adjust tess --hp 4")
    assert "below 0" in match.fails("quiz adjust ann --bp-by -4")


def test_a_quick_ruling_leaves_the_match_alone(match):
    before = match.status("quiz")
    assert match(f"quiz attack --defender-hp 1 {HIT}")["revenge_bp"] == 3
    assert match.status("quiz") == before

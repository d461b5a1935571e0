"""LOCKDOWN, Raids, corrections and the telling of a tracked strike game."""

import shutil

import pytest

from tests.driving import ROOT, pick, standings
from tests.games.strike.test_table import EXAMPLE, units

HACK = "strike resolve ranger reactor --hack"


@pytest.fixture
def table(night):
    night(*EXAMPLE)
    return night


@pytest.fixture
def duel(night):
    night("strike start Ana Ben", "strike deploy Ben ranger --ready")
    return night


@pytest.mark.parametrize("how", ["strike lockdown Ana", "strike adjust Ana --lockdown yes"])
def test_kr9_a_lockdown_outlasts_the_shift_it_is_declared_in(duel, how):
    assert ("KR9", "ruling") in standings(duel(how))
    for _ in range(2):
        duel("strike shift")
        duel.forbids(HACK, "K4")
    assert duel("strike shift", HACK)["hack"] == 1
    assert duel("verify")["disagreements"] == []


def test_kr9_declared_in_the_opponents_shift_it_ends_with_the_coming_one(duel):
    assert "shift 3 ends" in duel("strike shift", "strike lockdown Ana")["verdict"]
    assert duel("strike shift", "strike shift", HACK)["hack"] == 1


def test_kr9_and_its_key(duel):
    duel("rules set strike.lockdown_outlasts_own_shift=false")
    assert ("KR9", "house") in standings(duel("strike lockdown Ana"))
    assert duel("strike shift", HACK)["hack"] == 1


def test_a_session_with_the_first_releases_faults_verifies_and_keeps_its_rules(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-strike-faults.toml", "session.toml")
    before = calculator.content()
    assert calculator("verify")["disagreements"] == []
    assert calculator("strike cards")["cards"]["night"]["guard"]
    assert calculator.content() == before
    calculator("strike lockdown Ben", "strike shift")
    assert calculator.status("strike")["lockdown"] == {"Ana": False, "Ben": False}


@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
@pytest.mark.parametrize(
    ("line", "words", "card", "guard"),
    [
        ("deploy Ana", "federal guard atk=1 hp=5", "federal guard", False),
        ("deploy Ana", "federal ranger guard atk=2 hp=5", "federal ranger", None),
        ("deploy Ana", "senior guard atk=1 hp=5", "senior guard", True),
        ("card", "night guard hp=5", "night guard", False),
        ("card", "federal ranger guard hp=5", "federal ranger", True),
        ("card", "elite guard guard", "elite guard", True),
    ],
)
def test_letter_case_never_changes_the_meaning(duel, case, line, words, card, guard):
    duel(f"strike {line} '{case(words)}'")
    known = {name.lower(): stats for name, stats in duel("strike cards")["cards"].items()}
    if guard is None:  # the trait is this copy's own
        assert "GUARD" in duel.text("status")
        assert "Federal Ranger 2" in units(duel, "Ana")
    assert known[card].get("guard", False) == bool(guard)
    assert duel("verify")["disagreements"] == []


def test_two_blockers_are_refused(table):
    table("strike deploy A 'Senior Guard atk=1 hp=1 stationed'")
    table.forbids("strike resolve ranger reactor --blocker watchman --blocker senior", "K5")


def test_an_unknown_name_with_both_stats_is_a_label(table):
    found = table("strike resolve 'Rat atk=2 hp=2 raider' reactor")
    assert pick(found, "heat", "verdict") == (200, "Rat hits the reactor: 200 K of HEAT.")
    assert "Rat" not in table("strike cards")["cards"]
    assert "No card" in table.fails("strike resolve 'Rat atk=2 raider' reactor")
    assert table("verify")["disagreements"] == []


def test_defense_and_chainbreaker(table):
    assert "KR11" in table.forbids("strike resolve 'Senior Guard defense' reactor", "K2")
    assert table("strike resolve 'Senior Guard atk=1 defense raider' reactor")["heat"] == 100
    assert table("strike resolve 'atk=1 raider Chainbreaker' reactor")["heat"] == 200
    table("strike facility B Hall --integrity 1", "strike grant hall ranger --trait chainbreaker")
    assert units(table, "B")["Federal Ranger 1"]["atk"] == 3


def test_every_number_can_be_added_to_even_after_the_end(table):
    table("strike facility A Armory --integrity 4", "strike end")
    table(*["strike adjust watchman --damage-by 1 --atk-by 1 --hp-by 2"] * 2)
    assert units(table, "A")["Junior Watchman 1"] == {"atk": 4, "hp": 8, "damage": 2}
    table("strike adjust armory --integrity-by -3")
    assert table.status("strike")["facilities"]["Armory"]["integrity"] == 1
    table("strike adjust armory --integrity-by -3")
    assert table.status("strike")["facilities"] == {}
    assert "below 0" in table.fails("strike adjust watchman --damage-by -3")
    assert "not known" in table.fails("strike adjust ranger --hp-by 1")


@pytest.mark.parametrize(("counters", "raids"), [(0, 1), (1, 1), (4, 1), (2, 2)])
def test_kr10_what_k15_does_not_say_is_read_from_the_card(duel, counters, raids):
    duel(f"strike adjust Ana --hack {counters}", *["strike raid Ana"] * raids)
    assert "pending" in duel.text("status")
    assert "--raid" in duel.fails("strike base-load Ana")
    found = duel("strike base-load Ana --heat 100 --raid 50")
    assert (found["heat"], standings(found)) == (150, {("KR10", "ruling")})
    assert duel("strike base-load Ana --heat 100")["heat"] == 100
    assert duel("verify")["disagreements"] == []


def test_k15_outranks_a_flag_and_follows_an_amend(duel):
    assert "No Raid" in duel.fails("strike base-load Ana --raid 50")
    duel("strike adjust Ana --hack 1", "strike raid Ana", "strike base-load Ana --raid 50")
    duel("amend 3 strike adjust Ana --hack 2", "strike raid Ana")
    assert duel.status("strike")["players"]["Ana"]["heat"] == 150
    assert "adds 150" in duel.fails("strike base-load Ana --raid 50")


def test_a_winner(duel):
    assert "player" in duel.fails("strike end --winner Cy")
    assert "Ben wins" in duel("strike end --winner ben")["verdict"]
    assert duel.status("strike")["winner"] == "Ben"
    assert "Ben wins" in duel.text("report --format md")


def test_a_summary_says_who_did_what_to_whom(table):
    table(
        "strike resolve 'conscript 1' reactor --blocker watchman",
        "strike resolve 'conscript 2' watchman",
        "strike adjust A --heat 50",
        "strike resolve ranger reactor",
    )
    blocked, fight, _, raid = (event["summary"] for event in table.events()[-4:])
    assert "WNAF Conscript 1 (B) strikes A's reactor: blocked by Junior Watchman 1 (A)" in blocked
    assert (
        "(B) strikes Junior Watchman 1 (A): Junior Watchman 1 takes 2 (damage 2 on HP 4)" in fight
    )
    assert "200 K of HEAT, 250 K in all" in raid


def test_undo_speaks_as_the_ruling_did(table):
    ruled = table("strike resolve 'ranger hp=9' reactor --blocker watchman")["changes"]
    undone = [pick(change, "label", "after", "before") for change in table("undo")["changes"]]
    assert len(ruled) >= 4
    assert all(pick(change, "label", "before", "after") in undone for change in ruled)


def test_the_report_goes_shift_by_shift(duel):
    duel("strike lockdown Ana --note 'Class 2'", *["strike shift"] * 3, HACK)
    lines = duel.text("report --format md").replace("\\", "").splitlines()
    titles = [line.strip("#* ") for line in lines if line.startswith("#") and "'s shift" in line]
    locked = " (Ana under LOCKDOWN)"
    assert titles[-4:] == [
        f"Ana's shift{locked}",
        f"Ben's shift{locked}",
        f"Ana's shift{locked}",
        "Ben's shift",
    ]
    assert any("is under LOCKDOWN" in line and "Class 2" in line for line in lines)


def amends(found):
    return [line.removeprefix("referee ") for line in found["reminders"][1:]]


def test_correcting_a_card_gives_the_amend_that_applies_it(table):
    table("strike resolve ranger reactor --hack", "strike resolve 'conscript 1' reactor")
    found = table("strike resolve 'conscript 2' reactor", "strike card 'wnaf conscript atk=2'")
    assert "events 11 and 12 would" in found["reminders"][0]
    table(*amends(found))
    assert table.status("strike")["players"]["A"]["heat"] == 600
    assert table("verify")["disagreements"] == []
    assert table("strike card 'Reactor Operator hp=1'")["reminders"] == []


def test_the_amend_is_quoted_for_the_users_own_shell(night, monkeypatch):
    monkeypatch.setattr("referee.files.shell.current", lambda: "cmd")
    night("strike resolve conscript 'Big $pender atk=2 hp=4'")
    night("strike card 'Big $pender atk=3 hp=4'", "strike resolve conscript 'Big $pender'")
    amend = night("strike card 'Big $pender atk=1'")["reminders"][1]
    assert amend.endswith('strike card "Big $pender atk=1"')


def test_the_amend_overrules_what_a_strike_was_told(table):
    table("strike resolve 'ranger hp=2' watchman", "strike resolve 'conscript 1' watchman")
    assert "Federal Ranger 1" not in units(table, "B")
    table(*amends(table("strike card 'Federal Ranger hp=3'")))
    assert units(table, "B")["Federal Ranger 1"] == {"atk": 2, "hp": 3, "damage": 2}
    assert table("verify")["disagreements"] == []


def test_the_amend_reaches_quick_rulings_and_passes_an_earlier_correction(night):
    strike = "strike resolve conscript 'Senior Guard'"
    night("strike resolve conscript 'Senior Guard atk=2 hp=4'")
    night("strike card 'Senior Guard atk=3'", strike)
    night(*amends(night("strike card 'Senior Guard atk=1'")))
    assert night.text("log").count("WNAF Conscript takes 1") >= 2
    assert night("verify")["disagreements"] == []


def test_a_copy_with_stats_of_its_own_is_named(duel):
    duel(*["strike deploy Ana 'Rat atk=2 hp=2'"] * 2)
    (reminder,) = duel("strike card 'Rat hp=3'")["reminders"]
    assert "given to Rat 2 (Ana) alone" in reminder
    assert [unit["hp"] for unit in units(duel, "Ana").values()] == [3, 2]

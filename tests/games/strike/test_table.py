import pytest

from tests.driving import pick, standings

EXAMPLE = (
    "strike start B A",
    "strike deploy A 'Junior Watchman + Weston SMG' --ready",
    "strike station watchman",
    "strike deploy A 'Reactor Operator exhausted' --ready",
    *["strike deploy B 'WNAF Conscript' --ready"] * 3,
    "strike deploy B 'Federal Ranger' --ready",
    "strike equip ranger 'Hacking Device'",
)


@pytest.fixture
def table(night):
    night(*EXAMPLE)
    return night


def units(night, player):
    return night.status("strike")["players"][player]["units"]


def test_the_rule_pages_example(table):
    found = table("strike resolve 'conscript 1' reactor --blocker watchman")
    assert found["striker"]["destroyed"]
    assert found["blocker"] == {"damage_taken": 0, "destroyed": False}
    table.forbids("strike resolve 'conscript 2' reactor --blocker watchman", "K5")
    assert table("strike resolve 'conscript 2' reactor")["heat"] == 200
    assert table("strike resolve ranger reactor --hack")["hack"] == 2
    assert "150 K higher" in table("strike raid A")["verdict"]
    assert pick(table.status("strike")["players"]["A"], "heat", "hack") == (200, 2)
    assert units(table, "A")["Junior Watchman 1"] == {"atk": 2, "hp": 4, "damage": 0}
    assert table("strike shift", "strike base-load A")["heat"] == 150
    table("undo", "strike adjust A --hack-by 1")
    assert table("strike base-load A")["heat"] == 200
    assert "A: HEAT 400 K, HACK 3" in table("strike end")["verdict"]
    assert table("verify")["disagreements"] == []


def test_copies_keep_their_numbers(table):
    table("strike resolve 'conscript 2' reactor --blocker watchman", "strike deploy B conscript")
    assert [name[-1] for name in units(table, "B") if "Conscript" in name] == ["1", "3", "4"]
    assert "destroyed" in table.fails("strike resolve 'conscript 2' reactor")
    table("undo")
    assert table("strike deploy A conscript")["unit"] == "WNAF Conscript 4"


def test_only_an_undo_frees_a_number(table):
    table("amend 7 --void")
    assert table("strike deploy B conscript")["unit"] == "WNAF Conscript 4"
    table("amend 5 --before strike deploy A conscript", "amend 6 strike deploy A conscript")
    assert [name for name in units(table, "A") if "Conscript" in name] == [
        "WNAF Conscript 2",
        "WNAF Conscript 5",
    ]


def test_kr1_and_its_key(table):
    table("rules set strike.blocking_exhausts=false")
    for number in (1, 2):
        found = table(f"strike resolve 'conscript {number}' reactor --blocker watchman")
    assert ("KR1", "house") in standings(found)


def test_kr2_and_its_key(table):
    table("strike adjust 'conscript 1' --remove")
    strike = "strike resolve 'conscript 2' reactor --dry-run"
    assert table(strike)["heat"] == 200
    found = table(f"{strike} --rule strike.pack_counts=same-card")
    assert (found["heat"], ("KR2", "house") in standings(found)) == (100, True)
    table("strike adjust ranger --remove")
    assert table(strike)["heat"] == 100


def test_kr8_orientation_readiness_and_lockdown(table):
    table("strike deploy B conscript", "strike resolve ranger reactor")
    table.forbids("strike resolve 'conscript 4' reactor", "K1")
    table.forbids("strike resolve ranger reactor", "K1")
    assert "Power Order" in table("strike lockdown A")["reminders"][0]
    table("strike shift")
    table.forbids("strike resolve 'conscript 4' reactor", "K4")
    assert table.status("strike")["condition"]["Reactor Operator 1"] == "ready"
    table("strike shift")
    assert (
        table("strike resolve 'conscript 4' reactor", "strike resolve ranger reactor")["heat"]
        == 200
    )
    assert table.status("strike")["condition"]["Junior Watchman 1"] == "stationed"


def test_k3_and_kr5(table):
    table("strike facility A Armory --integrity 4", "strike deploy A 'squad stationed exhausted'")
    table.forbids("strike resolve ranger armory", "K3")
    table("strike unstation squad", "strike resolve ranger armory")
    assert table.status("strike")["facilities"]["Armory"]["integrity"] == 2


def test_kr6_a_target_blocks_for_itself(table):
    found = table("strike resolve 'conscript 1' watchman --blocker watchman")
    assert found["blocker"]["damage_taken"] == 0
    assert ("KR6", "ruling") in standings(found)


def test_damage_stays_and_kr7_a_lost_grant_kills(table):
    table("strike facility A Armory --integrity 2", "strike grant armory watchman --hp 1")
    table("strike resolve 'conscript 1' watchman", "strike resolve 'conscript 2' watchman")
    assert units(table, "A")["Junior Watchman 1"] == {"atk": 2, "hp": 5, "damage": 4}
    found = table("strike resolve ranger armory")
    assert ("KR7", "ruling") in standings(found)
    assert list(units(table, "A")) == ["Reactor Operator 1"]


def test_a_stat_learned_of_one_copy_is_known_of_all(table):
    table("strike deploy B ranger --ready")
    assert "hp=3" in table.fails("strike resolve 'ranger 1' watchman")
    table("strike resolve 'ranger 1 hp=3' watchman")
    assert units(table, "B")["Federal Ranger 2"] == {"atk": 2, "hp": 3, "damage": 0}


def test_options_lays_out_every_block_and_changes_nothing(table):
    table("strike deploy A 'Senior Guard stationed'")
    before = table.content()
    found = table("strike options 'conscript 1' reactor")
    nobody, watchman, guard = found["options"]
    assert (nobody["heat"], watchman["striker"]["destroyed"]) == (200, True)
    assert "Senior Guard 1's ATK" in guard["verdict"]
    assert [each["blocker"] for each in found["out"]] == ["Reactor Operator 1"]
    assert table.content() == before


def test_quick_rulings_work_beside_the_table(table):
    before = table.status("strike")
    assert table("strike resolve 'atk=3 raider' reactor")["heat"] == 300
    assert table("strike resolve 'conscript pack' reactor")["heat"] == 200
    assert table.status("strike") == before


def test_illegal_moves_and_bad_names(table):
    table.forbids("strike resolve ranger 'conscript 1'", "K1")
    table.forbids("strike resolve ranger reactor --blocker 'conscript 1'", "K5")
    table.forbids("strike resolve watchman ranger", "K1")
    assert "WNAF Conscript 3" in table.fails("strike resolve conscript reactor")
    assert "strike lockdown" in table.fails("strike resolve ranger reactor --lockdown")
    assert "adjust" in table.fails("strike resolve 'conscript 1 atk=5' reactor")
    table("strike facility A Armory --integrity 2")
    assert "No card or unit" in table.fails("strike resolve armory reactor")
    assert "player" in table.fails("strike deploy C conscript")
    assert "--heat" in table.fails("strike adjust A --damage 1")
    assert "below 0" in table.fails("strike adjust A --heat-by -1")
    assert "own name" in table.fails("strike start Ann ann --again")


def test_a_new_card_and_new_gear(table):
    table("strike deploy A 'Plant Director atk=1 hp=4'", "strike card 'Vest hp=2 armor' --gear")
    table("strike equip director vest")
    assert units(table, "A")["Plant Director 1"] == {"atk": 1, "hp": 6, "damage": 0}
    table("strike adjust director --unequip vest --damage 3")
    assert units(table, "A")["Plant Director 1"] == {"atk": 1, "hp": 4, "damage": 3}


def test_a_tracked_unit_is_still_itself_when_typed_with_its_gear_or_stats(table):
    found = table("strike resolve 'Federal Ranger + Hacking Device hp=3' reactor --hack")
    assert "Federal Ranger hp=3" in found["reminders"][0]
    assert table.status("strike")["players"]["A"]["hack"] == 2
    table.forbids("strike resolve 'ranger hp=3' reactor", "K1")
    found = table("strike resolve 'conscript 1' reactor --blocker 'watchman hp=3'")
    assert found["striker"]["destroyed"]  # by the Weston SMG that it holds
    assert "unchanged" in table("strike resolve 'ranger hp=5' reactor")["reminders"][0]


def test_a_new_cards_name_may_end_in_a_trait(table):
    table("strike deploy A 'Elite Guard atk=2 hp=5'", "strike card 'Body Armor hp=1' --gear")
    found = table("strike cards")
    assert "guard" not in found["cards"]["Elite Guard"]
    assert "armor" not in found["gear"]["Body Armor"]


@pytest.mark.parametrize(
    ("typed", "unit"),
    [
        ("Mon atk=1 hp=1", "VT-6 Monarch 1"),
        ("Watchman atk=5 hp=5", "Junior Watchman 1"),
        ("federal guard atk=1 hp=5", "federal guard 1"),
    ],
)
def test_a_name_that_fits_a_known_card_is_that_card_whatever_stats_follow(night, typed, unit):
    night("strike start Ann Bo", f"strike deploy Ann '{typed}'")
    assert list(night.status("strike")["players"]["Ann"]["units"]) == [unit]
    night("verify")


def test_a_player_keeps_no_comma_and_can_be_renamed(night):
    night("strike start Ann, Bo", "strike deploy Ann conscript --ready")
    night("strike resolve conscript reactor", "strike lockdown Bo", "strike adjust Bo --name Bodil")
    players = night.status("strike")["players"]
    assert {name: player["heat"] for name, player in players.items()} == {"Ann": 0, "Bodil": 100}
    assert "its own name" in night.fails("strike adjust Bodil --name ann")
    assert len(night("log Bodil")["events"]) == 4
    assert "Bodil" in night.text("report --format md")
    night("verify", "undo")


def test_a_facility_has_at_most_fifty_grants(table):
    table("strike facility A Armory --integrity 4", *["strike grant armory all --hp 1"] * 50)
    assert "at most 50 GRANTS" in table.fails("strike grant armory all --hp 1")


def test_what_is_inferred_of_a_card_is_said_once_a_game_and_always_in_why(table):
    said = "is a RAIDER, going by the game's example"
    assert said in table.text("strike resolve 'conscript 1' reactor --no-ask")
    assert said not in table.text("strike resolve 'conscript 2' reactor --no-ask")
    assert said in table.text("why")
    assert said in table.text("strike resolve ranger reactor --no-ask")
    table("strike start B A --again", "strike deploy B conscript --ready")
    assert said in table.text("strike resolve conscript reactor --no-ask")

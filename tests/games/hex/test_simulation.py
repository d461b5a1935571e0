"""`hex simulate`: what it counts, and what it makes of the counts."""

from collections import Counter
from pathlib import Path

from referee.engine.rulebook import house_rules
from referee.games.hex import scenario as scenarios
from referee.games.hex.simulation import carry_out
from tests.games.hex.positions import scenario

WALLED = ["BMM", "MMM", "MMB"]


def counted(*orders):
    board = scenarios.opened(scenarios.read("map.toml"), house_rules("hex", {}, {}))
    counts = Counter()
    for order in orders:
        carry_out(board, tuple(order.split()), counts)
    return dict(+counts)


def test_a_blow_and_the_blow_back_go_to_the_types_that_struck_them():
    scenario("red tank C3", "blue infantry D3")
    assert counted("attack C3 D3") == {("fights", "D3"): 1, ("dealt", "tank"): 5, ("dealt", "infantry"): 1}  # fmt: skip


def test_a_helpers_blow_is_its_own():
    scenario("red tank C3", "blue recon D3", 'blue infantry C4 facing="N"')
    assert counted("attack C3 D3") == {
        ("fights", "D3"): 1,
        ("dealt", "infantry"): 3,
        ("dealt", "tank"): 4,
        ("lost", "recon"): 1,
    }


def test_a_sapper_that_blows_itself_up_is_lost_and_deals_its_health():
    scenario("red tank C3", "blue sapper D3 armed=true")
    assert counted("attack C3 D3") == {("fights", "D3"): 1, ("dealt", "sapper"): 4, ("lost", "sapper"): 1}  # fmt: skip


def test_a_building_is_paid_for_earns_and_is_captured():
    land = {"terrain": ["B...", "C...", "...B"], "owners": ["r...", "r...", "...b"]}
    scenario("blue tank B2", **land, more="money = {red = 100, blue = 0}")
    found = counted(
        "build factory A2", "end-turn", "end-turn", "end-turn", "move B2 A2", "end-turn"
    )
    rules = house_rules("hex", {}, {}).settings
    assert [found[what, "factory"] for what in ("bought", "spent", "earned", "lost")] == [
        1, rules["building_cost"], rules["income.factory"], 1
    ]  # fmt: skip


def test_sides_that_cannot_meet_play_to_the_last_turn_and_the_stronger_wins(calculator):
    scenario("red tank A1", "blue recon C3", terrain=WALLED)
    found = calculator("hex simulate map.toml --games 3 --jobs 1 --vary hex.last_turn=2,5")
    for run, last in zip(found["runs"], (2, 5), strict=True):
        assert (run["rules"], run["games"], run["on_time"]) == ({"hex.last_turn": last}, 3, 3)
        assert run["wins"] == {"red": 3, "blue": 0, "draw": 0}
        assert run["turns"] == {"median": last, "shortest": last, "longest": last}


def test_one_game_played_thirty_times_is_not_taken_for_evidence(calculator):
    scenario("red tank A1", "blue recon C3", terrain=WALLED)
    line = "hex simulate map.toml --games 30 --jobs 1 --rule hex.last_turn=2"
    found = calculator(line)
    assert (found["runs"][0]["wins"]["red"], found["runs"][0]["distinct"]) == (30, 1)
    assert "no larger than chance" in found["verdict"]
    assert "1 different one" in " ".join(calculator.text(line).split())


def test_the_page_maps_the_fighting(calculator):
    line = "hex simulate skirmish --games 2 --jobs 1 --rule hex.last_turn=2 -o page.html"
    (run,) = calculator(line)["runs"]
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count('class="heat"') == len(run["fights"]) > 0

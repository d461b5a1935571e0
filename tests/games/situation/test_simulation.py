"""`situation simulate`, on exercises small enough to work out by hand."""

from itertools import combinations
from pathlib import Path
from random import Random

from pytest import approx

from referee.games.situation.simulation import baskets

BREACH, STOP = 190 / 400, 190 / 400
"""Of the 400 pairs of plain dice, 20 are draws."""
ROUND = '[[round]]\nbrief = "Go"\n'
ITEM = '[[item]]\nname = "{}"\nside = "{}"\ncost = {}\nbonus = {}\n'


def simulated(calculator, text, flags="", games=1000):
    Path("ours.toml").write_text(f'title = "Ours"\n{text}')
    line = f"situation simulate ours.toml --games {games} --seed 1 --jobs 1 {flags}"
    return calculator(line)["runs"]


def test_a_plain_round_is_breached_as_often_as_the_dice_say(calculator):
    (run,) = simulated(calculator, ROUND, games=4000)
    low, high = run["intervals"]["breach_rate"]
    assert low < BREACH < high and high - low == approx(0.031, abs=0.001)
    assert (run["reached"], run["hopeless"], run["distinct"]) == ({"Round 1": 1}, 0, 400)


def test_branches_choices_and_endings_are_followed(calculator):
    text = f"""
    {ROUND}title = "Door"
    choices = [{{name = "Pay"}}, {{name = "Refuse"}}]
    {ROUND}title = "Inside"
    when = {{breached = "Door"}}
    [[ending]]
    title = "Poorer"
    when = {{chose = "Pay"}}
    [[ending]]
    title = "Prouder"
    """
    (run,) = simulated(calculator, text)
    expected = {"Door": 1, "Inside": BREACH, "Poorer": 0.5, "Prouder": 0.5}
    assert run["reached"] == approx(expected, abs=0.05)


def test_hopeless_counts_only_rounds_that_are_played(calculator):
    text = f'{ROUND}title = "Door"\n{ROUND}defender_mod = 19\nwhen = {{stopped = "Door"}}\n'
    (run,) = simulated(calculator, text)
    assert run["hopeless"] == run["reached"]["Round 2"] == approx(STOP, abs=0.05)


def test_a_team_buys_the_best_that_it_can_afford_unless_it_is_stopped(calculator):
    text = f"attackers = 30\ndefenders = 0\n{ROUND}"
    text += ITEM.format("Key", "attackers", 30, 29) + ITEM.format("Ram", "attackers", 31, 40)
    (run,) = simulated(calculator, text, games=50)
    assert (run["breach_rate"], run["bought"]["attackers"]) == (1, {"Key": 1, "Ram": 0})
    (run,) = simulated(calculator, text, "--no-buying att", games=50)
    assert run["breach_rate"] < 1 and run["bought"]["attackers"] == {"Key": 0, "Ram": 0}


def test_items_that_are_as_good_as_each_other_are_bought_alike(calculator):
    twins = "".join(ITEM.format(name, "attackers", 30, 2) for name in "AB")
    (run,) = simulated(calculator, f"attackers = 30\n{ROUND}{twins}")
    assert run["bought"]["attackers"] == approx({"A": 0.5, "B": 0.5}, abs=0.05)


def test_the_best_purchase_is_the_best_of_every_set_of_items():
    dice = Random(1)
    for most in range(5):
        cards = [
            {"name": str(n), "cost": dice.randrange(20), "bonus": dice.randrange(-1, 6)}
            for n in range(8)
        ]
        sets = [chosen for size in range(most + 1) for chosen in combinations(cards, size)]
        priced = [(sum(c["bonus"] for c in each), -sum(c["cost"] for c in each)) for each in sets]
        for points in range(50):
            best = [basket for basket in baskets(cards, most) if basket.cost <= points][-1]
            assert (best.bonus, -best.cost) == max(p for p in priced if -p[1] <= points)


def test_a_varied_rule_outranks_the_files_rules_and_its_points(calculator):
    text = f"defenders = 40\n[rules]\nsituation.return_divisor = 2\n{ROUND}defender_mod = 99\n"
    plain = "--rule situation.natural_20=0"
    (run,) = simulated(calculator, text, plain, games=5)
    assert run["points"]["defenders"] == [40, 60]
    runs = simulated(calculator, text, f"{plain} --vary situation.return_divisor=1,4", games=5)
    assert [run["points"]["defenders"] for run in runs] == [[40, 80], [40, 50]]
    runs = simulated(calculator, text, f"{plain} --vary start_defenders=10,20", games=5)
    assert [run["points"]["defenders"] for run in runs] == [[10, 15], [20, 30]]

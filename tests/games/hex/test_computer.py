"""The computer player: legal, repeatable, and sensible in positions with one good answer."""

import os
import subprocess
import sys
from random import Random

import pytest

from referee import api
from referee.core.table import copied
from referee.games.hex import computer, keys
from referee.games.hex.computer.outlook import STYLES, Outlook
from referee.games.hex.rules import grid, orders
from tests.driving import keys_in
from tests.games.hex.positions import opened, scenario

ALL_RED = ["rrrrrr.", "rrrrrr.", "rrrrrr.", "rrrrrr.", "rrrrrrb"]
POOR = {"hex.start_money": 0, "hex.income.base": 0, "hex.income.city": 0}


def board_of(*units, house=POOR, **more):
    scenario(*units, **more)
    return opened("map.toml", house)


def play(board, level="normal", seed=0):
    turn = computer.plan_turn(board, level, seed)
    for order in turn:
        orders.carry_out(board, order)
    return turn


def random_board(dice):
    width, height = dice.randint(2, 8), dice.randint(1, 7)
    marks = [dice.choices(".FMC", (6, 2, 2, 3), k=width) for _ in range(height)]
    owners = [[dice.choice("." if mark == "M" else "rb.") for mark in row] for row in marks]
    marks[0][0], marks[-1][-1], owners[0][0], owners[-1][-1] = "BBrb"
    units = [
        f"{dice.choice(('red', 'blue'))} {dice.choice(('tank', 'infantry', 'recon', 'sapper'))} "
        + grid.tile_at(column, row)
        for row in range(height)
        for column in range(width)
        if marks[row][column] in ".FC" and dice.random() < 0.3
    ]
    house = {}
    for key in dice.sample(keys_in(keys), 14):
        if key.read is bool:
            value = dice.random() < 0.5
        elif key is keys.INFANTRY_WATCHES:
            value = dice.choice((1, 3, 5, 6))
        elif any(word in key.name for word in ("cost", "money", "income")):
            value = dice.choice((0, 10, 300))
        else:
            positive = any(word in key.name for word in ("health", "range", "forest", "last"))
            value = dice.choice((1 if positive else 0, 2, 3, 9))
        house[f"hex.{key.name}"] = value
    house["hex.last_turn"] = dice.choice((1, 3, 8))
    return board_of(*units, house=house, terrain=marks, owners=owners)


@pytest.mark.parametrize("seed", range(30))
def test_every_order_is_legal_on_any_map_under_any_house_rules(seed):
    dice = Random(seed)
    board = random_board(dice)
    while not board.state["over"]:
        level, before = dice.choice(computer.LEVELS), copied(board.state)
        if dice.random() < 0.3:  # it may take over a turn that somebody else began
            orders.carry_out(board, dice.choice(orders.legal(board)))
            continue
        turn, advice = computer.plan_turn(board, level, seed), computer.advise(board, level, seed)
        assert board.state == before
        assert advice.order == turn[0]
        assert advice.why.endswith(".")
        assert turn.index(("end-turn",)) == len(turn) - 1
        for order in turn:
            assert order in orders.legal(board)
            orders.carry_out(board, order)


@pytest.mark.parametrize("seed", range(30, 40))
def test_asked_for_one_order_at_a_time_it_still_ends_its_turn(seed):
    board = random_board(Random(seed))
    for _ in range(2000):
        if not board.state["over"]:
            orders.carry_out(board, computer.advise(board, computer.LEVELS[seed % 3], seed).order)
    assert board.state["over"]


def test_a_seed_gives_the_same_play_whatever_the_hash_seed():
    program = (
        "from referee import api\n"
        "game, player = api.HexGame('frontier'), api.hex_player('hard', 3)\n"
        "for _ in range(200):\n"
        "    print(order := player(game))\n"
        "    game = game.after(*order)\n"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
        for hash_seed in "12"
    )
    assert first == second


@pytest.mark.parametrize("level", computer.LEVELS)
def test_different_seeds_give_different_games(level):
    games = set()
    for seed in range(6):
        board = opened("frontier", {})
        games.add(tuple(order for _ in range(8) for order in play(board, level, seed)))
    assert len(games) == 6


def test_a_player_remembers_nothing_between_positions():
    player, game = api.hex_player("Hard", 5), api.HexGame("skirmish")
    first = player(game)
    player(api.HexGame("passes"))
    assert player(game) == first == api.hex_player("hard", 5)(game)


def test_an_unknown_level_and_a_finished_game_are_refused():
    with pytest.raises(api.BadInput, match="No level matches"):
        api.hex_player("brutal")
    over = api.HexGame(house={"hex.last_turn": 1}).after("end-turn").after("end-turn")
    with pytest.raises(api.Illegal, match="over"):
        api.hex_player()(over)


def test_a_tank_fires_rather_than_be_hit_back():
    board = board_of("red tank C3", "blue tank D3", owners=ALL_RED)
    advice = computer.advise(board)
    assert advice.order == ("special", "C3", "D3")
    assert advice.why == "Red Tank C3 can take 6 health from Blue Tank D3 and lose nothing."


def test_it_does_not_throw_a_unit_away():
    board = board_of("red recon C3 health=1", "blue tank D3", owners=ALL_RED)
    assert "attack" not in [order[0] for order in play(board)]


def test_it_reads_the_house_rules_before_it_attacks():
    """In cover of 9 a blow takes 1 health, and the blow back takes 5."""
    terrain = ["B......", ".......", "....F..", ".......", "......B"]
    units = "red tank C3", "blue tank E3"
    for cover, attacks in ((0, True), (9, False)):
        board = board_of(*units, terrain=terrain, owners=ALL_RED, house=POOR | {"hex.cover": cover})
        assert ("attack" in [order[0] for order in play(board)]) == attacks


def test_hard_takes_turns_through_a_pass_to_destroy_a_tank():
    terrain = ["B.MMM..", "..MMM..", ".......", "..MMM..", "..MMM.B"]
    owners = ["rr.....", "rr.....", "rrr....", "rr.....", "rr....b"]
    board = board_of("red tank C3", "red tank B3", "blue tank D3", terrain=terrain, owners=owners)
    play(board, "hard")
    assert board.units_of("blue") == []


def test_it_reconnects_a_city():
    terrain = ["B......", ".......", "..C....", ".......", "......B"]
    owners = ["r......", "r......", "r.r....", ".......", "......b"]
    board = board_of("red infantry A2", terrain=terrain, owners=owners)
    play(board)
    assert "C3" in board.connected("red")


def test_it_guards_a_base_that_the_enemy_could_walk_into():
    board = board_of("red tank A3", "blue recon E1", owners=ALL_RED)
    play(board)
    assert board.units_of("red") == ["A1"]


def test_it_demolishes_a_battery_in_time_for_the_city_to_count():
    board = board_of(
        terrain=["BC.", "..B"],
        owners=["rr.", "..b"],
        more='turn = 29\nbuildings = { B1 = "battery" }',
    )
    while not board.state["over"]:
        play(board)
    assert (board.state["winner"], board.building("B1")) == ("red", None)


@pytest.mark.parametrize("name", ["skirmish", "passes", "frontier"])
def test_it_conquers_an_enemy_that_does_nothing(name):
    board = opened(name, {})
    while not board.state["over"]:
        play(board) if board.side == "blue" else orders.carry_out(board, ("end-turn",))
    assert (board.state["winner"], board.state["won_by"]) == ("blue", "H22")


def test_a_recon_that_evades_into_a_dead_tanks_tile_is_not_expected_to_fire():
    board = board_of("red infantry B2", "blue tank C2", "blue recon G1")
    outlook = Outlook(board, STYLES["normal"], 0)
    assert [threat.fires for threat in outlook.threats_to("B2") if threat.enemy == "C2"] == [True]
    board.units["C2"] = board.units.pop("G1")
    assert outlook.danger(board.units["B2"], "B2", 6, None) == 0

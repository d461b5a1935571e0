"""Small hex positions, and random legal play."""

from functools import cache
from pathlib import Path
from random import Random

from referee import api
from referee.engine import rulebook
from referee.engine.rulebook import house_rules
from referee.games.hex import scenario as scenarios

OPEN = ["B......", ".......", ".......", ".......", "......B"]


def scenario(*units, terrain=OPEN, owners=None, more=""):
    """Write a scenario. A unit is "red tank C3 health=7"; by default only the bases are owned."""
    if owners is None:
        sides = iter("rb")
        owners = ["".join(next(sides) if mark == "B" else "." for mark in row) for row in terrain]
    text = f'name = "Trial"\n{more}\n'
    for name, rows in (("terrain", terrain), ("owners", owners)):
        text += f'{name} = """\n' + "".join(f"{' '.join(row)}\n" for row in rows) + '"""\n'
    for unit in units:
        side, kind, at, *stats = unit.split()
        text += (
            f'[[unit]]\nside = "{side}"\ntype = "{kind}"\nat = "{at}"\n' + "\n".join(stats) + "\n"
        )
    Path("map.toml").write_text(text)
    return "hex start map.toml"


FULL = {"infantry": (6, 4), "tank": (10, 3), "recon": (4, 5), "sapper": (4, 4), "battery": (6, 3)}


def check_invariants(facts):
    def mark(tile):
        return facts["terrain"][int(tile[1:]) - 1][ord(tile[0]) - ord("A")]

    assert all(0 <= money <= 500 for money in facts["money"].values())
    assert all(mark(tile) != "M" for tile in (*facts["units"], *facts["owners"]))
    standing = facts["buildings"] | facts["demolishing"]
    assert all(mark(tile) == "C" for tile in (*standing, *facts["orders"]))
    assert not standing.keys() & facts["orders"].keys()
    batteries = {tile for tile, unit in facts["units"].items() if unit["type"] == "battery"}
    assert batteries == {tile for tile, kind in standing.items() if kind == "battery"}
    assert all(facts["units"][tile]["side"] == facts["owners"][tile] for tile in batteries)
    for unit in facts["units"].values():
        health, supply = FULL[unit["type"]]
        assert 1 <= unit["health"] <= health
        assert 0 <= unit["supply"] <= supply
        assert unit["moves"] >= 0
    assert facts["turn"] <= 30


@cache
def random_game(seed, name):
    """The orders of a whole game of seeded random play, and its final position."""
    rng, game, orders = Random(seed), api.HexGame(name), []
    weights = {"attack": 8, "special": 3, "move": 8, "buy": 2, "build": 2, "demolish": 0.2}
    while legal := game.orders():
        verbs = sorted({order[0] for order in legal})
        (verb,) = rng.choices(verbs, [weights.get(verb, 1) for verb in verbs])
        orders.append(rng.choice([order for order in legal if order[0] == verb]))
        game = game.after(*orders[-1])
        check_invariants(game.facts())
    return orders, game.facts()


def opened(name, house):
    rules = house_rules("hex", {}, rulebook.typed_settings(house))
    return scenarios.opened(scenarios.read(scenarios.locate(name)), rules)

"""Passing the turn."""

from referee.core import values
from referee.core.command import Command, under_way
from referee.core.errors import BadInput, Remedy
from referee.core.fields import Inputs
from referee.core.form import Form
from referee.core.result import Result, changed
from referee.core.table import Table
from referee.games.quiz import keys, state, view
from referee.games.quiz.fields import PLAYER
from referee.games.quiz.participants import ask_player, player_in
from referee.games.quiz.state import QUIZ


def ask_turn(form: Form) -> None:
    game = under_way(form, QUIZ)
    if form.value(PLAYER):
        ask_player(form, game, state.standing(game))


def turn(table: Table, inputs: Inputs) -> Result:
    """Begin the next player's turn, or a named player's, and refill their AP."""
    game = under_way(table, QUIZ)
    left = state.standing(game)
    if not left:
        raise BadInput("Nobody is playing yet.", Remedy("add a player", "quiz.player", "NAME"))
    if inputs.has(PLAYER):
        name = player_in(game, inputs)
    elif left[0] == game.get("to_play") and len(left) > 1:
        name = left[1]
    else:
        name = left[0]
    game["to_play"] = name
    game["turn"] += 1
    changes = []
    for unit_name in state.units_of(game, name):
        unit = game["units"][unit_name]
        changes += changed(f"{unit_name}, AP", unit["ap"], unit["turn_ap"])
        unit["ap"] = unit["turn_ap"]
    gain = table.rules[keys.TURN_BP]
    player = game["players"][name]
    paid = changed(f"{name}'s BP", player["bp"], player["bp"] + gain)
    player["bp"] = values.within_limit(player["bp"] + gain, "BP")
    step = table.rules.step("QR11", f"A new turn refills AP and adds {gain} BP.", keys.TURN_BP)
    return Result(
        f"Turn {game['turn']}: {name} to play.",
        changes + paid,
        [step],
        {"to_play": name},
        summary=f"The turn passes to {name}.{view.totals(paid)}",
    )


TURN = Command("quiz.turn", turn, "quiz turn", (PLAYER,), key="t", label="next turn", ask=ask_turn)

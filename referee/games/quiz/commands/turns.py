"""Passing the turn."""

from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.errors import BadInput
from referee.core.result import Result, changed
from referee.games.quiz import keys, state, view
from referee.games.quiz.fields import PLAYER
from referee.games.quiz.participants import pick_player
from referee.games.quiz.state import QUIZ


def turn(call: Call) -> Result:
    """Begin the next player's turn, or a named player's, and refill their AP."""
    game = under_way(call, QUIZ)
    left = state.standing(game)
    if not left:
        raise BadInput("Nobody is playing yet; add them with `quiz player NAME`.")
    if call.value(PLAYER._replace(parse=str)):
        name = pick_player(call, game, left)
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
    gain = call.rules[keys.TURN_BP]
    changes += state.set_bp(game, name, game["players"][name]["bp"] + gain)
    step = call.rules.step("QR11", f"A new turn refills AP and adds {gain} BP.", keys.TURN_BP)
    return Result(
        f"Turn {game['turn']}: {name} to play.",
        changes,
        [step],
        {"to_play": name},
        summary=f"The turn passes to {name}.{view.totals(changes)}",
    )


TURN = Command("quiz.turn", turn, "quiz turn", (PLAYER,), key="t", label="next turn")

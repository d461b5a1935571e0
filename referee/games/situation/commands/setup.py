"""The commands that begin and finish a game."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import Form, named, number
from referee.core.names import counted, distinct
from referee.core.result import Result
from referee.games.situation import participants, view
from referee.games.situation.participants import POINTS
from referee.games.situation.rules import SIDES
from referee.games.situation.state import (
    SITUATION,
    budgets,
    team,
)

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Form.OPTION) for s in SIDES}
ROUNDS = number("rounds", "Rounds to play (0: until you say)", values.stat)


def start(call: Call) -> Result:
    """Begin a game with team names, budgets and a number of rounds."""
    make_way(call, SITUATION)
    names = {side: call.ask(NAMES[side], side.title()) for side in SIDES}
    distinct(names.values(), "teams")
    game, steps = participants.fresh(call, ask=True)
    for side in SIDES:
        game["names"][side] = names[side]
    game["rounds"] = call.ask(ROUNDS, 0)
    length = f", over {counted(game['rounds'], 'round')}" if game["rounds"] else ""
    sides = " against ".join(f"{team(game, side)} on {game[side]}" for side in SIDES)
    return Result(f"A new game: {sides}{length}.", steps=steps, data=budgets(game)._asdict())


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    game = finish(call, SITUATION)
    why = "No winner is declared: the return compounds, so points favour the Defenders."
    return Result(
        f"Game over. {view.closing(game)}",
        steps=[call.rules.step("SR3", why)],
        data=view.facts(game),
        blocks=[view.tally(game)],
    )


COMMANDS = (
    Command(
        "situation.start",
        start,
        "situation start --attacker-name Red --defenders 40 --rounds 5",
        (*POINTS.values(), ROUNDS, *NAMES.values(), AGAIN),
        key="S",
    ),
    Command("situation.end", end, "situation end", key="E"),
)

"""The command with which the referee changes anything tracked."""

from functools import partial

from referee.core import values
from referee.core.command import Command
from referee.core.errors import BadInput, flag
from referee.core.fields import Inputs, Syntax, named
from referee.core.form import Form
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.core.stats import count
from referee.core.table import Table
from referee.games.situation import items, participants, view
from referee.games.situation.participants import SIDE
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SituationState,
    budgets,
    held,
    item_name,
    team,
)

POINTS = count("points", "points", most=values.MAX_POINTS, rule="SR2", flags=("to", "by"))
HIGH_ALERT = count("high_alert", "High Alert")
ROUNDS = count("rounds", "rounds")
NAME = named("name", "The team's name", Syntax.OPTION)
DISCARD = named("discard", "An item to discard unused", Syntax.OPTION)
_OF_A_TEAM = [*POINTS.fields, NAME]
_OF_THE_GAME = [*HIGH_ALERT.fields, *ROUNDS.fields]


def ask_adjust(form: Form) -> None:
    game, _ = participants.current(form)
    names = [name for side in SIDES for name in held(game, side)]
    discard = DISCARD._replace(
        parse=partial(items.find_held, game, names), options=items.among(game, names).options
    )
    form.some([*_OF_A_TEAM, *_OF_THE_GAME, discard])
    if form.gave(SIDE) or Inputs(form.inputs).has(*_OF_A_TEAM):
        participants.ask_side(form, game)


def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    game, steps = participants.current(table)
    changes: list[Change] = []
    if inputs.has(*_OF_A_TEAM):
        changes += _adjust_team(game, participants.side_in(inputs), inputs)
    alert = HIGH_ALERT.adjusted(game["high_alert"], inputs, "High Alert")
    changes += changed("High Alert", game["high_alert"], alert)
    game["high_alert"] = alert
    if inputs.has(*ROUNDS.fields):
        changes += _adjust_rounds(game, inputs)
    if inputs.has(DISCARD):
        name = inputs.among(DISCARD, game["items"], "held item")
        changes.append(Change(item_name(game, name), "held", "discarded"))
        del game["items"][name]
    ending = view.ending_blocks(game) if inputs.has(*ROUNDS.fields) else []
    return adjusted(changes, steps, budgets(game)._asdict())._replace(blocks=ending)


def _adjust_team(game: SituationState, side: Side, inputs: Inputs) -> list[Change]:
    points = POINTS.adjusted(game[side], inputs, f"The {side.title()}' budget")
    name = inputs.get(NAME, game["names"][side])
    changes = changed(team(game, side), game[side], points)
    changes += changed(f"{side.title()}' name", game["names"][side], name)
    game[side], game["names"][side] = points, name
    distinct([game["names"][each] for each in SIDES], "teams")
    return changes


def _adjust_rounds(game: SituationState, inputs: Inputs) -> list[Change]:
    """More rounds reopen a game that ran out of them, but not one that the referee ended."""
    rounds = ROUNDS.adjusted(game["rounds"], inputs, "The number of rounds")
    if ROUNDS.by and inputs.has(ROUNDS.by) and not (game["rounds"] and rounds):
        raise BadInput(
            "0 rounds means no agreed end, so it cannot be added to.", flag("set it", "--rounds N")
        )
    ended_early = game["over"] and not 0 < game["rounds"] <= game["round"]
    over = ended_early or 0 < rounds <= game["round"]
    changes = changed("Rounds", game["rounds"], rounds) + changed("Game over", game["over"], over)
    game["rounds"], game["over"] = rounds, over
    if "story" in game:
        game["story"]["to_the_end"] = False
    return changes


COMMANDS = (
    Command(
        "situation.adjust",
        adjust,
        "situation adjust attackers --by -5",
        (SIDE, *_OF_A_TEAM, *_OF_THE_GAME, DISCARD),
        key="j",
        ask=ask_adjust,
    ),
)

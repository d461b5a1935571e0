"""The commands that begin, end and simulate a game."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.core.command import AGAIN, Command, Simulator, finish
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.explain import HouseRules
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, choice, stored
from referee.core.form import Form
from referee.core.result import Move, Result
from referee.core.table import Table
from referee.core.values import Data
from referee.games.hex import scenario, view
from referee.games.hex.commands import players
from referee.games.hex.commands.players import COMPUTER, LEVEL, NO_SIDE, PHONES, SEED
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX, LEVELS, SIDES, USUAL_LEVEL, awaits_computer

if TYPE_CHECKING:
    from referee.core.playtest import Study


SCENARIO = Field(
    "scenario",
    "A scenario file, or skirmish, passes, frontier or valley",
    str,
    Syntax.ARGUMENT,
    takes=Takes.FILE,
)
MAP = stored("map", "the scenario as it was read", Data)._replace(depends_on=[SCENARIO.name])
"""It is kept as it was typed, and `scenario.opened` checks its shape."""

_WHO_PLAYS = (
    Option(NO_SIDE, "Two people"),
    Option("blue", "You as red, against the computer"),
    Option("red", "You as blue, against the computer"),
)


_PHONES = PHONES._replace(default="as-they-come", carried=True)


def ask_start(form: Form) -> None:
    name = form.ask(
        SCENARIO.reading(scenario.locate),
        text="Which scenario?",
        options=scenario.menu,
        other="Type a file's path",
        suggested=scenario.SUGGESTED,
    )
    gone = name not in scenario.built_in() and not Path(name).exists()
    document = (form.value(MAP) if gone else None) or scenario.read(name)
    form.keep(MAP, scenario.under_house_rules(document, form.rules))
    _opened(form, Inputs(form.inputs))
    form.value(_PHONES)
    side = form.also_ask(COMPUTER, NO_SIDE, text="Who plays?", options=_WHO_PLAYS)
    (form.also_ask if side in SIDES else form.value)(LEVEL, USUAL_LEVEL)
    form.value(SEED)
    players.ask_seed(form, None)


def _opened(table: Table, inputs: Inputs) -> Board:
    try:
        return scenario.opened(inputs[MAP], table.rules)
    except BadInput as error:
        raise BadInput(f"{inputs[SCENARIO]}: {error}") from None


def _own_rules(rules: HouseRules) -> list[str]:
    """What the scenario's [rules] set, and which of them the referee's own outrank."""
    in_force, said = rules.own_in_force(), []
    if settings := [f"{key} = {str(value).lower()}" for key, value in in_force.items()]:
        said.append(f"This scenario has its own rules: {', '.join(settings)}.")
    if outranked := [key for key in rules.own if key not in in_force]:
        said.append(f"Your house rules outrank the scenario's {', '.join(outranked)}.")
    return said


def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game from a built-in scenario or a file. Red plays first."""
    board = _opened(table, inputs)
    state = table.put(HEX, board.state)
    players.settle(state, inputs)
    verdict = f"{state['name']} begins: {view.standing(state)}."
    if "computer" in state:
        verdict += f" The computer plays {state['computer']}."
    reminders = _own_rules(board.rules)
    if "computer" not in state and inputs.has(LEVEL, SEED):
        give = Remedy("give it one", "hex.adjust", "--computer blue")
        reminders.append(Advice("The computer has no side.", give))
    result = Result(
        verdict,
        board.changes,
        board.steps,
        view.turn_facts(state),
        reminders=reminders,
        follow_ups=[Move("draw the map", "hex.show", key="h")],
    )
    if awaits_computer(state):
        return players.with_reply(state, result, f"{state['name']} begins.")
    return result


def end(table: Table, inputs: Inputs) -> Result:
    """Stop the game where it stands."""
    state = finish(table, HEX)
    return Result(
        f"Game over on turn {state['turn']}: {view.outcome(state)}.", data=view.turn_facts(state)
    )


SIMULATED = SCENARIO._replace(name="map")
PLAYERS = {side: choice(side, f"How well {side} plays, if not normal", LEVELS) for side in SIDES}


def simulate(form: Form) -> "Study":
    """Have the computer play a map against itself many times, to see how it is balanced.

    It plays 100 games unless you give --games.
    """
    from referee.games.hex.simulation import MapStudy

    name = form.ask(
        SIMULATED, text="Which scenario?", options=scenario.menu, other="Type a file's path"
    )
    levels = {side: form.value(PLAYERS[side], USUAL_LEVEL) for side in SIDES}
    return MapStudy(name, scenario.read(name), levels)


SIMULATOR = Simulator(
    simulate, "hex simulate skirmish --games 2 --blue easy", (SIMULATED, *PLAYERS.values())
)


COMMANDS = (
    Command(
        "hex.start",
        start,
        "hex start skirmish",
        (SCENARIO, MAP, AGAIN, *players.SETTINGS),
        key="S",
        ask=ask_start,
    ),
    Command("hex.end", end, "hex end", key="E"),
)

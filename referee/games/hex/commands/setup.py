"""The commands that begin, end and simulate a game, and the settings of who plays it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.core.command import AGAIN, command, finish, simulator
from referee.core.errors import Advice, Remedy, reading
from referee.core.fields import Field, Inputs, Option, Syntax, choice, path, stored
from referee.core.form import Form
from referee.core.result import Move, Result
from referee.core.table import Table
from referee.core.values import Data
from referee.games.hex import opponent, scenario, view
from referee.games.hex.opponent import LEVEL, SEED
from referee.games.hex.rules.board import Board
from referee.games.hex.state import (
    HEX,
    LEVELS,
    PHONE_ORDERS,
    SIDES,
    USUAL_LEVEL,
    HexState,
    awaits_computer,
)

if TYPE_CHECKING:
    from referee.core.playtest import Study


SCENARIO = path(
    "scenario", "A scenario file, or skirmish, passes, frontier or valley", Syntax.ARGUMENT
)
MAP = stored("map", "the scenario as it was read", Data)._replace(depends_on=[SCENARIO.name])
"""It is kept as it was typed, and `scenario.opened` checks its shape."""

COMPUTER: Field[str] = choice("computer", "The side that the computer plays", [*SIDES, "none"])
PHONES = choice("phones", "How orders from phones are taken", PHONE_ORDERS)
SETTINGS: list[Field[Any]] = [COMPUTER, LEVEL, SEED, PHONES]
_WHO_PLAYS = (
    Option("none", "Two people"),
    Option("blue", "You as red, against the computer"),
    Option("red", "You as blue, against the computer"),
)


def ask_seed(form: Form, game_seed: int | None) -> None:
    """Give a seed to a computer that is given a side. A correction keeps the seed."""
    if form.inputs.get(COMPUTER.name) in SIDES and not form.gave(SEED):
        seed = form.value(SEED._replace(carried=True)) if game_seed is None else game_seed
        form.keep(SEED, opponent.drawn_seed(form) if seed is None else seed)


def settle(state: HexState, inputs: Inputs) -> None:
    """Change who plays, and how."""
    side = inputs.get(COMPUTER)
    if side in SIDES:
        state["computer"] = side
    elif side:
        state.pop("computer", None)
    if level := inputs.get(LEVEL):
        state["level"] = level
    if phones := inputs.get(PHONES):
        state["phones"] = phones
    if inputs.has(SEED):
        state["seed"] = inputs[SEED]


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
    form.value(PHONES._replace(default="as-they-come", carried=True))
    side = form.value(COMPUTER, "none", text="Who plays?", options=_WHO_PLAYS, also_ask=True)
    form.value(LEVEL, USUAL_LEVEL, also_ask=side in SIDES)
    form.value(SEED)
    ask_seed(form, None)


def _opened(table: Table, inputs: Inputs) -> Board:
    with reading(inputs[SCENARIO]):
        return scenario.opened(inputs[MAP], table.rules)


@command("hex.start", "skirmish", (SCENARIO, MAP, AGAIN, *SETTINGS), key="S", ask=ask_start)
def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game from a built-in scenario or a file. Red plays first."""
    board = _opened(table, inputs)
    state = table.put(HEX, board.state)
    settle(state, inputs)
    verdict = f"{state['name']} begins: {view.standing(state)}."
    reminders = board.rules.own_in_words()
    if "computer" in state:
        verdict += f" The computer plays {state['computer']}."
    elif inputs.has(LEVEL, SEED):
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
        return opponent.with_reply(state, result, f"{state['name']} begins.")
    return result


@command("hex.end", "", key="E")
def end(table: Table, inputs: Inputs) -> Result:
    """Stop the game where it stands."""
    state = finish(table, HEX)
    verdict = f"Game over on turn {state['turn']}: {view.outcome(state)}."
    return Result(verdict, data=view.turn_facts(state))


SIMULATED = SCENARIO._replace(name="map")
PLAYERS = {side: choice(side, f"How well {side} plays, if not normal", LEVELS) for side in SIDES}


@simulator("skirmish --games 2 --blue easy", (SIMULATED, *PLAYERS.values()))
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

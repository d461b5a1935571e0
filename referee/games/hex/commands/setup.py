"""The commands that begin and end a game."""

from pathlib import Path

from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.fields import Field, Form, Option, Takes, stored
from referee.core.result import Result
from referee.core.values import Data
from referee.games.hex import scenario, view
from referee.games.hex.state import HEX

SCENARIO = Field(
    "scenario",
    "A scenario file, or skirmish, passes or frontier",
    scenario.locate,
    Form.ARGUMENT,
    takes=Takes.FILE,
)
MAP = stored("map", "the scenario as it was read", Data)
"""It is kept as it was typed, and `scenario.opened` checks its shape."""


def _own_rules(rules: HouseRules) -> list[str]:
    """What the scenario's [rules] set, and which of them the referee's own outrank."""
    in_force, said = rules.own_in_force(), []
    if settings := [f"{key} = {str(value).lower()}" for key, value in in_force.items()]:
        said.append(f"This scenario has its own rules: {', '.join(settings)}.")
    if outranked := [key for key in rules.own if key not in in_force]:
        said.append(f"Your house rules outrank the scenario's {', '.join(outranked)}.")
    return said


def start(call: Call) -> Result:
    """Begin a game from a built-in scenario or a file. Red plays first."""
    make_way(call, HEX)
    known = scenario.built_in()
    offered = reversed(known) if call.mode.prompting else ()
    options = [Option(name, scenario.read(name)["name"]) for name in offered]
    field = SCENARIO._replace(parse=str) if call.exact_names else SCENARIO
    name = call.ask(field, text="Which scenario?", options=options, other="Type a file's path")
    gone = name not in known and not Path(name).exists()
    document = call.recorded(MAP, SCENARIO, name, gone=gone)
    if document is None:
        document = scenario.read(name)
    try:
        board = scenario.opened(document, call.rules)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    call.keep(MAP, document)
    call.rules = board.rules
    state = call.put(HEX, board.state)
    verdict = f"{state['name']} begins: {view.standing(state)}."
    reminders = _own_rules(call.rules)
    if call.flagged(SCENARIO):
        reminders.append("`hex show` draws the map.")
    return Result(
        verdict,
        board.changes,
        board.steps,
        view.turn_facts(state),
        reminders=reminders,
    )


def end(call: Call) -> Result:
    """Stop the game where it stands."""
    state = finish(call, HEX)
    return Result(
        f"Game over on turn {state['turn']}: {view.outcome(state)}.", data=view.turn_facts(state)
    )


COMMANDS = (
    Command("hex.start", start, "hex start skirmish", (SCENARIO, MAP, AGAIN), key="S"),
    Command("hex.end", end, "hex end", key="E"),
)

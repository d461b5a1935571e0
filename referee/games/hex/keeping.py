"""The commands that begin and end games and turns."""

from pathlib import Path

from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.display import Block, Paragraph
from referee.core.errors import BadInput, Cancelled, Illegal
from referee.core.fields import Field, Form, Option, choice, switch
from referee.core.result import Result
from referee.games.hex import scenario, turns, view
from referee.games.hex.choosing import playing
from referee.games.hex.state import SIDES, Table

SCENARIO = Field(
    "scenario", "A scenario file, or skirmish, passes or frontier", scenario.locate, Form.ARGUMENT
)
MAP = Field("map", "the scenario as it was read", dict, Form.STORED)
SIDE = choice("side", "The side whose turn should be ending", SIDES, Form.ARGUMENT)


def start(call: Call) -> Result:
    """Begin a game from a built-in scenario or a file. Red plays first."""
    make_way(call, "hex")
    known = scenario.built_in()
    offered = reversed(known) if call.mode.prompting else ()
    options = [Option(name, scenario.read(name)["name"]) for name in offered]
    field = SCENARIO._replace(parse=str) if call.mode.replaying else SCENARIO
    name = call.ask(field, text="Which scenario?", options=options, other="Type a file's path")
    gone = name not in known and not Path(name).exists()
    document = call.recorded(MAP, SCENARIO, name, gone=gone) or scenario.read(name)
    try:
        board = scenario.set_up(document, call.rules)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    call.keep(MAP, document)
    turns.begin(board)
    table = call.put("hex", board.table)
    verdict = f"{table['name']} begins: {view.standing(table)}."
    return Result(
        verdict,
        board.changes,
        board.steps,
        _position(table),
        reminders=["`hex show` draws the map."],
    )


def _position(table: Table) -> dict[str, object]:
    return {key: table.get(key) for key in ("turn", "to_play", "money", "winner")}


def end_turn(call: Call) -> Result:
    """End a side's turn and begin the other's: captures, upkeep, income and resupply."""
    board = playing(call)
    side, table = board.side, board.table
    if call.value(SIDE, side) != side:
        raise Illegal("HR16", f"It is {side}'s turn, not {call.value(SIDE)}'s.")
    warnings = turns.supply_warnings(board)
    intro: list[Block] = [Paragraph(warning, "yellow") for warning in warnings]
    # Named for the turn, so that a yes cannot end the next one if another terminal ends this.
    question = f"End {side}'s turn {table['turn']}?"
    if not call.ask(switch(question, question, Form.PASSING), True, intro=lambda: intro):
        raise Cancelled
    call.keep(SIDE, side)
    captured = turns.end(board)
    if table["over"]:
        verdict, warnings = f"The game is over: {view.outcome(table)}.", []
    else:
        verdict = f"{side.title()}'s turn ends. Now {view.standing(table)}."
    data = _position(table) | {"captured": captured}
    return Result(verdict, board.changes, board.steps, data, reminders=warnings)


def end(call: Call) -> Result:
    """Stop the game where it stands."""
    table: Table = finish(call, "hex")
    return Result(
        f"Game over on turn {table['turn']}: {view.outcome(table)}.", data=_position(table)
    )


COMMANDS = (
    Command("hex.end-turn", end_turn, "hex end-turn red", (SIDE,), key="t"),
    Command("hex.start", start, "hex start skirmish", (SCENARIO, MAP, AGAIN), key="S"),
    Command("hex.end", end, "hex end", key="E"),
)

"""`hex end-turn`: from one side's turn to the other's."""

from referee.core.audience import EVERYONE
from referee.core.command import Command
from referee.core.display import Block, Paragraph, Style
from referee.core.errors import Cancelled, Illegal
from referee.core.fields import Inputs, Syntax, choice, switch
from referee.core.form import Form
from referee.core.names import listed
from referee.core.result import Result
from referee.core.table import Table
from referee.games.hex import view
from referee.games.hex.commands.players import with_reply
from referee.games.hex.participants import playing
from referee.games.hex.rules import prospects, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import SIDES

SIDE = choice("side", "The side whose turn should be ending", SIDES, Syntax.ARGUMENT)
_SURE = switch("end turn", "End the turn?", Syntax.PASSING)


def _last_look(board: Board) -> list[Block]:
    """What a side should know before it ends its turn."""
    lines = turns.supply_warnings(board)
    if idle := prospects.yet_to_act(board):
        names = [f"{board.units[tile]['type'].title()} {tile}" for tile in idle]
        lines.insert(0, f"Yet to act: {listed(names)}.")
    return [Paragraph(line, Style.WARNING, audience=EVERYONE) for line in lines]


def _captures(ending: turns.Ending) -> list[str]:
    return [f"{side.title()} captures {listed(tiles)}." for side, tiles in ending.captured.items()]


def _gains(board: Board, ending: turns.Ending) -> str:
    """The captures and the income, in a sentence each."""
    said = _captures(ending) or ["Nothing is captured."]
    if income := ending.income:
        sources = ", ".join(f"{source} ${amount}" for source, amount in income.earned.items())
        earned = f"${sum(income.earned.values())} ({sources})" if sources else "nothing"
        lost = f", and loses ${income.lost} over the cap" if income.lost else ""
        said.append(f"{board.side.title()} earns {earned}{lost}.")
    return " ".join(said)


def _ending(table: Table, inputs: Inputs) -> Board:
    board = playing(table)
    if inputs.get(SIDE, board.side) != board.side:
        raise Illegal("HR16", f"It is {board.side}'s turn, not {inputs[SIDE]}'s.")
    return board


def ask_end_turn(form: Form) -> None:
    form.value(SIDE)
    board = _ending(form, Inputs(form.inputs))
    question = f"End {board.side}'s turn {board.state['turn']}?"
    if not form.ask(_SURE, True, text=question, intro=lambda: _last_look(board), seat=board.side):
        raise Cancelled
    form.keep(SIDE, board.side)


def end_turn(table: Table, inputs: Inputs) -> Result:
    """End a side's turn and begin the other's: captures, upkeep, income and resupply."""
    board = _ending(table, inputs)
    side, state = board.side, board.state
    ending = turns.end(board)
    gains = _gains(board, ending)
    if state["over"]:
        verdict, warnings = f"The game is over: {view.outcome(state)}. {gains}", []
    else:
        verdict = f"{side.title()}'s turn ends. {gains} Now {view.standing(state)}."
        warnings = turns.defenceless(board, side)
    captured = [tile for tiles in ending.captured.values() for tile in tiles]
    data = view.turn_facts(state) | {"captured": captured}
    result = Result(verdict, board.changes, board.steps, data, reminders=warnings)
    opening = " ".join([f"{side.title()}'s turn ends.", *_captures(ending)])
    return with_reply(state, result, opening, passing=warnings)


COMMANDS = (
    Command("hex.end-turn", end_turn, "hex end-turn red", (SIDE,), key="t", ask=ask_end_turn),
)

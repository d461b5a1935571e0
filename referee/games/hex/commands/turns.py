"""`hex end-turn`: from one side's turn to the other's."""

from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import Block, Paragraph, Style
from referee.core.errors import Cancelled, Illegal
from referee.core.fields import Form, choice, switch
from referee.core.result import Result
from referee.games.hex import view
from referee.games.hex.participants import playing
from referee.games.hex.rules import turns
from referee.games.hex.state import SIDES

SIDE = choice("side", "The side whose turn should be ending", SIDES, Form.ARGUMENT)


def end_turn(call: Call) -> Result:
    """End a side's turn and begin the other's: captures, upkeep, income and resupply."""
    board = playing(call)
    side, state = board.side, board.state
    if call.value(SIDE, side) != side:
        raise Illegal("HR16", f"It is {side}'s turn, not {call.value(SIDE)}'s.")
    warnings = turns.supply_warnings(board)
    intro: list[Block] = [Paragraph(warning, Style.WARNING) for warning in warnings]
    # Named for the turn, so that a yes cannot end the next one if another terminal ends this.
    question = f"End {side}'s turn {state['turn']}?"
    sure = switch(question, question, Form.PASSING)
    if not call.ask(sure, True, intro=lambda: intro, seat=side):
        raise Cancelled
    call.keep(SIDE, side)
    captured = turns.end(board)
    if state["over"]:
        verdict, warnings = f"The game is over: {view.outcome(state)}.", []
    else:
        verdict = f"{side.title()}'s turn ends. Now {view.standing(state)}."
    data = view.turn_facts(state) | {"captured": captured}
    return Result(verdict, board.changes, board.steps, data, reminders=warnings)


COMMANDS = (Command("hex.end-turn", end_turn, "hex end-turn red", (SIDE,), key="t"),)

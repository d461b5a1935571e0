"""The commands that give orders during a turn, and `end-turn`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from referee.core.command import command
from referee.core.display import EVERYONE, Block, Paragraph, Side, Style
from referee.core.errors import BadInput, Cancelled, Illegal, NotAllowed, Remedy
from referee.core.fields import Field, Inputs, Option, Syntax, choice, named, switch
from referee.core.form import Form
from referee.core.result import Result, in_verdict
from referee.core.table import Table
from referee.core.values import Data, listed
from referee.games.hex import opponent, view
from referee.games.hex.participants import (
    FROM,
    TILE,
    TO,
    ask_aim,
    ask_own_unit,
    ask_tile,
    playing,
    site_options,
)
from referee.games.hex.rules import actions, economy, grid, movement, prospects, turns
from referee.games.hex.rules.board import Board, Objection, uphold
from referee.games.hex.state import BUYABLE, KINDS, REACTIONS, SIDES, TYPES, Terrain

Word = TypeVar("Word", bound=str)

DIRECTION = named("direction", "Which way does overwatch face?").reading(grid.read_direction)
TYPE = choice("type", "Which unit?", TYPES, Syntax.ARGUMENT)
KIND = choice("kind", "Which building?", KINDS, Syntax.ARGUMENT)


def _ruled(board: Board, verdict: str, data: Data | None = None) -> Result:
    return Result(verdict, board.changes, board.steps, data or {})


def _paid(board: Board, did: str) -> Result:
    who, money = board.side.title(), board.state["money"][board.side]
    summary = f"{who} {did}, and has ${money} left."
    return _ruled(board, f"{who} {did}.", {"money": money})._replace(summary=summary)


def ask_move(form: Form) -> None:
    ask_aim(form, playing(form), prospects.moves, movement.mover_objection, "Where to?")


@command("hex.move", "B2 C3", (FROM, TO), key="v", ask=ask_move)
def move(table: Table, inputs: Inputs) -> Result:
    """Move a unit by the cheapest legal path."""
    board = playing(table)
    start, end = board.tile(inputs[FROM]), board.tile(inputs[TO])
    verdict = movement.move(board, start, end)
    board.changes = in_verdict(board.changes)
    return _ruled(board, verdict, {"moves": board.units[end]["moves"]})


def ask_react(form: Form) -> None:
    board = playing(form)
    tile = ask_own_unit(form, board, TILE, prospects.reaction)
    uphold(actions.reaction_objection(board, tile))
    if REACTIONS[board.units[tile]["type"]] == "overwatch":
        options = []
        for way in grid.DIRECTIONS:
            label = f"{way:<2} watches {actions.watch_in_words(board.overlooked(tile, way))}"
            options.append(Option(way, label, tile=board.land.around(tile).get(way, "")))
        needs = "Overwatch needs a DIRECTION: N, NE, SE, S, SW or NW."
        form.ask(DIRECTION, options=options, needs=needs, seat=board.side)
    elif form.gave(DIRECTION):
        raise BadInput("Only overwatch faces a direction.", Remedy("arm it", "hex.react", tile))


@command("hex.react", "B3 SE", (TILE, DIRECTION), key="r", ask=ask_react)
def react(table: Table, inputs: Inputs) -> Result:
    """Arm a unit's reaction: overwatch in a direction, Evade, or self-destruct."""
    board = playing(table)
    return _ruled(board, actions.react(board, board.tile(inputs[TILE]), inputs.get(DIRECTION)))


def ask_repair(form: Form) -> None:
    ask_own_unit(form, playing(form), TILE, prospects.repair)


@command("hex.repair", "B3", (TILE,), key="e", ask=ask_repair)
def repair(table: Table, inputs: Inputs) -> Result:
    """Repair a unit on a city or base."""
    board = playing(table)
    tile = board.tile(inputs[TILE])
    return _ruled(board, actions.repair(board, tile), {"health": board.units[tile]["health"]})


def _ask_purchase(
    form: Form,
    field: Field[Word],
    words: Sequence[Word],
    objection: Callable[[Board, Word, str], Objection],
    terrains: Sequence[Terrain],
) -> None:
    """Ask what and where. Something that no tile can take now is marked out."""
    board = playing(form)

    def menu() -> list[Option]:
        lines = []
        for option in (each for each in field.options if each.value in words):
            reasons = [site.out for site in site_options(board, terrains, objection, option.value)]
            reasons = reasons or [f"{board.side.title()} owns no site for it."]
            lines.append(option._replace(out=reasons[0] if all(reasons) else ""))
        if all(option.out for option in lines):
            raise NotAllowed(lines[0].out)
        return lines

    what = form.ask(field, options=menu, seat=board.side)
    ask_tile(form, board, TILE, partial(site_options, board, terrains, objection, what))


def ask_buy(form: Form) -> None:
    _ask_purchase(form, TYPE, BUYABLE, economy.buy_objection, ("base", "city"))


@command("hex.buy", "tank A3", (TYPE, TILE), key="b", ask=ask_buy)
def buy(table: Table, inputs: Inputs) -> Result:
    """Buy a unit on the main base or a connected factory."""
    board = playing(table)
    economy.buy(board, inputs[TYPE], board.tile(inputs[TILE]))
    return _paid(board, f"buys {inputs[TYPE].title()} at {inputs[TILE]}")


def ask_build(form: Form) -> None:
    _ask_purchase(form, KIND, KINDS, economy.build_objection, ("city",))


@command("hex.build", "factory B3", (KIND, TILE), key="f", ask=ask_build)
def build(table: Table, inputs: Inputs) -> Result:
    """Order a factory, a power plant or a battery in a connected city."""
    board = playing(table)
    economy.build(board, inputs[KIND], board.tile(inputs[TILE]))
    return _paid(board, f"orders a {inputs[KIND].replace('-', ' ')} at {inputs[TILE]}")


def ask_demolish(form: Form) -> None:
    board = playing(form)
    ask_tile(form, board, TILE, partial(site_options, board, ["city"], economy.demolish_objection))


@command("hex.demolish", "B3", (TILE,), key="d", ask=ask_demolish)
def demolish(table: Table, inputs: Inputs) -> Result:
    """Demolish a building, for free."""
    board = playing(table)
    return _ruled(board, economy.demolish(board, board.tile(inputs[TILE])))


SIDE = choice("side", "The side whose turn should be ending", SIDES, Syntax.ARGUMENT)
_SURE = switch("end turn", "End the turn?", Syntax.PASSING)


def _last_look(board: Board) -> list[Block]:
    """What a side should know before it ends its turn."""
    idle = [board.briefly(tile) for tile in prospects.yet_to_act(board)]
    lines = [f"Yet to act: {listed(idle)}."] if idle else []
    for tile in board.units_of(board.side):
        if turns.low_on_supply(board.units[tile]):
            name, supply = board.named(tile), board.units[tile]["supply"]
            lines.append(f"{name} is on {supply} supply and will be defenceless (H10).")
    return [Paragraph(line, Style.WARNING, audience=EVERYONE) for line in lines]


def _income(side: Side, ending: turns.Ending) -> str:
    sources = ", ".join(f"{source} ${amount}" for source, amount in ending.earned.items())
    earned = f"${sum(ending.earned.values())} ({sources})" if sources else "nothing"
    lost = f", and loses ${ending.lost} over the cap" if ending.lost else ""
    return f"{side.title()} earns {earned}{lost}."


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


@command("hex.end-turn", "red", (SIDE,), key="t", ask=ask_end_turn)
def end_turn(table: Table, inputs: Inputs) -> Result:
    """End a side's turn and begin the other's: captures, upkeep, income and resupply."""
    board = _ending(table, inputs)
    side, state = board.side, board.state
    ending = turns.end(board)
    ends = f"{side.title()}'s turn ends."
    captures = [f"{who.title()} captures {listed(at)}." for who, at in ending.captured.items()]
    gains = " ".join(captures) or "Nothing is captured."
    if state["over"]:
        verdict, warnings = f"The game is over: {view.outcome(state)}. {gains}", []
    else:
        verdict = f"{ends} {gains} {_income(board.side, ending)} Now {view.standing(state)}."
        spent = [board.named(at) for at in board.units_of(side) if not board.units[at]["supply"]]
        warnings = [f"{name} has no supply, and is defenceless (H16)." for name in spent]
    captured = [tile for tiles in ending.captured.values() for tile in tiles]
    data = view.turn_facts(state) | {"captured": captured}
    result = Result(verdict, board.changes, board.steps, data, reminders=warnings)
    return opponent.with_reply(state, result, " ".join([ends, *captures]), passing=warnings)

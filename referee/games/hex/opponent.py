"""The computer at the table: `auto`, `hint`, its reply to a command, and its orders in few words.

The player itself, in computer/, is imported only when it has to think.
"""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.command import begun, command, lookup
from referee.core.display import EVERYONE, Paragraph, Side
from referee.core.fields import Inputs, choice, number
from referee.core.form import Form
from referee.core.result import ComputerPlay, Event, HouseRules, Move, Result, in_verdict
from referee.core.table import Table
from referee.core.values import Data
from referee.games.hex import view
from referee.games.hex.participants import playing
from referee.games.hex.rules import actions, grid, orders
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import (
    HEX,
    LEVELS,
    USUAL_LEVEL,
    HexState,
    Level,
    awaits_computer,
    enemy_of,
)

LEVEL = choice("level", "How well the computer plays", LEVELS)
SEED = number("seed", "A number that makes the computer's play repeatable", values.signed_points)
_DRAWN_SEEDS = 10_000

INPUTS = {
    "move": ("from_tile", "to_tile"),
    "attack": ("from_tile", "to_tile"),
    "special": ("from_tile", "to_tile"),
    "react": ("tile", "direction"),
    "repair": ("tile",),
    "buy": ("type", "tile"),
    "build": ("kind", "tile"),
    "demolish": ("tile",),
    "end-turn": (),
}
"""For each kind of order, the inputs in which its command stores the words that follow."""


def as_move(order: Order, label: str = "", **more: str) -> Move:
    """The command that gives an order, with any `more` inputs."""
    verb, *words = order
    return Move(label, f"hex.{verb}", dict(zip(INPUTS[verb], words, strict=False)) | more)


def defends(board: Board) -> bool:
    """Whether the side that is waiting for its turn is the computer's."""
    return board.state.get("computer") == enemy_of(board.side)


def refuge(board: Board, attacker: str, free: Sequence[str]) -> str:
    """Where the computer's Recon evades to: out of reach, then onto supply, then into cover."""
    others = [tile for tile in board.units_of(board.side) if tile != attacker]
    hunters = [tile for tile in others if "acted" not in board.units[tile]["done"]]
    supplied = board.connected(enemy_of(board.side))

    def risk(tile: str) -> tuple[int, bool, bool]:
        near = sum(grid.distance(each, tile) <= board.units[each]["moves"] for each in hunters)
        return near, tile not in supplied, not board.has_cover(tile)

    return min(free, key=risk)


def _evasion(board: Board, order: Order) -> str | None:
    """The `refuge`, if this order makes the computer's own Recon evade."""
    deed = orders.carry_out(board.trial(), order) if defends(board) else None
    return refuge(board, order[1], deed.refuges) if deed and deed.refuges else None


def _narrate(board: Board, order: Order, evade_to: str | None) -> str:
    """Carry out an order, and say what it did so briefly that a whole turn fits under the map."""
    units = dict(board.units)  # as they stood, since the order may move or destroy one
    deed = orders.carry_out(board, order, evade_to)
    match order:
        case (verb, start, end) if deed:
            type = units[start]["type"]
            does = "attacks" if verb == "attack" else actions.SPECIALS[type].verb
            return f"{type.title()} {start} {does} {end}" + (f" ({deed.harm})" if deed.harm else "")
        case ("move", start, end):
            return f"{units[start]['type'].title()} {start} to {end}"
        case ("react", tile, *_):
            return f"{board.briefly(tile)} arms {board.reaction(tile)}"
        case ("repair", tile):
            return f"{board.briefly(tile)} repairs to {board.units[tile]['health']}"
        case ("buy", _, tile):
            return f"buys {board.briefly(tile)}"
        case ("build", kind, tile):
            return f"orders a {kind.replace('-', ' ')} at {tile}"
        case ("demolish", tile):
            return f"demolishes {tile}"
    return ""


class Turn(NamedTuple):
    """The computer's orders for one side: as lists of words, as commands and in brief."""

    side: Side
    orders: list[list[str]]
    moves: list[Move]
    said: list[str]


def play_turn(board: Board, level: Level, seed: int) -> Turn:
    """Choose the rest of this turn's orders, and carry them out on the board."""
    from referee.games.hex.computer import plan_turn

    turn, plan = Turn(board.side, [], [], []), plan_turn(board, level, seed)
    while plan:
        order = plan.pop(0)
        evade_to = _evasion(board, order)
        turn.orders.append(list(order))
        turn.said.append(_narrate(board, order, evade_to))
        if evade_to:
            turn.moves.append(as_move(order, evade_to=evade_to))
            plan = plan_turn(board, level, seed)  # it had counted on the usual retreat
        elif order == ("end-turn",):
            turn.moves.append(as_move(order, side=turn.side))
        else:
            turn.moves.append(as_move(order))
    return turn


def replayed(board: Board, event: Event) -> str:
    """Carry out an order that the computer gave earlier, and say again what it did."""
    verb, inputs = event["kind"].removeprefix("hex."), event["inputs"]
    order = (verb, *(inputs[name] for name in INPUTS[verb] if name in inputs))
    return _narrate(board, order, inputs.get("evade_to"))


def _in_brief(side: Side, said: list[str]) -> Paragraph:
    turn = "; ".join(filter(None, said)) or "no orders"
    return Paragraph(f"The computer, as {side}: {turn}.", audience=EVERYONE)


def retold(session: Data, rules: HouseRules, events: Sequence[Event]) -> list[Paragraph]:
    """The computer's recorded orders, in the words that were shown when it gave them."""
    board = Board(HEX.of(session), rules).trial()
    turns: dict[Side, list[str]] = {}
    for event in events:
        turns.setdefault(board.side, []).append(replayed(board, event))
    return [_in_brief(side, said) for side, said in turns.items()]


def with_reply(
    state: HexState,
    result: Result,
    opening: str = "",
    passing: Sequence[str] = (),
    asked: tuple[Level, int] | None = None,
) -> Result:
    """A result after which the computer plays its own turn, if that is next.

    `opening` is what to say of the command itself in that case, before how the reply ended.
    `passing` holds the reminders that will no longer be true by then. If it is `asked` to, at some
    level and with some seed, the computer first plays for whoever is to play.
    """
    turns: dict[str, Turn] = {}  # by the JSON key that lists its orders

    def play(session: Data, rules: HouseRules) -> list[Move]:
        board = Board(HEX.of(session), rules).trial()
        if asked:
            turns["orders"] = play_turn(board, *asked)
        if awaits_computer(board.state):
            level, seed = state.get("level", USUAL_LEVEL), state.get("seed", 0)
            turns["computer"] = play_turn(board, level, seed)
        return [move for turn in turns.values() for move in turn.moves]

    def told(result: Result, rulings: Sequence[Result]) -> Result:
        """Tell how the last turn ended, and list the orders in place of the changes."""
        listed = {key: turn.orders for key, turn in turns.items()}
        data = {**result.data, **listed, "computer": listed.get("computer", [])}
        if not rulings:
            return result._replace(data=data)
        last, sides = rulings[-1], " and then ".join(turn.side for turn in turns.values())
        return result._replace(
            verdict=f"{opening} The computer plays {sides}. {last.verdict}".strip(),
            changes=in_verdict(result.changes),
            steps=last.steps,
            data={**last.data, **data} if asked else data,
            blocks=[_in_brief(turn.side, turn.said) for turn in turns.values()],
            reminders=[line for line in result.reminders if line not in passing],
        )

    is_due = bool(asked) or awaits_computer(state)
    return result._replace(computer=ComputerPlay(play, told, is_due, alone=bool(asked)))


def drawn_seed(form: Form) -> int:
    return form.once("seed", lambda rng: rng.randrange(_DRAWN_SEEDS))


def ask_auto(form: Form) -> None:
    form.value(LEVEL)
    # The seed is stored so that the command, as it is echoed, plays the same turn.
    form.keep(SEED, form.value(SEED, begun(form, HEX).get("seed", drawn_seed(form))))


@command(
    "hex.auto",
    "--level hard",
    (LEVEL, SEED),
    key="o",
    label="computer plays this turn",
    ask=ask_auto,
)
def auto(table: Table, inputs: Inputs) -> Result:
    """Have the computer play this turn, for whichever side is to play."""
    state = playing(table).state
    asked = inputs.get(LEVEL, state.get("level", USUAL_LEVEL)), inputs[SEED]
    return with_reply(state, Result(f"The computer plays {state['to_play']}'s turn."), asked=asked)


@lookup("hex.hint", "", (LEVEL, SEED), "k")
def hint(form: Form) -> Result:
    """Suggest one order for the side to play, and say why."""
    from referee.games.hex.computer import advise

    board = playing(form)
    seed = form.value(SEED, board.state.get("seed", 0))
    order, why = advise(board, form.value(LEVEL, USUAL_LEVEL), seed)
    words = _narrate(board.trial(), order, _evasion(board, order)) or "end the turn"
    tiles = [word for word in order if grid.is_tile(word)]
    return Result(
        f"Try this: {words}. {why}",
        data={"order": list(order), "why": why},
        blocks=[view.hex_map(board, tiles[0], tiles)._replace(legend=False)] if tiles else [],
        follow_ups=[as_move(order, "give this order")._replace(key="y")],
    )

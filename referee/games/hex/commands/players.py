"""Who plays: the settings that `start` and `adjust` share, the computer's reply, `auto`, `hint`."""

from collections.abc import Sequence
from typing import Any

from referee.core import values
from referee.core.command import Command, Lookup, begun
from referee.core.display import EVERYONE, Paragraph, Side
from referee.core.explain import HouseRules
from referee.core.fields import Field, Inputs, choice, number
from referee.core.form import Form
from referee.core.result import Change, ComputerPlay, Event, Move, Result, changed, in_verdict
from referee.core.table import Table
from referee.core.values import Data
from referee.games.hex import opponent, view
from referee.games.hex.opponent import Played
from referee.games.hex.participants import playing
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import (
    HEX,
    LEVELS,
    PHONE_ORDERS,
    SIDES,
    USUAL_LEVEL,
    HexState,
    Level,
    awaits_computer,
)

NO_SIDE = "none"

COMPUTER: Field[str] = choice("computer", "The side that the computer plays", [*SIDES, NO_SIDE])
LEVEL = choice("level", "How well the computer plays", LEVELS)
SEED = number("seed", "A number that makes the computer's play repeatable", values.signed_points)
PHONES = choice("phones", "How orders from phones are taken", PHONE_ORDERS)
SETTINGS: Sequence[Field[Any]] = (COMPUTER, LEVEL, SEED, PHONES)

_DRAWN_SEEDS = 10_000


def _drawn_seed(form: Form) -> int:
    return form.once("seed", lambda rng: rng.randrange(_DRAWN_SEEDS))


def ask_seed(form: Form, game_seed: int | None) -> None:
    """A computer that is given a side is given a seed too, which a correction keeps."""
    if form.inputs.get(COMPUTER.name) in SIDES and not form.gave(SEED):
        seed = form.value(SEED._replace(carried=True)) if game_seed is None else game_seed
        form.keep(SEED, _drawn_seed(form) if seed is None else seed)


def settle(state: HexState, inputs: Inputs) -> list[Change]:
    """Change who plays, and how."""
    before = view.players(state)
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
    after = view.players(state)
    return [change for title in after for change in changed(title, before[title], after[title])]


class _Turns:
    """The turn that `auto` was asked for, if any, and then the computer's own if that is next."""

    def __init__(
        self, opening: str = "", passing: Sequence[str] = (), asked: tuple[Level, int] | None = None
    ) -> None:
        self._opening, self._passing, self._asked = opening, passing, asked
        self._turns: dict[str, tuple[Side, list[Played]]] = {}
        """By the JSON key that lists its orders."""

    def orders(self, session: Data, rules: HouseRules) -> list[Move]:
        board = Board(HEX.of(session), rules).trial()
        state = board.state
        if self._asked:
            self._turns["orders"] = board.side, opponent.play_turn(board, *self._asked)
        if awaits_computer(state):
            level, seed = state.get("level", USUAL_LEVEL), state.get("seed", 0)
            self._turns["computer"] = board.side, opponent.play_turn(board, level, seed)
        return [each.move for _, turn in self._turns.values() for each in turn]

    def told(self, result: Result, rulings: Sequence[Result]) -> Result:
        """How the last turn ended, and the orders. They outdate the command's own changes."""
        listed = {
            key: [list(each.order) for each in turn] for key, (_, turn) in self._turns.items()
        }
        data = {**result.data, **listed, "computer": listed.get("computer", [])}
        if not rulings:
            return result._replace(data=data)
        last, sides = rulings[-1], " and then ".join(side for side, _ in self._turns.values())
        return result._replace(
            verdict=f"{self._opening} The computer plays {sides}. {last.verdict}".strip(),
            changes=in_verdict(result.changes),
            steps=last.steps,
            data={**last.data, **data} if self._asked else data,
            blocks=[_in_brief(side, turn) for side, turn in self._turns.values()],
            reminders=[line for line in result.reminders if line not in self._passing],
        )


def _in_brief(side: Side, turn: Sequence[Played]) -> Paragraph:
    said = "; ".join(each.words for each in turn if each.words) or "no orders"
    return Paragraph(f"The computer, as {side}: {said}.", audience=EVERYONE)


def retold(session: Data, rules: HouseRules, orders: Sequence[Event]) -> list[Paragraph]:
    """The computer's recorded orders, in the words that were shown when it gave them."""
    board = Board(HEX.of(session), rules).trial()
    turns: dict[Side, list[Played]] = {}
    for event in orders:
        turns.setdefault(board.side, []).append(opponent.replayed(board, event))
    return [_in_brief(side, turn) for side, turn in turns.items()]


def with_reply(
    state: HexState, result: Result, opening: str, passing: Sequence[str] = ()
) -> Result:
    """A result after which the computer plays, if it is then its turn.

    `opening` is what to say of the command itself in that case, before how the reply ended.
    `passing` holds the reminders that will no longer be true by then.
    """
    turns = _Turns(opening, passing)
    return result._replace(computer=ComputerPlay(turns.orders, turns.told, awaits_computer(state)))


def ask_auto(form: Form) -> None:
    form.value(LEVEL)
    # The seed is stored so that the command, as it is echoed, plays the same turn.
    form.keep(SEED, form.value(SEED, begun(form, HEX).get("seed", _drawn_seed(form))))


def auto(table: Table, inputs: Inputs) -> Result:
    """Have the computer play this turn, for whichever side is to play."""
    board = playing(table)
    turns = _Turns(asked=(inputs.get(LEVEL, board.state.get("level", USUAL_LEVEL)), inputs[SEED]))
    play = ComputerPlay(turns.orders, turns.told, is_due=True, alone=True)
    return Result(f"The computer plays {board.side}'s turn.", computer=play)


def hint(form: Form) -> Result:
    """Suggest one order for the side to play, and say why."""
    from referee.games.hex.computer import advise

    board = playing(form)
    seed = form.value(SEED, board.state.get("seed", 0))
    order, why = advise(board, form.value(LEVEL, USUAL_LEVEL), seed)
    tiles = [word for word in order if grid.is_tile(word)]
    return Result(
        f"Try this: {opponent.described(board.trial(), order)}. {why}",
        data={"order": list(order), "why": why},
        blocks=[view.hex_map(board, tiles[0], tiles)._replace(legend=False)] if tiles else [],
        follow_ups=[opponent.as_move(order, "give this order", "y")],
    )


COMMANDS = (
    Command(
        "hex.auto",
        auto,
        "hex auto --level hard",
        (LEVEL, SEED),
        key="o",
        label="computer plays this turn",
        ask=ask_auto,
    ),
    Lookup("hex.hint", hint, "hex hint", (LEVEL, SEED), "k"),
)

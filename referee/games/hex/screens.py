"""A hex game on the pages: the TV's moments, the seats, and what a tap on a tile offers."""

from collections.abc import Iterator
from itertools import takewhile

from referee.core.command import Ordering, Seating, commands_in
from referee.core.display import EVERYONE, Block, Grid, MapArrow, Paragraph
from referee.core.result import Event, GameSoFar, HouseRules, Move, Result, Spotlight
from referee.core.values import Data
from referee.games.hex import keys, opponent, view
from referee.games.hex.commands import orders
from referee.games.hex.commands.orders import SIDE
from referee.games.hex.participants import FROM, TILE, TO, VIA
from referee.games.hex.rules import actions, economy, prospects
from referee.games.hex.rules.actions import Deed
from referee.games.hex.rules.board import Board, reason
from referee.games.hex.state import (
    BUYABLE,
    HEX,
    KINDS,
    REACTIONS,
    SIDES,
    HexState,
    enemy_of,
    orders_as_they_come,
)

_END_TURN = "hex.end-turn"
_WITH_RESULTS = ("hex.attack", "hex.special")


def spotlight(so_far: GameSoFar) -> Spotlight:
    """The last order, or the computer's whole turn, and how the game ended if it has."""
    game = HEX.of(so_far.state)
    verbs = ("end-turn", "end") if game["over"] else opponent.INPUTS
    event = so_far.latest(*(f"hex.{verb}" for verb in verbs))
    ruling = so_far.ruling(event)
    if game["over"]:
        verdict, closing = f"The game is over: {view.outcome(game)}.", _how_won(game, ruling)
    elif "by" in event:
        verdict = "The computer's turn"
        closing = ruling.verdict if event["kind"] == _END_TURN else ""
    else:
        changes = ruling.changes if event["kind"] in _WITH_RESULTS else ()
        shown = Result(ruling.verdict, changes, ruling.steps)
        return Spotlight(shown, event["n"], arrows=_arrows(event))
    blocks, arrows = _computers_turn(so_far, event) if "by" in event else ([], [])
    if closing:
        blocks.append(Paragraph(closing, audience=EVERYONE))
    return Spotlight(Result(verdict, blocks=blocks), event["n"], arrows=arrows)


def _computers_turn(so_far: GameSoFar, last: Event) -> tuple[list[Block], list[MapArrow]]:
    """Its orders, numbered alike in a list and on the map."""
    before = reversed(so_far.events[: so_far.events.index(last)])
    given = takewhile(lambda event: "by" in event and event["kind"] != _END_TURN, before)
    orders = [event for event in (*reversed(list(given)), last) if event["kind"] != _END_TURN]
    if not orders:
        return [], []
    board = Board(HEX.of(so_far.before(orders[0])), so_far.rules).trial()
    rows, arrows = [], []
    for n, event in enumerate(orders, 1):
        words = opponent.replayed(board, event)
        rows.append((n, words[0].upper() + words[1:]))
        arrows += [arrow._replace(number=n) for arrow in _arrows(event)]
    return [Grid((), rows, audience=EVERYONE)], arrows


def _arrows(event: Event) -> list[MapArrow]:
    inputs = event["inputs"]
    if TILE.name in inputs:
        return [MapArrow(inputs[TILE.name], inputs[TILE.name])]
    if FROM.name not in inputs:
        return []
    start, end = inputs[FROM.name], inputs[TO.name]
    via = inputs.get(VIA.name, start)
    approach = [MapArrow(start, via)] if via != start else []
    return [*approach, MapArrow(via, end, aimed=event["kind"] in _WITH_RESULTS)]


def _how_won(game: HexState, ruling: Result) -> str:
    winner = game.get("winner")
    if game.get("won_by") == "H22" and winner in SIDES:
        loser = enemy_of(winner)
        return f"{winner.title()} holds {loser}'s main base, and no {loser} unit has any supply."
    return " ".join(step.text for step in ruling.steps if step.rule == "H23")


_WITHIN_A_TURN = {command.kind for command in commands_in(orders)}


def _moves(state: Data, rules: HouseRules, seat: str) -> list[Move]:
    game = HEX.of(state)
    if game["over"] or game["to_play"] != seat:
        return []
    return [Move("End the turn", _END_TURN, {SIDE.name: seat}, seats=(seat,))]


def _whose(game: HexState, event: Event) -> str | None:
    if "by" in event:
        return None
    if event["kind"] == _END_TURN:
        return next((side for side in SIDES if side == event["inputs"].get(SIDE.name)), None)
    return game["to_play"] if event["kind"] in _WITHIN_A_TURN else None


SEATING = Seating(
    key="",
    named=lambda _: {side: side.title() for side in SIDES},
    moves=_moves,
    closed=lambda game: [side for side in SIDES if side == game.get("computer")],
    ordering=Ordering(orders_as_they_come, _whose),
)


def tile_moves(session: Data, rules: HouseRules, tapped: str) -> list[Move]:
    state = HEX.get(session)
    if state is None or state["over"]:
        return []
    board = Board(state, rules)
    tile = board.tile(tapped)
    site = [move._replace(seats=(board.side,)) for move in _site(board, tile)]
    if tile not in board.units:
        return site
    owner = board.units[tile]["side"]
    return [move._replace(seats=(owner,)) for move in _unit_moves(board, tile)] + site


def _button(label: str, locked: str, *order: str) -> Move:
    return opponent.as_move(order, label)._replace(locked=locked)


def _target(label: str, deed: Deed, *order: str) -> Move:
    """An order that is given by tapping its last tile."""
    move = opponent.as_move(order, label, **({VIA.name: deed.via} if deed.via else {}))
    return move._replace(target=order[-1], preview=deed.foreseen)


def _unit_moves(board: Board, tile: str) -> Iterator[Move]:
    """The tiles to tap next, and the buttons. An order with no tile is a button that says why."""
    type = board.units[tile]["type"]
    walks, attacks = prospects.moves(board, tile), prospects.attacks(board, tile)
    specials = prospects.specials(board, tile)
    for end, deed in walks.tiles.items():
        yield _target(f"Move to {end}", deed, "move", tile, end)
    for end, deed in attacks.tiles.items():
        yield _target(f"Attack {board.named(end)}", deed, "attack", tile, end)
    if type == "battery":
        for end, deed in specials.tiles.items():
            if end not in attacks.tiles:
                yield _target(f"Fire on {board.named(end)}", deed, "special", tile, end)
    else:
        for verb, locked in (("move", walks.locked), ("attack", attacks.locked)):
            if locked:
                yield _button(verb.title(), locked, verb, tile)
    yield _button(actions.SPECIALS[type].name.capitalize(), specials.locked, "special", tile)
    if type in REACTIONS:
        locked = prospects.reaction(board, tile).locked
        yield _button(REACTIONS[type].capitalize(), locked, "react", tile)
    locked = prospects.repair(board, tile).locked
    yield _button(f"Repair (${board.rules[keys.REPAIR.cost]})", locked, "repair", tile)


def _site(board: Board, tile: str) -> Iterator[Move]:
    """Buying, building and demolishing. A unit that is only passing through is spared them."""
    if tile in board.units and board.owners.get(tile) != board.side:
        return
    building = board.building(tile)
    if board.terrain[tile] == "base" or building == "factory":
        for type in BUYABLE:
            label = f"Buy {type.title()} (${board.rules[keys.UNIT_COST]})"
            locked = reason(economy.buy_objection(board, type, tile))
            yield _button(label, locked, "buy", type, tile)
    if building:
        label = f"Demolish {building.replace('-', ' ')}"
        yield _button(label, reason(economy.demolish_objection(board, tile)), "demolish", tile)
    elif board.terrain[tile] == "city":
        for kind in KINDS:
            label = f"Build {kind.replace('-', ' ')} (${board.rules[keys.BUILDING_COST]})"
            locked = reason(economy.build_objection(board, kind, tile))
            yield _button(label, locked, "build", kind, tile)

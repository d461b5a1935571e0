"""A hex game on the pages: the TV's moments, the seats, and what a tap on a tile offers."""

from collections.abc import Iterator
from itertools import takewhile

from referee.core.command import Ordering, Seating
from referee.core.display import EVERYONE, Block, Grid, MapArrow, Paragraph
from referee.core.explain import HouseRules
from referee.core.result import Event, GameSoFar, Move, Result, Spotlight
from referee.core.values import Data
from referee.games.hex import keys, opponent, view
from referee.games.hex.commands import orders
from referee.games.hex.commands.attacks import VIA
from referee.games.hex.commands.orders import SIDE
from referee.games.hex.participants import FROM, TILE, TO
from referee.games.hex.rules import actions, economy, prospects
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
_ORDERS = ("move", "attack", "special", "react", "repair", "buy", "build", "demolish", "end-turn")
_WITH_RESULTS = ("hex.attack", "hex.special")


def spotlight(so_far: GameSoFar) -> Spotlight:
    game, event = HEX.of(so_far.state), so_far.latest(*(f"hex.{verb}" for verb in _ORDERS))
    if game["over"]:
        return _ending(so_far, game)
    if "by" in event:
        return _computers_turn(so_far, event)
    ruling = so_far.ruling(event)
    changes = ruling.changes if event["kind"] in _WITH_RESULTS else ()
    return Spotlight(
        Result(ruling.verdict, changes, ruling.steps), event["n"], arrows=_arrows(event)
    )


def _computers_turn(so_far: GameSoFar, last: Event) -> Spotlight:
    """Its orders, numbered alike in a list and on the map."""
    before = reversed(so_far.events[: so_far.events.index(last)])
    given = takewhile(lambda event: "by" in event and event["kind"] != _END_TURN, before)
    orders = [event for event in (*reversed(list(given)), last) if event["kind"] != _END_TURN]
    board = Board(HEX.of(so_far.before(orders[0] if orders else last)), so_far.rules).trial()
    said = [opponent.replayed(board, event).words for event in orders]
    rows = [(n, words[0].upper() + words[1:]) for n, words in enumerate(said, 1)]
    arrows = [
        arrow._replace(number=n) for n, event in enumerate(orders, 1) for arrow in _arrows(event)
    ]
    blocks: list[Block] = [Grid((), rows, audience=EVERYONE)] if rows else []
    if last["kind"] == _END_TURN:
        blocks.append(Paragraph(so_far.ruling(last).verdict, audience=EVERYONE))
    return Spotlight(Result("The computer's turn", blocks=blocks), last["n"], arrows=arrows)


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


def _ending(so_far: GameSoFar, game: HexState) -> Spotlight:
    event, winner = so_far.latest(_END_TURN, "hex.end"), game.get("winner")
    verdict = f"The game is over: {view.outcome(game)}."
    if game.get("won_by") == "H22" and winner in ("red", "blue"):
        loser = enemy_of(winner)
        why = [f"{winner.title()} holds {loser}'s main base, and no {loser} unit has any supply."]
    else:
        why = [step.text for step in so_far.ruling(event).steps if step.rule == "H23"]
    blocks = [Paragraph(" ".join(why), audience=EVERYONE)] if why else []
    if "by" not in event:
        return Spotlight(Result(verdict, blocks=blocks), event["n"])
    turn = _computers_turn(so_far, event)
    orders = [b for b in turn.result.blocks if isinstance(b, Grid)] if turn.result else []
    return turn._replace(result=Result(verdict, blocks=[*orders, *blocks]))


_WITHIN_A_TURN = {command.kind for command in orders.COMMANDS}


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
    orders = (*_targets(board, tile), *_buttons(board, tile))
    return [move._replace(seats=(board.units[tile]["side"],)) for move in orders] + site


def _targets(board: Board, tile: str) -> Iterator[Move]:
    """The tiles to tap next. An order with none becomes a locked button, which says why."""
    start = {"from_tile": tile}
    walks, attacks = prospects.moves(board, tile), prospects.attacks(board, tile)
    for end in walks.tiles:
        yield Move(f"Move to {end}", "hex.move", start | {"to_tile": end}, target=end)
    for end, deed in attacks.tiles.items():
        given = start | {"to_tile": end}
        if (via := prospects.usual_via(board, tile, end)) != tile:
            given["via"] = via
        yield Move(
            f"Attack {board.named(end)}",
            "hex.attack",
            given,
            target=end,
            preview=deed.foreseen or deed.verdict,
        )
    if board.units[tile]["type"] == "battery":
        for end, deed in prospects.specials(board, tile).tiles.items():
            if end not in attacks.tiles:
                label, given = f"Fire on {board.named(end)}", start | {"to_tile": end}
                yield Move(
                    label, "hex.special", given, target=end, preview=deed.foreseen or deed.verdict
                )
        return
    if walks.locked:
        yield Move("Move", "hex.move", start, locked=walks.locked)
    if attacks.locked:
        yield Move("Attack", "hex.attack", start, locked=attacks.locked)


def _buttons(board: Board, tile: str) -> Iterator[Move]:
    type = board.units[tile]["type"]
    label, locked = actions.SPECIALS[type].capitalize(), prospects.specials(board, tile).locked
    yield Move(label, "hex.special", {"from_tile": tile}, locked=locked)
    if type in REACTIONS:
        locked = prospects.reaction(board, tile).locked
        yield Move(REACTIONS[type].capitalize(), "hex.react", {"tile": tile}, locked=locked)
    label, locked = (
        f"Repair (${board.rules[keys.REPAIR.cost]})",
        prospects.repair(board, tile).locked,
    )
    yield Move(label, "hex.repair", {"tile": tile}, locked=locked)


def _site(board: Board, tile: str) -> Iterator[Move]:
    """Buying, building and demolishing. A unit that is only passing through is spared them."""
    if tile in board.units and board.owners.get(tile) != board.side:
        return
    here, building = {"tile": tile}, board.building(tile)
    if board.terrain(tile) == "base" or building == "factory":
        for type in BUYABLE:
            label = f"Buy {type.title()} (${board.rules[keys.UNIT_COST]})"
            locked = reason(economy.buy_objection(board, type, tile))
            yield Move(label, "hex.buy", here | {"type": type}, locked=locked)
    if building:
        locked = reason(economy.demolish_objection(board, tile))
        yield Move(f"Demolish {building.replace('-', ' ')}", "hex.demolish", here, locked=locked)
    elif board.terrain(tile) == "city":
        for kind in KINDS:
            label = f"Build {kind.replace('-', ' ')} (${board.rules[keys.BUILDING_COST]})"
            locked = reason(economy.build_objection(board, kind, tile))
            yield Move(label, "hex.build", here | {"kind": kind}, locked=locked)

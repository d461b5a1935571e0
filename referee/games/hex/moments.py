"""What the room looks at: the last orders, drawn on the map, and at the end who won and why."""

from itertools import takewhile

from referee.core.audience import EVERYONE
from referee.core.display import Block, Grid, Paragraph
from referee.core.hexmap import MapArrow
from referee.core.result import Result
from referee.core.spotlight import Cue, Event, Spotlight
from referee.games.hex import opponent, view
from referee.games.hex.commands.attacks import VIA
from referee.games.hex.participants import FROM, TILE, TO
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX, HexState, enemy_of

_END_TURN = "hex.end-turn"
_ORDERS = ("move", "attack", "special", "react", "repair", "buy", "build", "demolish", "end-turn")
_WITH_RESULTS = ("hex.attack", "hex.special")


def spotlight(cue: Cue) -> Spotlight:
    game, event = HEX.of(cue.state), cue.latest(*(f"hex.{verb}" for verb in _ORDERS))
    if game["over"]:
        return _ending(cue, game)
    if "by" in event:
        return _computers_turn(cue, event)
    ruling = cue.ruling(event)
    changes = ruling.changes if event["kind"] in _WITH_RESULTS else ()
    return Spotlight(
        Result(ruling.verdict, changes, ruling.steps), event["n"], arrows=_arrows(event)
    )


def _computers_turn(cue: Cue, last: Event) -> Spotlight:
    """Its orders, numbered alike in a list and on the map."""
    before = reversed(cue.events[: cue.events.index(last)])
    given = takewhile(lambda event: "by" in event and event["kind"] != _END_TURN, before)
    orders = [event for event in (*reversed(list(given)), last) if event["kind"] != _END_TURN]
    board = Board(HEX.of(cue.before(orders[0] if orders else last)), cue.rules).trial()
    said = [opponent.replayed(board, event).words for event in orders]
    rows = [(n, words[0].upper() + words[1:]) for n, words in enumerate(said, 1)]
    arrows = [
        arrow._replace(number=n) for n, event in enumerate(orders, 1) for arrow in _arrows(event)
    ]
    blocks: list[Block] = [Grid((), rows, audience=EVERYONE)] if rows else []
    if last["kind"] == _END_TURN:
        blocks.append(Paragraph(cue.ruling(last).verdict, audience=EVERYONE))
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


def _ending(cue: Cue, game: HexState) -> Spotlight:
    event, winner = cue.latest(_END_TURN, "hex.end"), game.get("winner")
    verdict = f"The game is over: {view.outcome(game)}."
    if game.get("won_by") == "H22" and winner in ("red", "blue"):
        loser = enemy_of(winner)
        why = [f"{winner.title()} holds {loser}'s main base, and no {loser} unit has any supply."]
    else:
        why = [step.text for step in cue.ruling(event).steps if step.rule == "H23"]
    blocks = [Paragraph(" ".join(why), audience=EVERYONE)] if why else []
    if "by" not in event:
        return Spotlight(Result(verdict, blocks=blocks), event["n"])
    turn = _computers_turn(cue, event)
    orders = [b for b in turn.result.blocks if isinstance(b, Grid)] if turn.result else []
    return turn._replace(result=Result(verdict, blocks=[*orders, *blocks]))

"""The two seats, and what a team may begin from its own phone, with no prompt open."""

from referee.core.explain import HouseRules
from referee.core.moves import Move
from referee.core.values import Data
from referee.games.situation.commands.purchases import DECK_ONLY
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SITUATION,
    Names,
    SituationState,
    deck,
    plans_are_open,
    undecided,
)


def named(names: Names) -> dict[str, str]:
    return {side: names[side] for side in SIDES}


def moves(state: Data, rules: HouseRules, seat: str) -> list[Move]:
    game = SITUATION.get(state)
    side = next((side for side in SIDES if side == seat), None)
    if game is None or side is None:
        return []
    found = []
    if side in game.get("to_debrief", ()):
        given = {"round": game["round"], "team": side}
        debrief = Move(
            "Write the debrief",
            "situation.debrief",
            given,
            seats=(side,),
            single=True,
            lasting=True,
        )
        found.append(debrief)
    if side == "defenders" and undecided(game):
        found.append(Move("Make your choice", "situation.choose", seats=(side,), single=True))
    if not game["over"]:
        found += _preparations(game, side)
    return found


def _preparations(game: SituationState, side: Side) -> list[Move]:
    """Once a team can see the other's plan, it is too late to change its own."""
    sealed = side in game["plans"]
    if sealed and plans_are_open(game):
        return []
    found = []
    if prices := [card["cost"] for card in deck(game) if card["side"] == side]:
        locked = "" if min(prices) <= game[side] else "You cannot afford any item (SR4)."
        buying = {"side": side, DECK_ONLY.name: True}
        found.append(Move("Buy an item", "situation.buy", buying, "", (side,), locked))
    label = "Change the sealed plan" if sealed else "Seal a plan"
    found.append(Move(label, "situation.seal", {"side": side}, seats=(side,), single=True))
    return found

"""From what was typed to the held items that a team plays, and whether it may (SR7)."""

from collections.abc import Sequence
from functools import partial

from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, each
from referee.core.names import folded, listed, match
from referee.games.situation import view
from referee.games.situation.exercise_format import Card, Scene
from referee.games.situation.rules import Side, require_few_items, suits
from referee.games.situation.state import SituationState, card_name, deck, item_name, team

USE = Field("use", "Items used this round", each(str), Syntax.REPEATED, "ITEM", takes=Takes.NAME)


def find_held(game: SituationState, names: Sequence[str], raw: object) -> str:
    """The stored name of a held item, from that name or from the one that it is shown by."""
    if folded(str(raw)) in map(folded, names):
        return match(str(raw), names, "held item")
    stored = {item_name(game, name): name for name in names}
    return stored[match(str(raw), list(stored), "held item")]


def among(game: SituationState, names: Sequence[str]) -> Field[list[str]]:
    """--use, for these held items."""
    options = [Option(name, view.item_label(game, name)) for name in names]
    return USE._replace(parse=each(partial(find_held, game, names)), options=options)


def named_in(inputs: Inputs, names: Sequence[str]) -> list[str]:
    """The items that an event uses, each of which must be one of these."""
    used = inputs.get(USE, list[str]())
    if gone := [name for name in used if name not in names]:
        raise BadInput(
            f"It uses {listed(gone)}, which is not held. To keep it, amend it first to use "
            "other items."
        )
    if len(set(used)) < len(used):
        raise BadInput("The same item is named twice; name each copy.")
    return used


def card_of(game: SituationState, name: str) -> Card | None:
    """The deck's card for a held item."""
    sought = game["items"][name]["side"], folded(card_name(game, name))
    return next(
        (card for card in deck(game) if (card["side"], folded(card["name"])) == sought), None
    )


def suits_round(game: SituationState, name: str, played: Scene | None) -> bool:
    card = card_of(game, name)
    return suits(card.get("kinds", []), played.get("kinds", [])) if card and played else True


def check_use(
    rules: HouseRules, game: SituationState, played: Scene | None, side: Side, names: Sequence[str]
) -> list[str]:
    """Refuse too many items, and give a reminder for each that is meant for other rounds."""
    if deck(game):
        require_few_items(len(names), team(game, side), rules)
    return [
        f"{card['name']} is meant for {listed(card['kinds'], 'or')} rounds, and this one "
        f"is {listed(played['kinds'])}. You judge whether it counts (our ruling, SR7)."
        for name in names
        if played and (card := card_of(game, name)) and not suits_round(game, name, played)
    ]

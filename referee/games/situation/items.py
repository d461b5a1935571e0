"""From what was typed to the held items that a team plays, and whether it may (SR7)."""

from collections.abc import Sequence

from referee.core.call import Call
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, Takes, each
from referee.core.names import folded, listed
from referee.games.situation import view
from referee.games.situation.rules import Side, require_few_items, suits
from referee.games.situation.state import (
    Card,
    SituationState,
    card_name,
    coming_scene,
    deck,
    item_name,
    team,
)

USE = Field("use", "Items used this round", each(str), Syntax.REPEATED, "ITEM", takes=Takes.NAME)


def find_held(call: Call, game: SituationState, raw: object, names: Sequence[str]) -> str:
    """The stored name of a held item, from that name or from the one that it is shown by."""
    if call.exact_names or folded(str(raw)) in map(folded, names):
        return call.match(raw, names, "held item")
    stored = {item_name(game, name): name for name in names}
    return stored[call.match(raw, list(stored), "held item")]


def chosen(
    call: Call, game: SituationState, names: Sequence[str], *, ask: bool, seat: Side | None = None
) -> list[str]:
    """Those of these held items that --use or a checklist names."""
    field = USE._replace(parse=each(lambda raw: find_held(call, game, raw, names)))
    if ask:
        options = [Option(name, view.item_label(game, name)) for name in names]
        used = call.ask(field, list[str](), options=options, many=True, seat=seat)
    else:
        used = call.value(field, list[str]())
    if len(set(used)) < len(used):
        raise BadInput("--use names the same item twice; name each copy.")
    return used


def card_of(game: SituationState, name: str) -> Card | None:
    """The deck's card for a held item."""
    sought = game["items"][name]["side"], folded(card_name(game, name))
    return next(
        (card for card in deck(game) if (card["side"], folded(card["name"])) == sought), None
    )


def check_use(call: Call, game: SituationState, side: Side, names: Sequence[str]) -> list[str]:
    """Refuse too many items, and give a reminder for each that is meant for other rounds."""
    if not deck(game):
        return []
    require_few_items(len(names), team(game, side), call.rules)
    played = coming_scene(game)
    round_kinds = played.get("kinds", []) if played else []
    reminders = []
    for name in names:
        card = card_of(game, name)
        if card and not suits(card.get("kinds", []), round_kinds):
            reminders.append(
                f"{card['name']} is meant for {listed(card['kinds'], 'or')} rounds, and this one "
                f"is {listed(round_kinds)}. You judge whether it counts (our ruling, SR7)."
            )
    return reminders

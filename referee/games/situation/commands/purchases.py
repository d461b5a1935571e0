"""The command with which a team buys an item."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.copies import COPY, new_copy
from referee.core.errors import BadInput, objection
from referee.core.fields import Field, Option, Syntax, named, number, switch
from referee.core.names import among, folded, matches, suggestion
from referee.core.result import Repeated, Result, changed
from referee.games.situation import participants, view
from referee.games.situation.participants import SIDE
from referee.games.situation.rules import Side, pay
from referee.games.situation.state import (
    STARTED_BY,
    Card,
    Item,
    SituationState,
    budgets,
    deck,
    item_name,
    team,
)

ITEM = named("item", "The item's name")
COST = number("cost", "Its price in points", values.points)
DECK_ONLY = switch("deck only", "Offer nothing but the deck, as a phone does", Syntax.PASSING)
BONUS = number("bonus", "Its modifier", values.modifier)


def buy(call: Call) -> Result:
    """Buy an item, to be held until a roll uses it.

    An item in the exercise's deck, or one that was bought before, needs no --cost or --bonus.
    """
    game, steps = participants.open_game(call)
    side = participants.pick_side(call, game)
    base, card = _item(call, game, side)
    priced = None if (call.reopened(SIDE), call.reopened(ITEM)) == (side, base) else card
    cost = _from_card(call, COST, priced["cost"]) if priced else call.ask(COST, seat=side)
    before = game[side]
    game[side] = pay(before, cost, f"The {side.title()}")
    bonus = _from_card(call, BONUS, priced["bonus"]) if priced else call.ask(BONUS, seat=side)
    for field, value in ((ITEM, base), (COST, cost), (BONUS, bonus)):
        call.keep(field, value)
    name = new_copy(call, STARTED_BY, base, game["items"], bare=True)
    game["items"][name] = Item(side=side, bonus=bonus)
    if name != base:
        game["items"][name]["of"] = base
    shown = item_name(game, name)
    steps.append(call.rules.step("SR4", "An item is paid for now and held until it is used."))
    bought = f"{team(game, side)} buy {shown} ({bonus:+}) for {cost}"
    return Result(
        f"{bought}.",
        [*changed(team(game, side), before, game[side]), Repeated(shown, "none", "held")],
        steps,
        {"item": name, **budgets(game)._asdict()},
        summary=f"{bought}, leaving {game[side]}",
    )


def _from_card(call: Call, field: Field[int], printed: int) -> int:
    """A card's number, unless a flag gives another. A corrected purchase's never carries over."""
    return call.value(field, printed) if call.gave(field) else printed


def _item(call: Call, game: SituationState, side: Side) -> tuple[str, Card | None]:
    """The item's name, and its card if its price is known."""
    if call.exact_names or (call.flagged(COST) and call.flagged(BONUS)):
        return call.ask(ITEM, seat=side), None
    for_sale = _deck_of(game, side) if call.value(DECK_ONLY) else _for_sale(call, game, side)
    cards = {card["name"]: card for card in for_sale}
    options = [
        Option(name, view.card_label(card), out=_too_dear(game, card))
        for name, card in cards.items()
        if card["side"] == side
    ]
    other = "Another item: type its name" if options else ""
    text = f"Which item? {team(game, side)} have {game[side]}." if options else ""
    typed = call.ask(ITEM, text=text, options=options, other=other, seat=side)
    found = [name for name in cards if folded(name) == folded(typed)]
    if not found and call.flagged(ITEM) and not (call.gave(COST) or call.gave(BONUS)):
        found = matches(typed, cards)
        if not found and cards and not call.mode.prompting:
            hint = suggestion(typed, cards, "")
            raise BadInput(
                f"{values.quoted(typed)} is not for sale to the {side.title()}, so it needs "
                f"--cost and --bonus. {hint}".strip()
            )
    if not found:
        return typed, None
    name = among(typed, found)
    return name, cards[name]


def _deck_of(game: SituationState, side: Side) -> list[Card]:
    return [card for card in deck(game) if card["side"] == side]


def _for_sale(call: Call, game: SituationState, side: Side) -> list[Card]:
    """The team's deck, then what has been bought by name and price, at its latest price."""
    in_deck = {folded(card["name"]) for card in deck(game)}
    earlier: dict[str, Card] = {}
    for event in call.mode.timeline().events:
        if event["kind"] == "situation.buy":
            inputs = event["inputs"]
            key = folded(inputs["item"])
            ours_already = key in earlier and earlier[key]["side"] == side
            if key not in in_deck and (inputs["side"] == side or not ours_already):
                earlier[key] = Card(
                    name=inputs["item"],
                    side=inputs["side"],
                    cost=inputs["cost"],
                    bonus=inputs["bonus"],
                )
    return [*_deck_of(game, side), *earlier.values()]


def _too_dear(game: SituationState, card: Card) -> str:
    if objection(pay, game[card["side"]], card["cost"], ""):
        return f"{card['name']} costs {card['cost']}, and they have {game[card['side']]} (SR4)."
    return ""


COMMANDS = (
    Command(
        "situation.buy",
        buy,
        "situation buy defenders Honeypot --cost 20 --bonus 3",
        (SIDE, ITEM, COST, BONUS, COPY),
        key="b",
    ),
)

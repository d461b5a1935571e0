"""The command with which a team buys an item."""

from collections.abc import Mapping

from referee.core import values
from referee.core.command import Command, under_way
from referee.core.errors import objection
from referee.core.fields import Inputs, Option, Syntax, named, number, switch
from referee.core.form import COPY, Details, Form, ask_copy, copy_name
from referee.core.names import among, folded, matches, suggestion
from referee.core.result import Repeated, Result, changed
from referee.core.table import Table
from referee.games.situation import participants, scenes, view
from referee.games.situation.exercise.exercises import Card
from referee.games.situation.participants import SIDE
from referee.games.situation.rules import Side, pay
from referee.games.situation.state import (
    SITUATION,
    Item,
    SituationState,
    budgets,
    deck,
    item_name,
    team,
)

ITEM = named("item", "The item's name")
COST = number("cost", "Its price in points", values.points)._replace(depends_on=("side", "item"))
BONUS = COST._replace(name="bonus", label="Its modifier", parse=values.modifier)
DECK_ONLY = switch("deck only", "Offer nothing but the deck, as a phone does", Syntax.PASSING)


def ask_buy(form: Form) -> None:
    game, _ = participants.current(form)
    scenes.stay_as_played(form, game)
    under_way(form, SITUATION, "SR3")
    side = participants.ask_side(form, game)
    for_sale = _deck_of(game, side) if form.value(DECK_ONLY) else _for_sale(form, game, side)
    cards = {card["name"]: card for card in for_sale}
    name = _ask_item(form, game, side, cards)
    if card := cards.get(name):
        form.keep(COST, participants.ask_preset(form, COST, card["cost"]))
        form.keep(BONUS, participants.ask_preset(form, BONUS, card["bonus"]))
    else:
        details = Details(seat=side)
        if cards and not form.gave(COST):
            details["needs"] = (
                f"{values.quoted(name)} is not for sale to the {side.title()}, so it needs "
                f"--cost and --bonus. {suggestion(name, cards, '')}".strip()
            )
        pay(game[side], form.ask(COST, **details), f"The {side.title()}")
        form.ask(BONUS, **details)
    ask_copy(form, SITUATION, name, game["items"], bare=True)


def buy(table: Table, inputs: Inputs) -> Result:
    """Buy an item, to be held until a roll uses it.

    An item in the exercise's deck, or one that was bought before, needs no --cost or --bonus.
    """
    game, steps = participants.current(table)
    if not scenes.ran_out(game):  # a purchase stands if a correction ends the story sooner (SR8)
        under_way(table, SITUATION, "SR3")
    side, base = participants.side_in(inputs), inputs[ITEM]
    cost, bonus, before = inputs[COST], inputs[BONUS], game[side]
    game[side] = pay(before, cost, f"The {side.title()}")
    name = copy_name(inputs, game["items"], bare=True)
    game["items"][name] = Item(side=side, bonus=bonus)
    if name != base:
        game["items"][name]["of"] = base
    shown = item_name(game, name)
    steps.append(table.rules.step("SR4", "An item is paid for now and held until it is used."))
    bought = f"{team(game, side)} buy {shown} ({bonus:+}) for {cost}"
    return Result(
        f"{bought}.",
        [*changed(team(game, side), before, game[side]), Repeated(shown, "none", "held")],
        steps,
        {"item": name, **budgets(game)._asdict()},
        summary=f"{bought}, leaving {game[side]}",
    )


def _ask_item(form: Form, game: SituationState, side: Side, cards: Mapping[str, Card]) -> str:
    """A name that comes with a price or a modifier is a new item's, unless it is a card's whole."""

    def read(raw: object) -> str:
        typed = ITEM.parse(raw)
        found = [name for name in cards if folded(name) == folded(typed)]
        if not (found or form.gave(COST) or form.gave(BONUS)):
            found = matches(typed, cards)
        return among(typed, found) if found else typed

    options = [
        Option(name, view.card_label(card), out=_too_dear(game, card))
        for name, card in cards.items()
        if card["side"] == side
    ]
    other = "Another item: type its name" if options else ""
    text = f"Which item? {team(game, side)} have {game[side]}." if options else ""
    return form.ask(ITEM.reading(read), text=text, options=options, other=other, seat=side)


def _deck_of(game: SituationState, side: Side) -> list[Card]:
    return [card for card in deck(game) if card["side"] == side]


def _for_sale(table: Table, game: SituationState, side: Side) -> list[Card]:
    """The team's deck, then what has been bought by name and price, at its latest price."""
    in_deck = {folded(card["name"]) for card in deck(game)}
    earlier: dict[str, Card] = {}
    for event in table.timeline().events:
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
        ask=ask_buy,
    ),
)

"""From what was typed to the game, budgets, team, items and roll that a command means."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.core.fields import (
    Dice,
    Field,
    Inputs,
    Option,
    Syntax,
    Takes,
    each,
    number,
    rolled,
    spoken,
)
from referee.core.form import Form, ask_override, overridden
from referee.core.result import HouseRules, Step
from referee.core.table import Table
from referee.core.values import folded, listed, match
from referee.games.situation import keys
from referee.games.situation.exercise.exercises import Card, Exercise, Scene
from referee.games.situation.rules import (
    FACES,
    SIDES,
    Budgets,
    Roll,
    Side,
    require_few_items,
    suits,
)
from referee.games.situation.state import (
    SITUATION,
    Names,
    SituationState,
    Tally,
    budgets,
    card_name,
    deck,
    item_name,
    team,
)

POINTS = {side: number(side, f"The {side.title()}' points", values.points) for side in SIDES}
HIGH_ALERT = number("high_alert", "High Alert carried into the round", values.stat)
PLANS = {side: spoken(f"{side[:-1]}_plan", f"What the {side.title()} will try") for side in SIDES}
SIDE = Field("side", "Which team?", str, Syntax.ARGUMENT, takes=Takes.NAME)
STARTING_POINTS = {"attackers": keys.START_ATTACKERS, "defenders": keys.START_DEFENDERS}


def starting_points(rules: HouseRules, exercise: Exercise | None, side: Side) -> tuple[int, Step]:
    """A team's usual points, and why. The group's own outrank an exercise's."""
    key = STARTING_POINTS[side]
    if exercise and side in exercise and not rules.set_by_group(key):
        text = f"The exercise gives the {side.title()} {exercise[side]} points."
        return exercise[side], rules.step("SR6", text)._replace(obvious=True)  # the verdict says so
    text = f"The {side.title()} start with {rules[key]} points."
    return rules[key], rules.step("setup", text, key)


def ask_preset(form: Form, field: Field[int], usual: int) -> int:
    """Read a number that an exercise sets. If the event has its own, a correction asks again."""
    form.value(field, usual)
    return form.ask(field, usual) if field.name in form.inputs else usual


def ask_points(form: Form, exercise: Exercise | None = None) -> None:
    for side in SIDES:
        usual, _ = starting_points(form.rules, exercise, side)
        if exercise and side in exercise:
            ask_preset(form, POINTS[side], usual)
        else:
            form.ask(POINTS[side], usual)


def fresh(
    table: Table, inputs: Inputs, exercise: Exercise | None = None
) -> tuple[SituationState, list[Step]]:
    """A game that has not begun, and a step for each starting budget that nobody stated."""
    points, steps = {}, []
    for side in SIDES:
        usual, why = starting_points(table.rules, exercise, side)
        points[side] = inputs.get(POINTS[side], usual)
        steps += [] if inputs.has(POINTS[side]) else [why]
    game = SituationState(
        round=0,
        rounds=0,
        attackers=points["attackers"],
        defenders=points["defenders"],
        high_alert=0,
        names=Names(attackers="Attackers", defenders="Defenders"),
        items={},
        plans={},
        tally=Tally(major=0, successful=0, minor=0, draw=0, stopped=0),
        over=False,
    )
    if exercise:
        game["exercise"] = exercise
    return table.put(SITUATION, game), steps


def current(table: Table) -> tuple[SituationState, list[Step]]:
    """The game, begun with the default budgets if this is the first anyone has heard of it."""
    game = table.section(SITUATION)
    return (game, []) if game else fresh(table, Inputs({}))


def ask_budgets(form: Form, *, prompt: bool = True) -> None:
    """Ask what a round starts from. A game's own budgets are only overridden for a trial."""
    if SITUATION.get(form.state):
        for field in (*POINTS.values(), HIGH_ALERT):
            ask_override(form, field, "situation adjust")
    elif prompt:
        ask_points(form)
        # A session's first round has no round before it to ask about.
        (form.value if form.session.records else form.ask)(HIGH_ALERT, 0)
    else:
        form.gather([*POINTS.values(), HIGH_ALERT])


def opening(table: Table, inputs: Inputs) -> tuple[SituationState, Budgets, list[Step]]:
    """The game, and the budgets that `ask_budgets` found."""
    if game := table.section(SITUATION):
        attackers, defenders = (overridden(inputs, POINTS[side], game[side]) for side in SIDES)
        alert = overridden(inputs, HIGH_ALERT, game["high_alert"])
        return game, Budgets(attackers, defenders, alert), []
    game, steps = fresh(table, inputs)
    return game, budgets(game)._replace(high_alert=inputs.get(HIGH_ALERT, 0)), steps


def read_side(game: SituationState, raw: object) -> Side:
    """A side, by its role or its team's name. An exact one of either wins."""
    typed, labels = str(raw), {team(game, side): side for side in SIDES}
    roles: dict[str, Side] = {side: side for side in SIDES}
    exact = roles | {folded(game["names"][side]): side for side in SIDES}
    return roles.get(typed) or exact.get(folded(typed)) or labels[match(typed, labels, "team")]


def ask_side(form: Form, game: SituationState) -> Side:
    options = [Option(side, team(game, side), str(key)) for key, side in enumerate(SIDES, 1)]
    return form.ask(SIDE.reading(partial(read_side, game)), options=options)


def side_in(inputs: Inputs) -> Side:
    return "attackers" if inputs.among(SIDE, SIDES, "team") == "attackers" else "defenders"


USE = Field("use", "Items used this round", each(str), Syntax.REPEATED, "ITEM", takes=Takes.NAME)


def find_held(game: SituationState, names: Sequence[str], raw: object) -> str:
    """The stored name of a held item, from that name or from the one that it is shown by."""
    if folded(str(raw)) in map(folded, names):
        return match(str(raw), names, "held item")
    stored = {item_name(game, name): name for name in names}
    return stored[match(str(raw), list(stored), "held item")]


def among(game: SituationState, names: Sequence[str]) -> Field[list[str]]:
    """--use, for these held items. Its menu gives each one's modifier and team."""
    menu = []
    for name in names:
        bonus, holder = game["items"][name]["bonus"], game["names"][game["items"][name]["side"]]
        menu.append(Option(name, f"{item_name(game, name)} ({bonus:+}, {holder})"))
    return USE._replace(parse=each(partial(find_held, game, names)), options=menu, default=[])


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


_LONGEST = 200
_DIE = re.compile(r"1?d20|(?:nat(?:ural)?\s*)?([0-9]+)", re.IGNORECASE)
_MODIFIER = re.compile(r"\s*([+-])\s*([+-]?)\s*([0-9]+)(?:\s*\(([^()]*)\))?")
_EXTRA_DIE = re.compile(r"[+-]\s*([0-9]*d[0-9]+)", re.IGNORECASE)

Addend = tuple[str, int]
"""An amount with its label, such as ("Honeypot", 2). The label may be empty."""


class Said(NamedTuple):
    """A roll as it is said, such as 14+3. It has no die yet if referee is to roll it."""

    die: int | None
    terms: Sequence[Addend]

    def __str__(self) -> str:
        terms = (f"{n:+} ({label})" if label else f"{n:+}" for label, n in self.terms)
        return f"{self.die or 'd20'}{''.join(terms)}"

    def plus(self, more: Sequence[Addend]) -> "Said":
        return Said(self.die, [*self.terms, *more])

    @property
    def roll(self) -> Roll:
        if not self.die:
            raise BadInput("A die was never recorded.")
        return Roll(self.die, sum(amount for _, amount in self.terms))


def read_roll(raw: object) -> Said:
    words = values.typed(raw)
    opening = _DIE.match(words)
    if not opening or len(words) >= _LONGEST or _MODIFIER.sub("", words[opening.end() :]):
        raise _not_a_roll(words)
    modifiers = [_modifier(found) for found in _MODIFIER.finditer(words)]
    die = int(opening[1]) if opening[1] else None
    if die is not None and die not in FACES:
        shown = values.quoted(die)
        raise BadInput(f"A d20 shows 1 to 20, not {shown}; give the die, then modifiers: 18+3.")
    values.modifier(sum(amount for _, amount in modifiers))
    return Said(die, modifiers)


def _modifier(found: re.Match[str]) -> Addend:
    operator, sign, digits, label = found.groups("")
    if re.search(r"(?<!\w)[+-]\s*[0-9]", label):
        raise BadInput(
            f"{values.quoted(label)} is a label and would add nothing; "
            "put the number before it: 14+3 (honeypot)."
        )
    negative = (operator + sign).count("-") == 1
    amount = values.modifier(f"-{digits}" if negative else digits)
    return " ".join(values.note(label).split()), amount


def _not_a_roll(words: str) -> BadInput:
    if extra := _EXTRA_DIE.search(words[:_LONGEST]):
        return BadInput(f"Roll the {extra[1]} yourself and give the number rolled, as in 14+3.")
    return BadInput(f"{values.quoted(words)} is not a roll; write 14, 14+3, or d20+3 to roll it.")


_D20 = Dice("d20", FACES, modified=True)
ROLLS = {
    "attackers": rolled(
        "attack", "The Attackers' die and modifiers", read_roll, _D20._replace(example="14+3")
    ),
    "defenders": rolled("defence", "The Defenders' die and modifiers", read_roll, _D20),
}

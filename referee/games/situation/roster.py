"""The teams and items of a Situation: what the log says of them, and `situation adjust`."""

from collections.abc import Iterator
from functools import partial

from referee.core import values
from referee.core.command import command
from referee.core.errors import BadInput, flag
from referee.core.fields import Inputs, Syntax, named
from referee.core.form import Form
from referee.core.result import Change, HouseRules, Result, adjusted, changed
from referee.core.stats import THE_GAME, Fact, Roster, count
from referee.core.table import Moment, Table
from referee.core.values import Data, distinct
from referee.games.situation import participants, view
from referee.games.situation.participants import PLANS, SIDE
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    budgets,
    card_name,
    held,
    item_name,
    team,
)


def names(state: Data) -> list[str]:
    """A team goes by its role, which a change of name leaves alone."""
    game = SITUATION.of(state)
    items = [item_name(game, name) for name in game["items"]]
    return list(dict.fromkeys([*(side.title() for side in SIDES), *items, THE_GAME]))


def facts(state: Data, rules: HouseRules, name: str) -> list[Fact]:
    game = SITUATION.of(state)
    if name == THE_GAME:
        return [
            Fact("Rounds played", "rounds played", game["round"]),
            Fact("Rounds", "rounds", game["rounds"]),
            Fact("Game over", "game over", game["over"]),
        ]
    sides = [side for side in SIDES if name == side.title()]
    sides += [side for side in SIDES if name == game["names"][side]]
    if sides:
        points = Fact(team(game, sides[0]), "points", game[sides[0]])
        alert = Fact("High Alert", "High Alert", game["high_alert"])
        return [points, alert] if sides[0] == "defenders" else [points]
    for stored, item in game["items"].items():
        if name in (stored, item_name(game, stored)):
            return [
                Fact(f"{name}, held by", "held by", team(game, item["side"])),
                Fact(f"{name}, modifier", "modifier", f"{item['bonus']:+}"),
            ]
    return []


def took_part(moment: Moment) -> Iterator[str]:
    after = SITUATION.get(moment.after)
    if after is None:
        return
    before = after if moment.verb == "start" else SITUATION.get(moment.before) or after
    sides = _named_sides(moment)
    for name in before["items"].keys() ^ after["items"].keys():
        holding = after if name in after["items"] else before
        sides.add(holding["items"][name]["side"])
        yield from (name, card_name(holding, name))
    if moment.verb == "buy":
        yield moment.inputs["item"]
    for side in sides:
        yield from (side.title(), before["names"][side], after["names"][side])


def _named_sides(moment: Moment) -> set[Side]:
    """The teams that an event is about. One that names neither is about both."""
    verb, inputs = moment.verb, moment.inputs
    if verb == "plan":
        return {side for side in SIDES if PLANS[side].name in inputs}
    if verb in ("choose", "finding"):
        return {"defenders"}
    if verb in ("buy", "seal", "adjust"):
        sides = {side for side in SIDES if inputs.get("side") == side}
        if "high_alert" in inputs or "high_alert_by" in inputs:
            sides.add("defenders")
        return sides
    meant = moment.result.get("speaker" if verb == "debrief" else "to")
    return {side for side in SIDES if side == meant} or set(SIDES)


ROSTER = Roster(names, facts, took_part)


TEAM_POINTS = count("points", "points", most=values.MAX_POINTS, rule="SR2", flags=("to", "by"))
HIGH_ALERT = count("high_alert", "High Alert")
AGREED_ROUNDS = count("rounds", "rounds")
NAME = named("name", "The team's name", Syntax.OPTION)
DISCARD = named("discard", "An item to discard unused", Syntax.OPTION)
_OF_A_TEAM = [*TEAM_POINTS.fields, NAME]
_OF_THE_GAME = [*HIGH_ALERT.fields, *AGREED_ROUNDS.fields]


def ask_adjust(form: Form) -> None:
    game, _ = participants.current(form)
    items = [name for side in SIDES for name in held(game, side)]
    discard = DISCARD._replace(
        parse=partial(participants.find_held, game, items),
        options=participants.among(game, items).options,
    )
    form.some([*_OF_A_TEAM, *_OF_THE_GAME, discard])
    if form.gave(SIDE) or Inputs(form.inputs).has(*_OF_A_TEAM):
        participants.ask_side(form, game)


@command(
    "situation.adjust",
    "attackers --by -5",
    (SIDE, *_OF_A_TEAM, *_OF_THE_GAME, DISCARD),
    key="j",
    ask=ask_adjust,
)
def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    game, steps = participants.current(table)
    changes: list[Change] = []
    if inputs.has(*_OF_A_TEAM):
        changes += _adjust_team(game, participants.side_in(inputs), inputs)
    alert = HIGH_ALERT.adjusted(game["high_alert"], inputs, "High Alert")
    changes += changed("High Alert", game["high_alert"], alert)
    game["high_alert"] = alert
    if inputs.has(*AGREED_ROUNDS.fields):
        changes += _adjust_rounds(game, inputs)
    if inputs.has(DISCARD):
        name = inputs.among(DISCARD, game["items"], "held item")
        changes.append(Change(item_name(game, name), "held", "discarded"))
        del game["items"][name]
    ending = view.ending_blocks(game) if inputs.has(*AGREED_ROUNDS.fields) else []
    return adjusted(changes, steps, budgets(game)._asdict())._replace(blocks=ending)


def _adjust_team(game: SituationState, side: Side, inputs: Inputs) -> list[Change]:
    points = TEAM_POINTS.adjusted(game[side], inputs, f"The {side.title()}' budget")
    name = inputs.get(NAME, game["names"][side])
    changes = changed(team(game, side), game[side], points)
    changes += changed(f"{side.title()}' name", game["names"][side], name)
    game[side], game["names"][side] = points, name
    distinct([game["names"][each] for each in SIDES], "teams")
    return changes


def _adjust_rounds(game: SituationState, inputs: Inputs) -> list[Change]:
    """More rounds reopen a game that ran out of them, but not one that the referee ended."""
    rounds = AGREED_ROUNDS.adjusted(game["rounds"], inputs, "The number of rounds")
    if AGREED_ROUNDS.by and inputs.has(AGREED_ROUNDS.by) and not (game["rounds"] and rounds):
        raise BadInput(
            "0 rounds means no agreed end, so it cannot be added to.", flag("set it", "--rounds N")
        )
    ended_early = game["over"] and not 0 < game["rounds"] <= game["round"]
    over = ended_early or 0 < rounds <= game["round"]
    changes = changed("Rounds", game["rounds"], rounds) + changed("Game over", game["over"], over)
    game["rounds"], game["over"] = rounds, over
    if "story" in game:
        game["story"]["to_the_end"] = False
    return changes

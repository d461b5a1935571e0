"""The teams and items of a Situation, for the log and for corrections."""

from collections.abc import Iterator

from referee.core.explain import HouseRules
from referee.core.stats import THE_GAME, Fact, Roster
from referee.core.table import Moment
from referee.core.values import Data
from referee.games.situation.participants import PLANS
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import SITUATION, card_name, item_name, team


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
    named = moment.result.get("speaker" if verb == "debrief" else "to")
    return {side for side in SIDES if side == named} or set(SIDES)


ROSTER = Roster(names, facts, took_part)

"""The teams and items of a Situation, for the log and for corrections."""

from collections.abc import Iterator

from referee.core.explain import HouseRules
from referee.core.stats import THE_GAME, Fact, Roster
from referee.core.table import Moment
from referee.core.values import Data
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import SITUATION, SituationState, card_name, item_name, team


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
        return _team_facts(game, sides[0])
    for stored, item in game["items"].items():
        if name in (stored, item_name(game, stored)):
            return [
                Fact(f"{name}, held by", "held by", team(game, item["side"])),
                Fact(f"{name}, modifier", "modifier", f"{item['bonus']:+}"),
            ]
    return []


def _team_facts(game: SituationState, side: Side) -> list[Fact]:
    found = [Fact(team(game, side), "points", game[side])]
    if side == "defenders":
        found.append(Fact("High Alert", "High Alert", game["high_alert"]))
    return found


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
        yield moment.event["inputs"]["item"]
    for side in sides:
        yield from (side.title(), before["names"][side], after["names"][side])


def _named_sides(moment: Moment) -> set[Side]:
    inputs = moment.event["inputs"]
    if moment.verb == "plan":
        return {side for side in SIDES if f"{side[:-1]}_plan" in inputs}
    if moment.verb == "debrief":
        speaker = moment.result.get("speaker", "both")
        return {side for side in SIDES if speaker in (side, "both")}
    if moment.verb in ("choose", "finding"):
        return {"defenders"}
    if moment.verb == "inject":
        return {side for side in SIDES if moment.result["to"] in (side, "everybody")}
    if moment.verb in ("buy", "seal", "adjust"):
        sides = {side for side in SIDES if inputs.get("side") == side}
        if "high_alert" in inputs or "high_alert_by" in inputs:
            sides.add("defenders")
        return sides
    return set(SIDES)


ROSTER = Roster(names, facts, took_part)

"""A Situation game in the report."""

import re
from collections import defaultdict
from fractions import Fraction
from math import comb
from typing import NamedTuple

from referee.core.display import Chart, Grid, Heading, Paragraph, ReportBlock, percent, tenths
from referee.core.names import listed
from referee.core.sections import HOUSE
from referee.core.story import Chapter, Moment, Play
from referee.games.situation import speakers, view
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.rules import FACES, SIDES, STAKES, Outcome, Side, stake
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    item_name,
    scene,
    scene_modifier,
    team,
)

_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long


class Debrief(NamedTuple):
    label: str
    words: str


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.moments[-1].after)
    rolls = play.of("roll")
    if not rolls:
        return Chapter(view.closing(game), [], [Paragraph("No round was played.")])
    debriefs = _debriefs(game, play)
    series = {
        team(game, side): [
            _starting_points(play.moments[0], side),
            *(roll.result[side] for roll in rolls),
        ]
        for side in SIDES
    }
    blocks: list[ReportBlock] = [
        Chart("Budget Points by round", "Round", range(len(rolls) + 1), dict(series)),
        Heading("Round by round"),
        *(_round(game, roll, debriefs[roll.result["round"]]) for roll in rolls),
    ]
    between = [
        (re.sub("^Round", "Before round", moment.summary),) for moment in play.of("buy", "adjust")
    ]
    if between:
        blocks.append(Grid((), between, "Between rounds"))
    stopped = [roll for roll in rolls if roll.result["outcome"] == Outcome.STOPPED]
    breached = [roll for roll in rolls if roll.result["outcome"] in STAKES]
    blocks += [
        Heading("The dice"),
        _luck(game, rolls),
        Heading("After-action review"),
        _review("What held", stopped, debriefs),
        _review("What failed", breached, debriefs),
    ]
    return Chapter(view.closing(game), _turning_points(game, rolls), blocks, takes_actions=True)


def _debriefs(game: SituationState, play: Play) -> dict[int, list[Debrief]]:
    """By round, what was said and who said it."""
    rolls = {roll.result["round"]: roll.result for roll in play.of("roll")}
    debriefs: defaultdict[int, list[Debrief]] = defaultdict(list)
    for moment in play.of("roll", "debrief"):
        if words := moment.inputs.get("debrief") or moment.inputs.get("text"):
            number = moment.result["round"]
            speaker = moment.inputs.get("speaker") or speakers.first_losers(rolls.get(number, {}))
            debriefs[number].append(Debrief(f"Debrief by {speakers.named(game, speaker)}", words))
    return debriefs


def _starting_points(first: Moment, side: Side) -> int:
    """A side's points as the game began, which it may have done with a roll or a purchase."""
    if first.verb == "start":
        return SITUATION.of(first.after)[side]
    key = STARTING_POINTS[side].name
    house = HOUSE.of(first.after) | first.event.get("rule", {})
    usual = house.get(f"situation.{key}", first.after["data"]["situation"]["defaults"][key])
    return int(first.inputs.get(side, usual))


def _round(game: SituationState, roll: Moment, debriefs: list[Debrief]) -> Grid:
    result = roll.result
    rows: list[tuple[str, str]] = []
    for side, field in zip(SIDES, ("attack", "defence"), strict=True):
        extras = _extras(roll, side)
        plan = result.get("plans", {}).get(side)
        helped = f" with {listed(extras)}" if extras else ""
        rolled = f"Rolled {roll.inputs[field]}{helped}; ended on {result[side]}."
        rows.append((game["names"][side], f"Plan: {plan}\n{rolled}" if plan else rolled))
    rows += debriefs
    margin = f" by {abs(result['margin'])}" if result["margin"] else ""
    return Grid((), rows, f"Round {result['round']}: {Outcome(result['outcome']).label}{margin}")


def _extras(roll: Moment, side: Side) -> list[str]:
    """The items, the round's modifier and the High Alert that were added to a side's roll."""
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    extras = []
    if earlier:
        extras = [
            f"{item_name(earlier, name)} ({item['bonus']:+})"
            for name, item in earlier["items"].items()
            if item["side"] == side and name not in after["items"]
        ]
    if modifier := scene_modifier(scene(after, after["round"]), side):
        extras.append(f"the round's modifier ({modifier:+})")
    alert = roll.inputs.get("high_alert", earlier["high_alert"] if earlier else 0)
    if side == "defenders" and alert:
        extras.append(f"High Alert (+{alert})")
    return extras


def below(count: int, total: int) -> Fraction:
    """The chance that `count` fair d20s add up to less than `total`, by inclusion and exclusion."""
    sides, spare = len(FACES), total - 1 - count
    ways = sum(
        (-1) ** over * comb(count, over) * comb(spare - over * sides + count, count)
        for over in range(spare // sides + 1)
    )
    return Fraction(ways, sides**count)


def _luck(game: SituationState, rolls: list[Moment]) -> Grid:
    rows = []
    for index, side in enumerate(SIDES):
        dice = [int(roll.result["dice"].split()[index]) for roll in rolls]
        luckier = (
            percent(below(len(dice), sum(dice))) if len(dice) <= _MOST_DICE else "not worked out"
        )
        rows.append(
            (game["names"][side], tenths(Fraction(sum(dice), len(dice))), dice.count(20), luckier)
        )
    return Grid(("Team", "Mean die (fair: 10.5)", "Natural 20s", "Fair dice beaten"), rows)


def _review(title: str, rolls: list[Moment], debriefs: dict[int, list[Debrief]]) -> Grid:
    rows = []
    for roll in rolls:
        plans = roll.result.get("plans", {})
        said = [
            f"{label}: {plans[side]}"
            for label, side in zip(("Attack", "Defence"), SIDES, strict=True)
            if side in plans
        ]
        said += [f"{label}: {words}" for label, words in debriefs[roll.result["round"]]]
        rows.append(
            (f"Round {roll.result['round']}", "\n".join(said) or "Nothing was written down.")
        )
    return Grid((), rows or [("Nothing.",)], title)


def _turning_points(game: SituationState, rolls: list[Moment]) -> list[str]:
    points: dict[int, str] = {}
    biggest = max(rolls, key=lambda roll: roll.result["margin"]).result
    if stake(Outcome(biggest["outcome"])):
        points[biggest["round"]] = (
            f"{game['names']['attackers']} had their widest win, by {biggest['margin']}."
        )
    firmest = min(rolls, key=lambda roll: roll.result["margin"]).result
    if firmest["margin"] < 0:
        points[firmest["round"]] = (
            f"{game['names']['defenders']} made their firmest stop, by {-firmest['margin']}."
        )
    if broke := next((roll.result for roll in rolls if roll.result["defenders"] == 0), None):
        points[broke["round"]] = f"{game['names']['defenders']} ran out of points."
    return [f"Round {number}: {points[number]}" for number in sorted(points)]

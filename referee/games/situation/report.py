"""A Situation game in the report."""

import re
from fractions import Fraction
from math import comb

from referee.core.display import (
    Chart,
    Grid,
    Heading,
    Paragraph,
    ReportBlock,
    Style,
    percent,
    shortened,
    tenths,
)
from referee.core.names import listed
from referee.core.sections import HOUSE
from referee.core.story import Chapter, Moment, Play
from referee.games.situation import view
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.records import Debrief, debriefs_by_round, items_used
from referee.games.situation.rules import FACES, SIDES, STAKES, Outcome, Side
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    scene,
    scene_modifier,
    team,
)

_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long
_LESSON = 240  # characters of a debrief on the first page; its round has all of it


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.moments[-1].after)
    rolls = play.of("roll")
    if not rolls:
        return Chapter(view.closing(game), [], [Paragraph("No round was played."), *_others(play)])
    debriefs = debriefs_by_round(game, play)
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
        *_others(play),
    ]
    if credit := game.get("exercise", {}).get("credit"):
        blocks.append(Paragraph(credit, Style.ASIDE))
    stopped = [roll for roll in rolls if roll.result["outcome"] == Outcome.STOPPED]
    breached = [roll for roll in rolls if roll.result["outcome"] in STAKES]
    return Chapter(
        view.closing(game),
        _turning_points(game, rolls),
        blocks,
        held=[_lesson(game, roll, debriefs) for roll in stopped],
        failed=[_lesson(game, roll, debriefs) for roll in breached],
        appendix=[_luck(game, rolls)],
    )


def _others(play: Play) -> list[ReportBlock]:
    """Purchases and adjustments, and whatever else has a note."""
    rows = []
    for moment in play.moments:
        noted = "note" in moment.event and moment.verb != "roll"
        if noted or moment.verb in ("buy", "adjust"):
            said = re.sub("^Round", "Before round", moment.summary)
            rows.append((f"{said}\nNote: {moment.event['note']}" if noted else said,))
    return [Grid((), rows, "Between rounds")] if rows else []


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
    played = scene(game, result["round"])
    rows: list[tuple[str, str]] = [("Brief", played["brief"])] if played else []
    for side, field in zip(SIDES, ("attack", "defence"), strict=True):
        extras = _extras(roll, side)
        plan = result.get("plans", {}).get(side)
        helped = f" with {listed(extras)}" if extras else ""
        rolled = f"Rolled {roll.inputs[field]}{helped}; ended on {result[side]}."
        rows.append((game["names"][side], f"Plan: {plan}\n{rolled}" if plan else rolled))
    rows += debriefs
    if "note" in roll.event:
        rows.append(("Note", roll.event["note"]))
    title = f", {played['title']}" if played and "title" in played else ""
    outcome = Outcome(result["outcome"]).label
    margin = f" by {abs(result['margin'])}" if result["margin"] else ""
    return Grid((), rows, f"Round {result['round']}{title}: {outcome}{margin}")


def _extras(roll: Moment, side: Side) -> list[str]:
    """The items, the round's modifier and the High Alert that were added to a side's roll."""
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    extras = [f"{name} ({bonus:+})" for name, bonus in items_used(roll, side)]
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


def _lesson(
    game: SituationState, roll: Moment, debriefs: dict[int, list[Debrief]]
) -> tuple[str, str]:
    """A round in a few lines: what it was about, how it went, and what was said of it."""
    number, played = roll.result["round"], scene(game, roll.result["round"])
    outcome = f"{Outcome(roll.result['outcome']).label} by {abs(roll.result['margin'])}"
    if defences := [name for name, _ in items_used(roll, "defenders")]:
        outcome += f", {'despite' if roll.result['margin'] > 0 else 'with'} {listed(defences)}"
    lines = [f"{played['title']}. {outcome}." if played and "title" in played else f"{outcome}."]
    lines += [f"{label}: {shortened(words, _LESSON)}" for label, words in debriefs[number]]
    if not debriefs[number] and (plan := roll.result.get("plans", {}).get("defenders")):
        lines.append(f"The defence: {shortened(plan, _LESSON)}")
    return f"Round {number}", "\n".join(lines)


def _turning_points(game: SituationState, rolls: list[Moment]) -> list[str]:
    points: dict[int, str] = {}
    biggest = max(rolls, key=lambda roll: roll.result["margin"]).result
    if Outcome(biggest["outcome"]).is_breach:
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

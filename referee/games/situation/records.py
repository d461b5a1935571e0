"""A Situation game's rounds as rows."""

from collections import defaultdict
from typing import NamedTuple

from referee.core.records import Record
from referee.core.story import Moment, Play
from referee.games.situation import speakers, view
from referee.games.situation.notation import read_roll
from referee.games.situation.ratings import Rating
from referee.games.situation.rules import SIDES, STAKES, Outcome, Side
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    choice_in,
    item_name,
    scene,
    scene_modifier,
)
from referee.games.situation.sums import Term

_NO_KIND = "no kind"
BEFORE_THE_ROLL = ("choose", "inject", "plan", "seal", "reveal")
"""The verbs that begin a round which has not been rolled yet."""


class RoundRow(NamedTuple):
    """The field names are the columns of `report --table rounds`."""

    event: int
    exercise: str
    round: int
    title: str
    outcome: str
    breach: bool
    margin: int
    attackers: str
    defenders: str
    attacker_die: int
    defender_die: int
    attacker_total: int
    defender_total: int
    attacker_points: int
    defender_points: int
    high_alert: int
    attacker_items: str
    defender_items: str
    attacker_plan: str
    defender_plan: str
    debrief: str
    note: str
    choice: str
    rating: str
    finding: str


class RatedRow(NamedTuple):
    """For a season: a round's rating, under one of its kinds."""

    kind: str
    rating: Rating


class Debrief(NamedTuple):
    label: str
    words: str


def debriefs_by_round(game: SituationState, play: Play) -> dict[int, list[Debrief]]:
    """What was said, and who said it."""
    debriefs: defaultdict[int, list[Debrief]] = defaultdict(list)
    for moment in play.of("roll", "debrief"):
        if words := moment.inputs.get("debrief") or moment.inputs.get("text"):
            number = moment.result["round"]
            speaker = moment.inputs["speaker"]
            debriefs[number].append(Debrief(f"Debrief by {speakers.named(game, speaker)}", words))
    return debriefs


class Rated(NamedTuple):
    rating: Rating
    words: str


def findings_by_round(play: Play) -> dict[int, Rated]:
    """Each round's latest finding."""
    return {
        each.result["round"]: Rated(Rating(each.result["rating"]), each.result["text"])
        for each in play.of("finding")
    }


def items_used(roll: Moment, side: Side) -> list[Term]:
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    if earlier is None:
        return []
    return [
        (item_name(earlier, name), item["bonus"])
        for name, item in earlier["items"].items()
        if item["side"] == side and name not in after["items"]
    ]


def record(play: Play) -> Record:
    game = SITUATION.of(play.moments[-1].after)
    debriefs = debriefs_by_round(game, play)
    findings = findings_by_round(play)
    rows: list[NamedTuple] = []
    for roll in play.of("roll"):
        number = roll.result["round"]
        played, rated = scene(game, number), findings.get(number)
        rows.append(_row(game, roll, debriefs[number], rated))
        if rated:
            kinds = (played and played.get("kinds")) or [_NO_KIND]
            rows += [RatedRow(kind, rated.rating) for kind in kinds]
    begun = [moment.inputs["round"] for moment in play.of(*BEFORE_THE_ROLL)]
    return Record(view.closing(game), rows, turns=int(max([game["round"], *begun])))


def _row(
    game: SituationState, roll: Moment, debriefs: list[Debrief], rated: Rated | None
) -> RoundRow:
    result = roll.result
    played, plans = scene(game, result["round"]), result.get("plans", {})
    attacker_items, defender_items = (items_used(roll, side) for side in SIDES)
    attacker_die, defender_die = map(int, result["dice"].split())
    said = sum(modifier.amount for modifier in read_roll(roll.inputs["attack"]).modifiers)
    added = sum(bonus for _, bonus in attacker_items) + scene_modifier(played, "attackers")
    attacker_total = attacker_die + said + added
    outcome = Outcome(result["outcome"])
    return RoundRow(
        event=roll.event["n"],
        exercise=game["exercise"]["title"] if "exercise" in game else "",
        round=result["round"],
        title=played.get("title", "") if played else "",
        outcome=outcome.value,
        breach=outcome in STAKES,
        margin=result["margin"],
        attackers=game["names"]["attackers"],
        defenders=game["names"]["defenders"],
        attacker_die=attacker_die,
        defender_die=defender_die,
        attacker_total=attacker_total,
        defender_total=attacker_total - result["margin"],
        attacker_points=result["attackers"],
        defender_points=result["defenders"],
        high_alert=result["high_alert"],
        attacker_items="; ".join(name for name, _ in attacker_items),
        defender_items="; ".join(name for name, _ in defender_items),
        attacker_plan=plans.get("attackers", ""),
        defender_plan=plans.get("defenders", ""),
        debrief=" ".join(debrief.words for debrief in debriefs),
        note=roll.event.get("note", ""),
        choice=choice_in(game, result["round"]),
        rating=rated.rating.value if rated else "",
        finding=rated.words if rated else "",
    )

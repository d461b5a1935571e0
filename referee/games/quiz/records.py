"""A quiz match's attacks as rows."""

from typing import NamedTuple

from referee.core.names import matches
from referee.core.story import Moment, Play
from referee.games.quiz import state
from referee.games.quiz.participants import UNTRACKED
from referee.games.quiz.rules import Outcome
from referee.games.quiz.state import QUIZ


class ExchangeRow(NamedTuple):
    """The field names are the columns of `report --table exchanges`."""

    event: int
    turn: int | None
    player: str
    """By the name that they had at the end of the match. It is empty for untracked units."""
    attacker: str
    attacker_class: str
    defending_player: str
    defender: str
    defender_class: str
    at_base: bool
    outcome: str
    killed: bool
    bp_spent: int
    revenge_bp: int
    attacker_hp: float | None
    """What it had left. An attack on a base records neither unit's HP."""
    defender_hp: float | None
    note: str


class _Side(NamedTuple):
    player: str = ""
    unit: str = ""
    class_name: str = ""


def exchanges(play: Play) -> list[ExchangeRow]:
    final = QUIZ.get(play.moments[-1].after)
    return [_row(attack, final["order"] if final else []) for attack in play.of("attack", "base")]


def _row(attack: Moment, last_names: list[str]) -> ExchangeRow:
    game, inputs, result = QUIZ.get(attack.before), attack.inputs, attack.result
    if game and game["over"]:
        game = None
    if game and inputs.get("attacker") in game["units"]:
        now_called = dict(zip(game["order"], last_names, strict=False))

        def tracked(name: str) -> _Side:
            unit = game["units"][name]
            return _Side(now_called[unit["owner"]], name, unit["class"])

        attacker = tracked(inputs["attacker"])
        if attack.verb == "base":
            defender = _Side(now_called[inputs["player"]])
        else:
            defender = tracked(inputs["defender"])
    else:
        attacker, defender = (_untracked(attack, role) for role in ("attacker", "defender"))
    return ExchangeRow(
        event=attack.event["n"],
        turn=game["turn"] if game else None,
        player=attacker.player,
        attacker=attacker.unit,
        attacker_class=attacker.class_name,
        defending_player=defender.player,
        defender=defender.unit,
        defender_class=defender.class_name,
        at_base=attack.verb == "base",
        outcome=Outcome(result["outcome"]).value,
        killed=bool(result.get("killed")),
        bp_spent=result["bp_spent"],
        revenge_bp=result["revenge_bp"],
        attacker_hp=result.get("attacker_hp"),
        defender_hp=result.get("defender_hp"),
        note=attack.event.get("note", ""),
    )


def _untracked(attack: Moment, role: str) -> _Side:
    """In a quick ruling a name is only a label, which gives the class if it fits just one."""
    label = attack.inputs.get(role, UNTRACKED)
    if label == UNTRACKED:
        return _Side()
    found = matches(label, state.classes(attack.after))
    return _Side("", label, found[0] if len(found) == 1 else "")

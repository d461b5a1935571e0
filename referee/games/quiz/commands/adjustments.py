"""The referee's own changes to a player, a unit or the match."""

from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, begun
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, named, number, setting, switch
from referee.core.result import Change, Result, adjusted, changed
from referee.games.quiz import state, view
from referee.games.quiz.fields import AP, BP, CAP, DIFFICULTY, HP, SIZE, SURGE
from referee.games.quiz.state import ABILITIES, QUIZ, QuizState

WHAT = named("name", "A player or a unit")
BP_BY = number("bp_by", "BP to grant, or with a minus to take", values.signed_points)
BASE = setting("base", "Does the base stand?")
NEW_HP = HP._replace(parse=values.halves())
"""Here it may be 0, which eliminates the unit."""
TURN_AP = number("turn_ap", "Its AP each turn", values.stat)
HAS = {ability: setting(ability, f"Does it have {title}?") for ability, title in ABILITIES.items()}
REMOVE = switch("remove", "Take the unit off the board")

_OF_PLAYER = (BP_BY, BP, BASE)
_OF_UNIT: tuple[Field[Any], ...] = (NEW_HP, CAP, AP, TURN_AP, SURGE, *HAS.values(), REMOVE)
_OF_MATCH = (DIFFICULTY, SIZE)
_ADJUSTABLE: tuple[Field[Any], ...] = (*_OF_PLAYER, *_OF_UNIT, *_OF_MATCH)
_MATCH = "the match"


def adjust(call: Call) -> Result:
    """Change anything tracked about a player, a unit or the match. Grant BP with --bp-by."""
    table = begun(call, QUIZ)
    units = [name for player in table["order"] for name in state.units_of(table, player)]
    if not call.gave(WHAT) and (call.gave(DIFFICULTY) or call.gave(SIZE)):
        name = _MATCH
    else:
        options = [Option(name) for name in (*table["order"], *units, _MATCH)]
        name = call.pick(WHAT, options, "player or unit")
    if name in table["players"]:
        return _adjust_player(call, table, name)
    if name in units:
        return _adjust_unit(call, table, name)
    return _adjust_match(call, table)


def _adjust_player(call: Call, table: QuizState, name: str) -> Result:
    call.only(_OF_PLAYER, _ADJUSTABLE, name)
    wanted = call.some(_OF_PLAYER)
    player = table["players"][name]
    changes = state.set_bp(table, name, wanted.get(BP, player["bp"]) + wanted.get(BP_BY, 0))
    if wanted.get(BASE, player["base"]) == player["base"]:
        return adjusted(changes)
    if player["base"]:
        fall, steps = state.topple(table, name, call.rules)
        return adjusted(changes + fall, steps)
    player["base"] = True
    if table.pop("winner", None):
        table["over"] = False
    return adjusted([*changes, Change(f"{name}'s base", "fallen", "standing")])


def _adjust_unit(call: Call, table: QuizState, name: str) -> Result:
    call.only(_OF_UNIT, _ADJUSTABLE, name)
    wanted = call.some(_OF_UNIT)
    if wanted.get(REMOVE) or wanted.get(NEW_HP) == 0:
        return adjusted([state.eliminate(table, name)])
    kept = table["units"][name]
    before = state.fighter(kept)
    cap = wanted.get(CAP, before.cap)
    hp = wanted.get(NEW_HP, min(before.hp, cap))
    if hp > cap:
        raise BadInput(f"{name}'s cap is {values.plain(cap)} HP; raise it with --cap.")
    active = [each for each, field in HAS.items() if wanted.get(field, each in kept["abilities"])]
    after = state.with_abilities(before, active)._replace(
        hp=hp, cap=cap, ap=wanted.get(AP, before.ap), surge=wanted.get(SURGE, before.surge)
    )
    turn_ap = wanted.get(TURN_AP, kept["turn_ap"])
    changes = view.unit_changes(name, before, after)
    changes += changed(f"{name}, AP each turn", kept["turn_ap"], turn_ap)
    kept["turn_ap"] = turn_ap
    state.store(kept, after)
    return adjusted(changes)


def _adjust_match(call: Call, table: QuizState) -> Result:
    call.only(_OF_MATCH, _ADJUSTABLE, _MATCH)
    wanted = call.some(_OF_MATCH)
    changes = []
    if difficulty := wanted.get(DIFFICULTY):
        changes += changed("Difficulty", table["difficulty"], difficulty)
        table["difficulty"] = difficulty
    if size := wanted.get(SIZE):
        changes += changed("Size", table.get("size"), size)
        table["size"] = size
    return adjusted(changes)


ADJUST = Command("quiz.adjust", adjust, "quiz adjust Ann --bp-by 2", (WHAT, *_ADJUSTABLE), key="j")

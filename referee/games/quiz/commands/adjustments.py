"""The referee's own changes to a player, a unit or the match."""

from fractions import Fraction
from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, begun
from referee.core.errors import BadInput
from referee.core.fields import (
    NEW_NAME,
    NO_KEY,
    Field,
    Option,
    Settled,
    named,
    number,
    setting,
    switch,
)
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.games.quiz import state, view
from referee.games.quiz.fields import AP, BP, CAP, DIFFICULTY, HP, SIZE, SURGE
from referee.games.quiz.participants import digit, unit_places
from referee.games.quiz.rules import Unit
from referee.games.quiz.state import ABILITIES, QUIZ, QuizState


def _signed_halves(raw: object) -> Fraction:
    typed = values.typed(raw)
    if typed.startswith("-"):
        return -values.halves()(typed.removeprefix("-"))
    return values.halves()(typed.removeprefix("+"))


WHAT = named("name", "A player or a unit")
BP_BY = number("bp_by", "BP to grant, or with a minus to take", values.signed_points)
BASE = setting("base", "Does the base stand?")
NEW_HP = HP._replace(parse=values.halves())
"""Here it may be 0, which eliminates the unit."""
HP_BY = number("hp_by", "HP to add, or with a minus to take", _signed_halves, metavar="X")
CAP_BY = number("cap_by", "HP cap to add, or with a minus to take", _signed_halves, metavar="X")
AP_BY = number("ap_by", "AP to add, or with a minus to take", values.modifier)
SURGE_BY = number("surge_by", "Surge to add, or with a minus to take", values.modifier)
TURN_AP = number("turn_ap", "Its AP each turn", values.stat)
HAS = {ability: setting(ability, f"Does it have {title}?") for ability, title in ABILITIES.items()}
REMOVE = switch("remove", "Take the unit off the board")

_OF_PLAYER: tuple[Field[Any], ...] = (BP_BY, BP, BASE, NEW_NAME)
_OF_UNIT: tuple[Field[Any], ...] = (
    NEW_HP,
    CAP,
    AP,
    TURN_AP,
    SURGE,
    *HAS.values(),
    REMOVE,
    HP_BY,
    CAP_BY,
    AP_BY,
    SURGE_BY,
)
_OF_MATCH = (DIFFICULTY, SIZE)
_ADJUSTABLE: tuple[Field[Any], ...] = (*_OF_PLAYER, *_OF_UNIT, *_OF_MATCH)
_MATCH = "the match"


def adjust(call: Call) -> Result:
    """Change anything tracked about a player, a unit or the match. Grant BP with --bp-by."""
    game = begun(call, QUIZ)
    if not call.gave(WHAT) and (call.gave(DIFFICULTY) or call.gave(SIZE)):
        name = _MATCH
    else:
        name = call.pick(WHAT, _menu(call, game), "player or unit")
    if name in game["players"]:
        return _adjust_player(call, game, name)
    if name in game["units"]:
        return _adjust_unit(call, game, name)
    return _adjust_match(call, game)


def _menu(call: Call, game: QuizState) -> list[Option]:
    """The digits belong to the units, so a player is picked by name or with the arrows."""
    options = [Option(name, key=NO_KEY) for name in game["order"]]
    for name, place in unit_places(call, game).items():
        options.append(Option(name, view.label(name, game["units"][name]), digit(place)))
    return [*options, Option(_MATCH, key="0")]


def _rename(game: QuizState, old: str, new: str) -> list[Change]:
    others = [name for name in (*game["order"], *game["units"], *game["fallen"]) if name != old]
    for other in (*others, _MATCH):
        distinct([other, new], "players or units")
    state.rename(game, old, new)
    return changed(f"{old}'s name", old, new)


def _adjust_player(call: Call, game: QuizState, name: str) -> Result:
    call.only(_OF_PLAYER, _ADJUSTABLE, name)
    wanted = call.some(_OF_PLAYER)
    changes = []
    if new_name := wanted.get(NEW_NAME):
        changes += _rename(game, name, new_name)
        name = new_name
    player = game["players"][name]
    changes += state.set_bp(game, name, wanted.get(BP, player["bp"]) + wanted.get(BP_BY, 0))
    if wanted.get(BASE, player["base"]) == player["base"]:
        return adjusted(changes)
    if player["base"]:
        fall, steps = state.topple(game, name, call.rules)
        return adjusted(changes + fall, steps)
    player["base"] = True
    if game.pop("winner", None):
        game["over"] = False
    return adjusted([*changes, Change(f"{name}'s base", "fallen", "standing")])


def _adjust_unit(call: Call, game: QuizState, name: str) -> Result:
    call.only(_OF_UNIT, _ADJUSTABLE, name)
    wanted = call.some(_OF_UNIT)
    kept = game["units"][name]
    before = state.fighter(kept)
    after = _with_new_numbers(name, before, wanted)
    if wanted.get(REMOVE) or after.hp == 0:
        return _of_a_unit(name, kept["owner"], [state.eliminate(game, name)])
    active = [each for each, field in HAS.items() if wanted.get(field, each in kept["abilities"])]
    after = state.with_abilities(after, active)
    turn_ap = wanted.get(TURN_AP, kept["turn_ap"])
    changes = view.unit_changes(name, before, after)
    changes += changed(f"{name}, AP each turn", kept["turn_ap"], turn_ap)
    kept["turn_ap"] = turn_ap
    state.store(kept, after)
    return _of_a_unit(name, kept["owner"], changes)


def _with_new_numbers(name: str, unit: Unit, wanted: Settled) -> Unit:
    """Damage past a unit's last HP eliminates it, and its AP and Surge stop at 0."""
    cap = wanted.get(CAP, unit.cap) + wanted.get(CAP_BY, Fraction(0))
    hp = wanted.get(NEW_HP, min(unit.hp, cap)) + wanted.get(HP_BY, Fraction(0))
    ap = wanted.get(AP, unit.ap) + wanted.get(AP_BY, 0)
    surge = wanted.get(SURGE, unit.surge) + wanted.get(SURGE_BY, 0)
    if cap <= 0:
        raise BadInput(f"{name}'s cap must stay above 0; --remove takes it off the board.")
    if hp > cap and not wanted.get(REMOVE):
        raise BadInput(f"{name}'s cap is {values.plain(cap)} HP; raise it with --cap.")
    if cap > values.MAX_STAT or max(ap, surge) > values.MAX_STAT:
        raise BadInput(f"A unit's cap, AP and Surge go no higher than {values.MAX_STAT:,}.")
    return unit._replace(hp=max(hp, Fraction(0)), cap=cap, ap=max(ap, 0), surge=max(surge, 0))


def _of_a_unit(name: str, owner: str, changes: list[Change]) -> Result:
    """An adjustment that says whose unit it is."""
    result, unit = adjusted(changes), view.owned(name, owner)
    said = "; ".join(
        f"{each.label.removeprefix(name).removeprefix(', ')} {each.before} → {each.after}".strip()
        for each in changes
    )
    return result._replace(
        verdict=f"{unit}: {result.verdict}", summary=f"Adjusted {unit}: {said or 'no change'}"
    )


def _adjust_match(call: Call, game: QuizState) -> Result:
    call.only(_OF_MATCH, _ADJUSTABLE, _MATCH)
    wanted = call.some(_OF_MATCH)
    changes = []
    if difficulty := wanted.get(DIFFICULTY):
        changes += changed("Difficulty", game["difficulty"], difficulty)
        game["difficulty"] = difficulty
    if size := wanted.get(SIZE):
        changes += changed("Size", game.get("size"), size)
        game["size"] = size
    return adjusted(changes)


ADJUST = Command("quiz.adjust", adjust, "quiz adjust Ann --bp-by 2", (WHAT, *_ADJUSTABLE), key="j")

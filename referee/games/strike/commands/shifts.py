"""`strike shift`: the turn passes."""

from referee.core.command import Command, under_way
from referee.core.fields import Inputs
from referee.core.result import Result, changed, in_verdict
from referee.core.table import Table
from referee.games.strike import keys, state
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.commands.durations import expire
from referee.games.strike.commands.incidents import base_load_offer
from referee.games.strike.commands.lockdowns import lift
from referee.games.strike.state import STRIKE


def shift(table: Table, inputs: Inputs) -> Result:
    """End one player's shift and begin the other's."""
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    ending, beginning = state.shift_first(game)
    held = game["players"][ending]
    was_locked = held["lockdown"]
    outlasts = held.pop("lockdown_outlasts_shift", False)
    if not (outlasts and table.rules[keys.LOCKDOWN_OUTLASTS_OWN_SHIFT]):
        lift(game, ending)
    for unit in game["units"].values():
        if unit["owner"] == ending:
            unit["own"]["orientation"] = False
        else:
            unit["own"]["exhausted"] = False
    expired, expiries = expire(table, game)
    game["shift"] += 1
    verdict = f"{ending}'s shift ends and {beginning}'s begins."
    lifted = was_locked and not held["lockdown"]
    ends = "LOCKDOWN and ORIENTATION end" if lifted else "ORIENTATION ends"
    steps = [table.rules.step("KR8", f"{ending}'s {ends}; {beginning}'s Personnel become ready.")]
    if held["lockdown"]:
        verdict += f" {ending} stays under LOCKDOWN."
        why = f"{ending}'s LOCKDOWN began in this shift, and lasts until their next one ends."
        steps.append(table.rules.step("KR9", why, keys.LOCKDOWN_OUTLASTS_OWN_SHIFT))
    elif lifted:
        verdict += f" {ending}'s LOCKDOWN ends."
    unlocked = in_verdict(changed(f"{ending}'s LOCKDOWN", was_locked, held["lockdown"]))
    result = restated(table, game, before, verdict)
    return result._replace(
        changes=[*unlocked, *expired, *result.changes],
        steps=[*steps, *expiries, *result.steps],
        follow_ups=base_load_offer(table, game),
        data={"shift": game["shift"], "on_shift": beginning},
    )


COMMANDS = (Command("strike.shift", shift, "strike shift", key="t", label="end shift"),)

"""`strike shift`: the turn passes."""

from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.result import Result, changed
from referee.games.strike import state
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.state import STRIKE


def shift(call: Call) -> Result:
    """End one player's shift and begin the other's."""
    table = under_way(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    ending, beginning = state.shift_first(table)
    lifted = changed(f"{ending}'s LOCKDOWN", table["players"][ending]["lockdown"], False)
    table["players"][ending]["lockdown"] = False
    for unit in table["units"].values():
        if unit["owner"] == ending:
            unit["own"]["orientation"] = False
        else:
            unit["own"]["exhausted"] = False
    table["shift"] += 1
    result = restated(call, table, before, f"{ending}'s shift ends and {beginning}'s begins.")
    why = f"{ending}'s LOCKDOWN and ORIENTATION end; {beginning}'s Personnel become ready."
    return result._replace(
        changes=[*lifted, *result.changes],
        steps=[call.rules.step("KR8", why)],
        data={"shift": table["shift"], "on_shift": beginning},
    )


COMMANDS = (Command("strike.shift", shift, "strike shift", key="t", label="end shift"),)

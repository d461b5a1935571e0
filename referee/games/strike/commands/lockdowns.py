"""`strike lockdown`."""

from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.fields import (
    switch,
)
from referee.core.result import Result, changed
from referee.games.strike.participants import (
    PLAYER,
    pick_player,
)
from referee.games.strike.state import STRIKE

OFF = switch("off", "Lift it")


def lockdown(call: Call) -> Result:
    """Put a player under LOCKDOWN until their next Shift End."""
    table = under_way(call, STRIKE)
    player = pick_player(call, table)
    held, locked = table["players"][player], not call.value(OFF, False)
    changes = changed(f"{player}'s LOCKDOWN", held["lockdown"], locked)
    held["lockdown"] = locked
    if not locked:
        return Result(f"{player}'s LOCKDOWN is lifted.", changes)
    why = f"Until {player}'s next Shift End nothing of theirs can be struck or take HACK counters."
    return Result(
        f"{player} is under LOCKDOWN.",
        changes,
        [call.rules.step("K4", why)],
        reminders=[f"It costs {player} this shift's Power Order."],
    )


COMMANDS = (Command("strike.lockdown", lockdown, "strike lockdown Ann", (PLAYER, OFF), key="k"),)

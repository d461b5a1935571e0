"""`strike lockdown`, and how long a LOCKDOWN lasts."""

from referee.core.command import Command, under_way
from referee.core.explain import Step
from referee.core.fields import Inputs, switch
from referee.core.form import Form
from referee.core.result import Result, changed, in_verdict
from referee.core.table import Table
from referee.games.strike import keys, state
from referee.games.strike.menus import PLAYER, pick_player, player_in
from referee.games.strike.state import STRIKE, StrikeState

OFF = switch("off", "Lift it")


def lock(table: Table, game: StrikeState, player: str) -> list[Step]:
    """Begin a player's LOCKDOWN, and explain when it will end."""
    held = game["players"][player]
    held["lockdown"] = True
    why = f"Until {player}'s next Shift End nothing of theirs can be struck or take HACK counters."
    steps = [table.rules.step("K4", why)]
    if player == state.on_shift(game):
        which = "this one"
        if table.rules[keys.LOCKDOWN_OUTLASTS_OWN_SHIFT]:
            held["lockdown_outlasts_shift"] = True
            which = "their following shift"
        why = f"It is declared in {player}'s own shift, and ends with {which}."
        steps.append(table.rules.step("KR9", why, keys.LOCKDOWN_OUTLASTS_OWN_SHIFT))
    return steps


def lift(game: StrikeState, player: str) -> None:
    game["players"][player]["lockdown"] = False
    game["players"][player].pop("lockdown_outlasts_shift", None)


def ask_lockdown(form: Form) -> None:
    pick_player(form)
    form.value(OFF)


def lockdown(table: Table, inputs: Inputs) -> Result:
    """Put a player under LOCKDOWN until their next Shift End."""
    game = under_way(table, STRIKE)
    player, locked = player_in(game, inputs), not inputs[OFF]
    changes = in_verdict(
        changed(f"{player}'s LOCKDOWN", game["players"][player]["lockdown"], locked)
    )
    if not locked:
        lift(game, player)
        return Result(f"{player}'s LOCKDOWN is lifted.", changes)
    steps = lock(table, game, player)
    return Result(
        f"{player} is under LOCKDOWN until shift {state.last_locked_shift(game, player)} ends.",
        changes,
        steps,
        reminders=[f"It costs {player} this shift's Power Order."],
    )


COMMANDS = (
    Command(
        "strike.lockdown",
        lockdown,
        "strike lockdown Ann",
        (PLAYER, OFF),
        key="k",
        label="LOCKDOWN",
        ask=ask_lockdown,
    ),
)

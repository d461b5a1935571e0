"""From shift to shift: `shift`, and the LOCKDOWN, GRANTS and effects that end with one."""

from referee.core.command import command, under_way
from referee.core.fields import Inputs, switch
from referee.core.form import Form
from referee.core.result import Change, Result, Step, changed, in_verdict
from referee.core.table import Table
from referee.games.strike import keys, state, view
from referee.games.strike.commands.incidents import base_load_offer
from referee.games.strike.commands.pieces import settled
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


def lift(player: state.Player) -> None:
    player["lockdown"] = False
    player.pop("lockdown_outlasts_shift", None)


def ask_lockdown(form: Form) -> None:
    pick_player(form)
    form.value(OFF)


@command("strike.lockdown", "Ann", (PLAYER, OFF), key="k", label="LOCKDOWN", ask=ask_lockdown)
def lockdown(table: Table, inputs: Inputs) -> Result:
    """Put a player under LOCKDOWN until their next Shift End."""
    game = under_way(table, STRIKE)
    player, locked = player_in(game, inputs), not inputs[OFF]
    held = game["players"][player]
    changes = in_verdict(changed(f"{player}'s LOCKDOWN", held["lockdown"], locked))
    if not locked:
        lift(held)
        return Result(f"{player}'s LOCKDOWN is lifted.", changes)
    steps = lock(table, game, player)
    last = state.next_shift_of(game, player) + (2 if held.get("lockdown_outlasts_shift") else 0)
    verdict = f"{player} is under LOCKDOWN until shift {last} ends."
    return Result(
        verdict, changes, steps, reminders=[f"It costs {player} this shift's Power Order."]
    )


@command("strike.shift", "", key="t", label="end shift")
def shift(table: Table, inputs: Inputs) -> Result:
    """End one player's shift and begin the other's."""
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    ending, beginning = state.shift_first(game)
    held = game["players"][ending]
    was_locked = held["lockdown"]
    outlasts = held.pop("lockdown_outlasts_shift", False)
    if not (outlasts and table.rules[keys.LOCKDOWN_OUTLASTS_OWN_SHIFT]):
        lift(held)
    for unit in game["units"].values():
        if unit["owner"] == ending:
            unit["own"]["orientation"] = False
        else:
            unit["own"]["exhausted"] = False
    expired, expiries = _expire(table, game)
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
    data = {"shift": game["shift"], "on_shift": beginning}
    offer = base_load_offer(table, game)
    result = Result(verdict, unlocked + expired, steps + expiries, data, follow_ups=offer)
    return settled(table, before, result)


def _expire(table: Table, game: StrikeState) -> tuple[list[Change], list[Step]]:
    """End whatever was to last until the end of the present shift."""
    now, changes, ended = game["shift"], [], []
    for name, site in game["facilities"].items():
        kept = [each for each in site["grants"] if each.get("until", now + 1) > now]
        ended += [f"{name}'s GRANT of {view.granted(g)}" for g in site["grants"] if g not in kept]
        changes += changed(f"{name}, GRANTS", view.grants(site["grants"]), view.grants(kept))
        site["grants"] = kept
    for name, unit in game["units"].items():
        effects = unit.pop("effects", [])
        ended += [f"{name}'s {view.effect(each)}" for each in effects if each["until"] <= now]
        if lasting := [each for each in effects if each["until"] > now]:
            unit["effects"] = lasting
    return changes, [table.rules.step("KR8", f"This is over: {what}.") for what in ended]

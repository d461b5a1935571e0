"""From shift to shift: `shift`, LOCKDOWN, and the limits at which a player loses."""

from functools import wraps

from referee.core.command import Command, Lookup, under_way
from referee.core.explain import Step
from referee.core.fields import Inputs, switch
from referee.core.form import Form
from referee.core.result import Change, Result, changed, in_verdict
from referee.core.table import Table
from referee.games.strike import keys, state
from referee.games.strike.commands.effects import expire, restated
from referee.games.strike.commands.incidents import base_load_offer
from referee.games.strike.menus import PLAYER, pick_player, player_in
from referee.games.strike.rules import Gauge, limit_reached
from referee.games.strike.state import STRIKE, StrikeState


def enforced(command: Command | Lookup) -> Command | Lookup:
    """The same command, after which a player who is at a limit loses."""
    if isinstance(command, Lookup):
        return command

    @wraps(command.run)
    def run(table: Table, inputs: Inputs) -> Result:
        before = STRIKE.get(table.state)
        result: Result = command.run(table, inputs)
        if before is None or not _is_open(before, STRIKE.of(table.state)):
            return result
        return _judged(table, result)

    return command._replace(run=run)


def _is_open(before: StrikeState, after: StrikeState) -> bool:
    """A game that has ended is judged again only if a score moves, and nobody named its winner."""
    if "winner" in after and "ended_by" not in after:
        return False
    return not before["over"] or _scores(before) != _scores(after)


def _scores(game: StrikeState) -> list[tuple[int, int]]:
    return [
        (game["players"][name]["heat"], game["players"][name]["hack"]) for name in game["order"]
    ]


def _judged(table: Table, result: Result) -> Result:
    game = STRIKE.of(table.state)
    losers: dict[str, Gauge] = {}
    for name, (heat, hack) in zip(game["order"], _scores(game), strict=True):
        if gauge := limit_reached(heat, hack, table.rules):
            losers[name] = gauge
    if "winner" in game and state.opponent(game, game["winner"]) in losers:
        return result
    if losers:
        return _lost(table, losers, result)
    return _reopened(table, result) if "ended_by" in game else result


def _lost(table: Table, losers: dict[str, Gauge], result: Result) -> Result:
    game = table.section(STRIKE, STRIKE.of(table.state))
    game["over"], game["ended_by"] = True, next(iter(losers.values()))
    said, steps, data = [], list(result.steps), dict(result.data)
    for name, gauge in losers.items():
        key = keys.LIMITS[gauge]
        limit = f"{table.rules[key]} K" if gauge == "heat" else str(table.rules[key])
        said.append(f"{name} has reached the {gauge.upper()} limit of {limit}.")
        steps.append(table.rules.step("KR12", f"A player loses at {gauge.upper()} {limit}.", key))
    if len(losers) == 1:
        game["winner"] = data["winner"] = state.opponent(game, next(iter(losers)))
        said.append(f"{game['winner']} wins!")
    else:
        said.append("Both lose.")
    return _followed_by(result, " ".join(said))._replace(steps=steps, data=data, follow_ups=())


def _reopened(table: Table, result: Result) -> Result:
    game = table.section(STRIKE, STRIKE.of(table.state))
    game["over"] = False
    game.pop("winner", None)
    del game["ended_by"]
    result = result._replace(changes=[*result.changes, Change("The game", "over", "under way")])
    return _followed_by(result, "Nobody is at a limit now, so the game goes on.")


def _followed_by(result: Result, sentence: str) -> Result:
    summary = result.summary and f"{result.summary.removesuffix('.')}. {sentence}"
    return result._replace(verdict=f"{result.verdict} {sentence}", summary=summary)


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
    Command("strike.shift", shift, "strike shift", key="t", label="end shift"),
)

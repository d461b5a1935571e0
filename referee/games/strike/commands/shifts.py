"""From shift to shift: what ends with one, and the Base Load and Raid that begin the next."""

from referee.core import values
from referee.core.command import Use, command, under_way
from referee.core.errors import Advice, BadInput, flag
from referee.core.fields import Inputs, Syntax, asking, number, switch
from referee.core.form import Form, require_trial
from referee.core.result import Change, Move, Result, Step, changed, in_verdict
from referee.core.table import Table
from referee.core.values import counted
from referee.games.strike import keys, state, view
from referee.games.strike.commands.pieces import with_deaths
from referee.games.strike.menus import PLAYER, kelvins, pick_player, player_in
from referee.games.strike.rules import RAID_HEAT, raid_heat
from referee.games.strike.state import STRIKE, Player, StrikeState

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
    return with_deaths(table, before, result)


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


HEAT = kelvins("heat", "The Base Load in K, before any Raid")._replace(reopens=True)
RAID = kelvins("raid", "The HEAT that a Raid adds, where the rules give no figure")
HACK = number(
    "hack", "With no game: a Raid is waiting, and its victim has this many counters", values.stat
)
ASK_HEAT = asking(HEAT, Syntax.SWITCH)


@command(
    "strike.raid",
    "Ann",
    (PLAYER,),
    key="i",
    label="Raid",
    ask=lambda form: pick_player(form, "Who is raided?"),
)
def raid(table: Table, inputs: Inputs) -> Result:
    """Play a Hostile Raid on a player. It raises their next Base Load."""
    game = under_way(table, STRIKE)
    player = player_in(game, inputs)
    held = game["players"][player]
    before = held.get("raids", 0)
    held["raids"] = before + 1
    amounts = ", and ".join(f"{count} add {heat} K" for count, heat in RAID_HEAT.items())
    steps = [table.rules.step("K15", f"HACK counters count when the Base Load comes: {amounts}.")]
    heat = raid_heat(held["raids"], held["hack"])
    if heat is None:
        steps.append(table.rules.step("KR10", _about_raids(held["raids"], held["hack"])))
        outlook = "As things stand, what it adds must be read from the card."
    else:
        outlook = f"With {held['hack']} counters, the next Base Load is {heat} K higher."
    pending = changed(f"{player}'s pending Raids", before, held["raids"])
    return Result(
        f"Hostile Raid on {player}. {outlook}",
        pending if before else in_verdict(pending),
        steps,
        {"raids": held["raids"]},
    )


def ask_base_load(form: Form) -> None:
    usual = form.rules[keys.BASE_LOAD]
    if usual:
        form.offer(HEAT, "=", f"not {usual} K", suggested=usual)
    raids = counters = 0
    if form.gave(PLAYER) or state.open_game(form.state)["order"]:
        player = pick_player(form, "Whose Base Load?")
        held = STRIKE.of(form.state)["players"][player]
        raids, counters = held.get("raids", 0), held["hack"]
        if form.gave(HACK):
            require_trial(form, HACK.label, "strike adjust")
    if (stated := form.value(HACK)) is not None:
        raids, counters = 1, stated
    if not usual:
        form.ask(HEAT, 0)
    printed, why = raid_heat(raids, counters), _about_raids(raids, counters)
    if printed is None:
        giving = flag("give it", "--raid N")
        needs = Advice(f"{why} Read what it adds from the card (KR10).", giving)
        form.ask(RAID, text=f"{why} How many K does the card add?", needs=needs)
    elif form.gave(RAID) and form.value(RAID) != printed:
        raise BadInput(f"{why} There is nothing to read from the card.")


@command(
    "strike.base-load",
    "Ann --heat 100",
    (PLAYER, HEAT, RAID, HACK, ASK_HEAT),
    Use.RULES,
    "b",
    label="base load",
    ask=ask_base_load,
)
def base_load(table: Table, inputs: Inputs) -> Result:
    """Add a player's Base Load to their HEAT, with what a pending Hostile Raid adds.

    With the house rule strike.base_load set, --heat is needed only for another amount. With no
    game, leave out the player, and give --hack if a Raid is waiting.
    """
    player, held = "", Player(heat=0, hack=0, lockdown=False)
    if inputs.has(PLAYER):
        game = under_way(table, STRIKE)
        player = player_in(game, inputs)
        held = game["players"][player]
    raids, counters = held.pop("raids", 0), held["hack"]
    if inputs.has(HACK):
        raids, counters = 1, inputs[HACK]
    usual, steps = table.rules[keys.BASE_LOAD], []
    if usual and not inputs.has(HEAT):
        steps.append(table.rules.step("KR13", f"A Base Load is {usual} K.", keys.BASE_LOAD))
    base, extra = inputs.get(HEAT, usual), raid_heat(raids, counters)
    if extra is None:
        extra = inputs[RAID]
        why = f"{_about_raids(raids, counters)} The referee read {extra} K from the card."
        steps.append(table.rules.step("KR10", why))
    elif raids:
        steps.append(table.rules.step("K15", _about_raids(raids, counters)))
    sums = f"{base} + {extra} for the Raid = " if raids else ""
    said = f"Base Load: {sums}{base + extra} K of HEAT"
    data = {"heat": base + extra, "base": base, "raid": extra}
    if not player:
        return Result(f"{said}.", steps=steps, data=data)
    changes = state.PLAYER_STATS.add(player, held, "heat", base + extra)
    changes += changed(f"{player}'s pending Raids", raids, 0)
    return Result(f"{player}'s {said}, {held['heat']} K in all.", changes, steps, data)


def base_load_offer(table: Table, game: StrikeState) -> list[Move]:
    """The next step of a shift that begins with a usual Base Load set, or with a Raid waiting."""
    player, usual = state.on_shift(game), table.rules[keys.BASE_LOAD]
    load = Move(f"{player}'s Base Load", "strike.base-load", {PLAYER.name: player}, "b")
    if not usual:
        return [load] if game["players"][player].get("raids") else []
    unusual = {**load.given, ASK_HEAT.name: True}
    return [load, Move(f"a Base Load other than {usual} K", load.kind, unusual, "=")]


def _about_raids(raids: int, counters: int) -> str:
    """What K15 makes of the pending Raids, if it covers them."""
    if raids != 1:
        return f"K15 does not cover {raids} Raids at once." if raids else "No Raid is pending."
    held, heat = counted(counters, "HACK counter"), raid_heat(raids, counters)
    return f"With {held}, the Raid adds {heat} K." if heat else f"K15 does not cover {held}."

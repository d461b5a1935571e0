"""A Hostile Raid and the Base Load that it raises: `raid` and `base-load`."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import switch
from referee.core.moves import Move
from referee.core.names import counted
from referee.core.result import Result, changed, in_verdict
from referee.games.strike import keys, state
from referee.games.strike.fields import kelvins
from referee.games.strike.menus import PLAYER, pick_player
from referee.games.strike.rules import RAID_HEAT, raid_heat
from referee.games.strike.state import STRIKE, Player, StrikeState

HEAT = kelvins("heat", "The Base Load in K, before any Raid")
RAID = kelvins("raid", "The HEAT that a Raid adds, where the rules give no figure")
ASK_HEAT = switch("ask_heat", "On a terminal, ask for the amount although a usual one is set")


def raid(call: Call) -> Result:
    """Play a Hostile Raid on a player. It raises their next Base Load."""
    game = under_way(call, STRIKE)
    player = pick_player(call, game, "Who is raided?")
    held = game["players"][player]
    before = held.get("raids", 0)
    held["raids"] = before + 1
    amounts = ", and ".join(f"{count} add {heat} K" for count, heat in RAID_HEAT.items())
    steps = [call.rules.step("K15", f"HACK counters count when the Base Load comes: {amounts}.")]
    heat = raid_heat(held["raids"], held["hack"])
    if heat is None:
        steps.append(call.rules.step("KR10", _unprinted(player, held)))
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


def base_load(call: Call) -> Result:
    """Add a player's Base Load to their HEAT, with what a pending Hostile Raid adds.

    With the house rule strike.base_load set, --heat is needed only for another amount.
    """
    game = under_way(call, STRIKE)
    usual = call.rules[keys.BASE_LOAD]
    unusual = not usual or call.mode.reopening or call.gave(ASK_HEAT)
    ask = unusual or call.offer(HEAT, "=", f"not {usual} K")
    player = pick_player(call, game, "Whose Base Load?")
    held = game["players"][player]
    base = call.ask(HEAT, usual) if ask else call.value(HEAT, usual)
    extra, steps = _raid_adds(call, player, held)
    if usual and HEAT.name not in call.inputs:
        steps.insert(0, call.rules.step("KR13", f"A Base Load is {usual} K.", keys.BASE_LOAD))
    raids = held.pop("raids", 0)
    total = values.within_limit(held["heat"] + base + extra, "HEAT")
    changes = changed(f"{player}'s HEAT", held["heat"], total)
    changes += changed(f"{player}'s pending Raids", raids, 0)
    held["heat"] = total
    sums = f"{base} + {extra} for the Raid = " if raids else ""
    return Result(
        f"{player}'s Base Load: {sums}{base + extra} K of HEAT, {total} K in all.",
        changes,
        steps,
        {"heat": base + extra, "base": base, "raid": extra},
    )


def base_load_offer(call: Call, game: StrikeState) -> list[Move]:
    """The next step of a shift that begins with a usual Base Load set, or with a Raid waiting."""
    player, usual = state.on_shift(game), call.rules[keys.BASE_LOAD]
    load = Move(f"{player}'s Base Load", "strike.base-load", {PLAYER.name: player}, "b")
    if not usual:
        return [load] if game["players"][player].get("raids") else []
    asking = {**load.given, ASK_HEAT.name: True}
    return [load, Move(f"a Base Load other than {usual} K", load.kind, asking, "=")]


def _raid_adds(call: Call, player: str, held: Player) -> tuple[int, list[Step]]:
    printed = raid_heat(held.get("raids", 0), held["hack"])
    if printed is None:
        why = _unprinted(player, held)
        needs = f"{why} Read what it adds from the card, and give it as --raid N (KR10)."
        read = call.ask(RAID, text=f"{why} How many K does the card add?", needs=needs)
        return read, [call.rules.step("KR10", f"{why} The referee read {read} K from the card.")]
    if held.get("raids"):
        why = f"With {counted(held['hack'], 'HACK counter')}, the Raid adds {printed} K."
        steps = [call.rules.step("K15", why)]
    else:
        why, steps = f"No Raid is pending on {player}.", []
    # After an amend, K15 may settle what the referee once had to read from the card.
    corrected = call.mode.replaying or call.mode.reopening
    if not corrected and call.value(RAID, printed) != printed:
        raise BadInput(f"{why} Leave out --raid.")
    return printed, steps


def _unprinted(player: str, held: Player) -> str:
    if held["raids"] > 1:
        return f"K15 does not cover {held['raids']} Raids on {player} at once."
    return f"K15 does not cover {counted(held['hack'], 'HACK counter')}."


COMMANDS = (
    Command("strike.raid", raid, "strike raid Ann", (PLAYER,), key="i"),
    Command(
        "strike.base-load",
        base_load,
        "strike base-load Ann --heat 100",
        (PLAYER, HEAT, RAID, ASK_HEAT),
        key="b",
        label="base load",
    ),
)

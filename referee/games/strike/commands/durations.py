"""GRANTS and changes of stats that last until a Shift End."""

from referee.core.call import Call
from referee.core.explain import Step
from referee.core.fields import Field, Option, Syntax, named
from referee.core.result import Change, changed
from referee.games.strike import state, view
from referee.games.strike.menus import player_options
from referee.games.strike.state import StrikeState

UNTIL = named("until", "It lasts until this player's next Shift End", Syntax.OPTION)._replace(
    metavar="PLAYER"
)


def last_shift(call: Call, game: StrikeState) -> int | None:
    """The shift with which a change is to end, if the referee gives it one."""
    field: Field[str] = UNTIL._replace(parse=lambda raw: call.match(raw, game["order"], "player"))
    if call.offer(UNTIL, "~", "until a Shift End"):
        options = [
            each._replace(label=f"{each.value}'s, shift {state.next_shift_of(game, each.value)}")
            for each in player_options(game)
        ]
        options.append(Option("", "It does not end", "0"))
        text = "Until whose Shift End?"
        call.ask(field, "", text=text, options=options, suggested=state.on_shift(game))
    player = call.value(field)
    return state.next_shift_of(game, player) if player else None


def expire(call: Call, game: StrikeState) -> tuple[list[Change], list[Step]]:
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
    return changes, [call.rules.step("KR8", f"This is over: {what}.") for what in ended]

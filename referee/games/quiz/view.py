"""A quiz match in words: verdicts, menu lines and the scoreboard."""

from referee.core import values
from referee.core.display import Block, Grid
from referee.core.explain import HouseRules
from referee.core.result import Change, Result, changed
from referee.games.quiz import state
from referee.games.quiz.rules import Attack, Exchange, Outcome, Unit


def abilities(unit: state.Unit) -> str:
    return ", ".join(state.ABILITIES[key] for key in unit["abilities"])


def label(name: str, unit: state.Unit) -> str:
    return f"{name} ({unit['owner']})  HP {unit['hp']}  {abilities(unit)}".strip()


def ending(outcome: Outcome) -> str:
    return outcome.replace("-", " ").capitalize().replace("suite", "Suite")


def _inside(name: str) -> str:
    """A name in the middle of a sentence."""
    return name.lower() if name in ("The attacker", "The defender") else name


def verdict(attack: Attack, exchange: Exchange, attacker: str, defender: str) -> str:
    outcome = exchange.outcome
    attacker, defender = _inside(attacker), _inside(defender)
    if outcome is Outcome.BACKED_OUT:
        return f"Backed out: {attacker} pays nothing."
    if outcome is Outcome.BLOCKED:
        return f"Blocked: {defender} detects the attack by {attacker}."
    if outcome is Outcome.BASE_DESTROYED:
        return f"The base falls: {attacker} knocks out {defender}."
    if outcome is Outcome.UNIT_DESTROYED:
        return f"The base holds: {attacker} is destroyed."
    if outcome is Outcome.HIT and exchange.killed:
        return f"Hit: {attacker} eliminates {defender}."
    if outcome is Outcome.HIT:
        return f"Hit: {attacker} leaves {defender} on {values.plain(exchange.defender.hp)} HP."
    lost = values.plain(attack.attacker.hp - exchange.attacker.hp)
    fate = f"loses {lost} HP" if exchange.attacker.hp else "is eliminated"
    return f"{ending(outcome)}: {attacker} {fate}."


def unit_changes(name: str, before: Unit, after: Unit) -> list[Change]:
    titles = {"hp": "HP", "cap": "cap", "ap": "AP", "surge": "Surge"} | state.ABILITIES
    return [
        change
        for key, title in titles.items()
        for change in changed(f"{name}, {title}", getattr(before, key), getattr(after, key))
    ]


def score(table: state.Table, name: str) -> str:
    player = table["players"][name]
    out = "" if player["base"] else ", base fallen"
    return f"{name}: {player['bp']} BP, {player['right']} of {player['asked']} right{out}"


def stage(table: state.Table) -> str:
    return "" if table["over"] else f"Turn {table['turn']}"


def board(whole: values.Table, rules: HouseRules) -> Result:
    table: state.Table = whole["quiz"]
    rows: list[tuple[object, ...]] = []
    for player in table["order"]:
        held = table["players"][player]
        lead: tuple[object, ...] = (player, held["bp"], f"{held['right']}/{held['asked']}")
        for name in state.units_of(table, player):
            unit = table["units"][name]
            kind = "" if name.startswith(unit["class"]) else f" ({unit['class']})"
            stats = (f"{unit['hp']}/{unit['cap']}", unit["ap"], unit["surge"], abilities(unit))
            rows.append((*lead, name + kind, *stats))
            lead = ("", "", "")
        if any(lead):
            rows.append((*lead, "no units" if held["base"] else "base fallen", "", "", "", ""))
    blocks: list[Block] = [Grid(("Player", "BP", "Right", "Unit", "HP", "AP", "Surge", ""), rows)]
    now = f"turn {table['turn']}" + (f", {table['to_play']} to play" if "to_play" in table else "")
    if table["over"]:
        now = f"{table['winner']} wins" if "winner" in table else "over"
    keys = ("difficulty", "size", "turn", "to_play", "winner", "over")
    data = {key: table.get(key) for key in keys}
    data["players"] = {
        player: {
            **table["players"][player],
            "units": {name: table["units"][name] for name in state.units_of(table, player)},
        }
        for player in table["order"]
    }
    return Result(
        f"Quiz ({table['difficulty'].title()}): {now}", data=data, blocks=blocks if rows else []
    )

"""The commands that keep the match between attacks."""

from typing import Any, cast

from referee.core import values
from referee.core.call import Call
from referee.core.command import AGAIN, Command, begun, finish, make_way, under_way
from referee.core.copies import COPY, new_copy
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, each, named, setting, switch
from referee.core.names import distinct, folded, listed, matches, suggestion
from referee.core.result import Change, Result, adjusted, changed
from referee.games.quiz import state, view
from referee.games.quiz.rules import Unit
from referee.games.quiz.state import BP, DIFFICULTY, PLAYER, SIZE, SURGE, SWITCHES, Table


def _names(raw: Any) -> list[str]:
    return each(values.name)(
        [n for n in raw.split(",") if n.strip()] if isinstance(raw, str) else raw
    )


PLAYERS = Field("players", "The players in turn order, with commas between", _names, Form.ARGUMENTS)
STARTER = switch("starter", "Draw questions from the starter bank?")
NEW_PLAYER = named("player", "The player's name")
CLASS = named("class_name", "Which class?")
DOMAIN = named("domain", "The domain of its questions", Form.OPTION)
NAME = named("name", "A name for the unit", Form.OPTION)
HP = Field("hp", "Its HP", state.hit_points, metavar="X")
CAP = Field("cap", "Its HP cap", state.hit_points, metavar="X")
AP = Field("ap", "Its AP", values.stat)

WHAT = named("name", "A player or a unit")
BP_BY = Field("bp_by", "BP to grant, or with a minus to take", values.signed_points)
BASE = setting("base", "Does the base stand?")
TURN_AP = Field("turn_ap", "Its AP each turn", values.stat)
REMOVE = switch("remove", "Take the unit off the board")
_OF_MATCH: list[Field[Any]] = [DIFFICULTY, SIZE]
_OF_PLAYER: list[Field[Any]] = [BP_BY, BP, BASE]
_OF_UNIT: list[Field[Any]] = [
    *(HP._replace(parse=values.halves()), CAP, AP, TURN_AP, SURGE),
    *(setting(key, f"Does it have {title}?") for key, title in state.ABILITIES.items()),
    REMOVE,
]
_ADJUSTABLE = [*_OF_PLAYER, *_OF_UNIT, *_OF_MATCH]
_MATCH = "the match"


def _seat(call: Call, table: Table, name: str, bp: int | None) -> list[Step]:
    distinct([*table["order"], *table["units"], name], "players or units")
    usual = call.rules.whole("start_bp")
    table["order"].append(name)
    table["players"][name] = state.Player(
        bp=usual if bp is None else bp, base=True, right=0, asked=0
    )
    table.setdefault("to_play", name)
    return [call.rules.step("setup", f"A player starts with {usual} BP.", "start_bp")] * (
        bp is None
    )


def start(call: Call) -> Result:
    """Begin a tracked match, at one difficulty and size."""
    make_way(call, "quiz")
    table = cast(
        Table, {"difficulty": call.ask(DIFFICULTY), "order": [], "players": {}, "units": {}}
    )
    table.update({"fallen": {}, "turn": 1, "over": False})
    if size := call.ask(SIZE, suggested="small") if call.mode.prompting else call.value(SIZE):
        table["size"] = cast(Any, size)
    steps = [step for name in call.ask(PLAYERS, []) for step in _seat(call, table, name, None)]
    if (
        call.value(STARTER, False)
        if call.state.get("banks")
        else call.ask(STARTER, False, suggested=True)
    ):
        call.section("banks", {}).setdefault("starter", {})
    call.put("quiz", table)
    between = f" between {listed(table['order'])}" if table["order"] else ""
    following = "give each player a unit" if table["order"] else "add the players, then their units"
    return Result(
        f"A new {table['difficulty'].title()} match{between}.",
        steps=steps[:1],
        reminders=[f"Next, {following}."],
    )


def player(call: Call) -> Result:
    """Seat one more player."""
    table: Table = under_way(call, "quiz")
    name = call.ask(NEW_PLAYER)
    steps = _seat(call, table, name, call.value(BP))
    return Result(f"{name} joins with {table['players'][name]['bp']} BP.", steps=steps)


def unit(call: Call) -> Result:
    """Give a player a unit. Its abilities then apply in every attack until they are cleared."""
    table: Table = under_way(call, "quiz")
    owner = state.pick_player(call, table, state.standing(table))
    known = state.classes(call.state)
    if call.gave(CLASS) and not matches(typed := str(call.raw(CLASS)), known):
        hint = f"{suggestion(typed, known)} `quiz class NAME` adds one."
        raise BadInput(f"No class matches {values.quoted(typed)}. {hint}")
    kind = call.pick(CLASS, [Option(name) for name in known], "class")
    usual = call.state["data"]["quiz"]["classes"].get(kind, {}).get("abilities", ())
    on = call.ticked(
        [SWITCHES[key] for key in usual],
        "Which abilities are active?",
        ask=not call.flagged(CLASS),
    )
    on |= {key for key, field in SWITCHES.items() if key not in usual and call.value(field)}
    full = call.rules.exact("unit_hp")
    cap = call.value(CAP, max(full, call.value(HP, full)))
    fighter = Unit(
        call.value(HP, cap),
        cap,
        call.value(AP, call.rules.whole("unit_ap")),
        call.value(SURGE, 0),
        **dict.fromkeys(on, True),
    )
    if fighter.hp > fighter.cap:
        raise BadInput("--hp is over --cap; raise the cap or lower the HP.")
    taken = [*table["units"], *table["fallen"], *table["order"]]
    given = call.value(NAME)
    name = new_copy(call, "quiz", given or kind, taken, bare=bool(given))
    table["units"][name] = cast(state.Unit, {"owner": owner, "class": kind, "turn_ap": fighter.ap})
    state.store(table["units"][name], fighter)
    stats = f"{values.plain(fighter.hp)} HP, {fighter.ap} AP"
    unstated = (
        (CAP, f"HP cap is {values.plain(cap)}", "unit_hp"),
        (AP, f"AP is {fighter.ap}", "unit_ap"),
    )
    steps = [
        call.rules.step("setup", f"Its {fact}.", key)
        for field, fact, key in unstated
        if field.name not in call.inputs
    ]
    return Result(
        f"{owner} fields {name}.", [Change(name, "not in play", stats)], steps, {"unit": name}
    )


def add_class(call: Call) -> Result:
    """Add a class of the group's own, or map a class to a domain of your question bank."""
    typed, known = call.ask(CLASS._replace(label="The class's name")), state.classes(call.state)
    name = next((each for each in known if folded(each) == folded(typed)), typed)
    domain = call.ask(DOMAIN, known.get(name, name))
    call.section("quiz_classes", {})[name] = domain
    return Result(
        f"{name} units answer in {domain}.", changed(f"{name}, domain", known.get(name), domain)
    )


def turn(call: Call) -> Result:
    """Begin the next player's turn, or a named player's, and refill their AP."""
    table: Table = under_way(call, "quiz")
    left = state.standing(table)
    if not left:
        raise BadInput("Nobody is playing yet; add them with `quiz player NAME`.")
    following = left[1 % len(left)] if left[0] == table.get("to_play") else left[0]
    name = state.pick_player(call, table, left) if call.raw(PLAYER) else following
    table["to_play"], table["turn"] = name, table["turn"] + 1
    changes, gain = [], call.rules.whole("turn_bp")
    for each_name in state.units_of(table, name):
        held = table["units"][each_name]
        changes += changed(f"{each_name}, AP", held["ap"], held["turn_ap"])
        held["ap"] = held["turn_ap"]
    changes += _bp(table, name, table["players"][name]["bp"] + gain)
    step = call.rules.step("QR11", f"A new turn refills AP and adds {gain} BP.", "turn_bp")
    return Result(
        f"Turn {table['turn']}: {name} to play.",
        changes,
        [step],
        {"to_play": name},
        summary=f"The turn passes to {name}",
    )


def _bp(table: Table, name: str, bp: int) -> list[Change]:
    held = table["players"][name]
    if bp < 0:
        raise BadInput(f"{name} has {held['bp']} BP and cannot go below 0.")
    before, held["bp"] = held["bp"], values.within_limit(bp, "BP")
    return changed(f"{name}'s BP", before, bp)


def adjust(call: Call) -> Result:
    """Change anything tracked about a player, a unit or the match. Grant BP with --bp-by."""
    table: Table = begun(call, "quiz")
    names = [*table["order"], *(n for each in table["order"] for n in state.units_of(table, each))]
    if not call.gave(WHAT) and any(call.gave(field) for field in _OF_MATCH):
        name = _MATCH
    else:
        name = call.pick(WHAT, [Option(name) for name in (*names, _MATCH)], "player or unit")
    allowed = _OF_PLAYER if name in table["players"] else _OF_UNIT if name in names else _OF_MATCH
    call.only(allowed, _ADJUSTABLE, name)
    wanted = call.some(allowed)
    if allowed is _OF_PLAYER:
        return _adjust_player(call, table, name, wanted)
    if allowed is _OF_UNIT:
        return adjusted(_adjust_unit(table, name, wanted))
    changes = [
        c for key, value in wanted.items() for c in changed(key.title(), table.get(key), value)
    ]
    table.update(cast(Table, wanted))
    return adjusted(changes)


def _adjust_player(call: Call, table: Table, name: str, wanted: values.Table) -> Result:
    held = table["players"][name]
    changes = _bp(table, name, wanted.get("bp", held["bp"]) + wanted.get("bp_by", 0))
    if wanted.get("base", held["base"]) == held["base"]:
        return adjusted(changes)
    if held["base"]:
        fall, steps = state.topple(call, table, name)
        return adjusted(changes + fall, steps)
    held["base"] = True
    if table.pop("winner", None):
        table["over"] = False
    return adjusted([*changes, Change(f"{name}'s base", "fallen", "standing")])


def _adjust_unit(table: Table, name: str, wanted: values.Table) -> list[Change]:
    if wanted.pop("remove", False) or wanted.get("hp") == 0:
        return [state.eliminate(table, name)]
    held = table["units"][name]
    turn_ap = wanted.pop("turn_ap", held["turn_ap"])
    changes = changed(f"{name}, AP each turn", held["turn_ap"], turn_ap)
    before = state.fighter(held)
    after = before._replace(**wanted)
    if after.hp > after.cap and "hp" in wanted:
        raise BadInput(f"{name}'s cap is {values.plain(after.cap)} HP; raise it with --cap.")
    after = after._replace(hp=min(after.hp, after.cap))
    held["turn_ap"] = turn_ap
    state.store(held, after)
    return view.unit_changes(name, before, after) + changes


def end(call: Call) -> Result:
    """Finish the match and sum it up."""
    table: Table = finish(call, "quiz")
    winner = f" {table['winner']} wins." if "winner" in table else ""
    return Result(
        f"Match over.{winner}", reminders=[view.score(table, name) for name in table["order"]]
    )


COMMANDS = (
    Command("quiz.turn", turn, "quiz turn", (PLAYER,), key="t", label="next turn"),
    Command(
        "quiz.unit",
        unit,
        "quiz unit Ann Backend --firewall",
        (PLAYER, CLASS, NAME, HP, CAP, AP, SURGE, *SWITCHES.values(), COPY),
        key="f",
        label="field a unit",
    ),
    Command(
        "quiz.player",
        player,
        "quiz player Cy --bp 5",
        (NEW_PLAYER, BP),
        key="p",
        label="add a player",
    ),
    Command("quiz.adjust", adjust, "quiz adjust Ann --bp-by 2", (WHAT, *_ADJUSTABLE), key="j"),
    Command(
        "quiz.class",
        add_class,
        'quiz class Frontend --domain "Science: Computers"',
        (CLASS, DOMAIN),
    ),
    Command(
        "quiz.start",
        start,
        "quiz start Ann Bo --difficulty junior --size small --starter",
        (PLAYERS, DIFFICULTY, SIZE, STARTER, AGAIN),
        key="S",
    ),
    Command("quiz.end", end, "quiz end", key="E"),
)

"""The fields that several commands share, and the players and units that their names mean."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from referee.core import values
from referee.core.command import under_way
from referee.core.errors import BadInput, Illegal, Remedy, objection
from referee.core.explain import HouseRules
from referee.core.fields import (
    NO_KEY,
    Field,
    Inputs,
    Option,
    Syntax,
    Takes,
    choice,
    each,
    named,
    number,
    switch,
)
from referee.core.form import Form, require_one
from referee.core.names import among, in_order, match, matches
from referee.core.table import Table
from referee.games.quiz import keys, state, view
from referee.games.quiz.rules import DIFFICULTIES, PHASES, SIZES, Role, require_bp
from referee.games.quiz.state import ABILITIES, QUIZ, Ability, Player, QuizState

_hit_points = values.halves(Fraction(1, 2))


def _read_shifts(raw: object, phases: Sequence[str] = PHASES) -> dict[str, int]:
    """Typed, they are words such as breach=+1. Stored, they are a table."""
    if isinstance(raw, dict):
        pairs = list(raw.items())
    else:
        pairs = []
        for item in each(str)(raw):
            for word in re.split(r"[,\s]+", item.strip()):
                phase, _, by = word.partition("=")
                pairs.append((phase, by))
    shifts: dict[str, int] = {}
    for phase, by in pairs:
        if by == "":
            raise BadInput(f"{values.quoted(phase)} needs a number, as in breach=+1.")
        phase = match(phase, phases, "phase")
        shifts[phase] = shifts.get(phase, 0) + values.modifier(by)
    return shifts


def _read_domain(raw: object) -> str:
    """An empty one means any domain."""
    return values.name(raw) if raw else ""


DIFFICULTY = choice("difficulty", "Difficulty", list(DIFFICULTIES))
SIZE = choice("size", "Match size", SIZES)
PLAYER = named("player", "Which player?")
BP = number("bp", "The player's BP", values.points)
HP = number("hp", "Its HP", _hit_points, metavar="X")
CAP = number("cap", "Its HP cap", _hit_points, metavar="X")
AP = number("ap", "Its AP", values.stat)
SURGE = number("surge", "Its Surge", values.stat)

ATTACKER = named("attacker", "Who attacks?")
DEFENDER = named("defender", "Who is attacked?")
ATTACKER_BP = BP._replace(label="The attacker's BP")
HEX_TIER = number("hex_tier", "The tier of the defender's hex", values.positive_stat)
HEX_DOMAIN = Field(
    "hex_domain", "The domain of the defender's hex", _read_domain, metavar="TEXT", takes=Takes.NAME
)
SHIFT: Field[dict[str, int]] = Field(
    "shift",
    "Tier shifts from a danger field, Exploit Den or Firewall Node",
    _read_shifts,
    Syntax.REPEATED,
    "PHASE=N",
    spell=lambda shifts: [f"{phase}={by}" for phase, by in shifts.items()],
)
BASE_SHIFT = SHIFT._replace(parse=lambda raw: _read_shifts(raw, ["base"]), metavar="base=N")
ATTACKER_HP = number("attacker_hp", "The attacker's HP", _hit_points, metavar="X")
ATTACKER_CAP = number("attacker_cap", "The attacker's HP cap", _hit_points, metavar="X")
ATTACKER_SURGE = SURGE._replace(label="The attacker's Surge")
ATTACKER_SAVED = switch("attacker_saved", "An ability saves the attacker from a fatal miss")
DEFENDER_HP = number("defender_hp", "The defender's HP", _hit_points, metavar="X")
NODE = switch("firewall_node", "A Firewall Node is near the defender")
SAVED = switch("saved", "An ability saves the defender from a fatal hit")

ABILITIES_OF: dict[Role, tuple[Ability, ...]] = {
    "attacker": ("zero_day", "privilege_escalation"),
    "defender": ("firewall", "test_suite", "data_warehouse"),
}
"""The abilities that matter to each side of an attack."""
HAS = {
    ability: switch(ability, f"The {role} has {ABILITIES[ability]}")
    for role, abilities in ABILITIES_OF.items()
    for ability in abilities
}

OF_AN_ATTACK: tuple[Field[Any], ...] = (
    ATTACKER,
    DEFENDER,
    DIFFICULTY,
    SIZE,
    ATTACKER_BP,
    HEX_TIER,
    HEX_DOMAIN,
    SHIFT,
    ATTACKER_HP,
    ATTACKER_CAP,
    ATTACKER_SURGE,
    DEFENDER_HP,
    *HAS.values(),
    NODE,
    SAVED,
    ATTACKER_SAVED,
)


UNTRACKED = "(not tracked)"


def find_unit(game: QuizState, text: str, likely: Sequence[str]) -> str:
    """A unit by its name, or by its owner's and its own: "ann back"."""
    units = game["units"]
    if text in units:
        return text
    owned = {f"{unit['owner']} {name}": name for name, unit in units.items()}
    found = matches(text, units) or [owned[each] for each in matches(text, owned)]
    if not found and (fallen := matches(text, game["fallen"])):
        raise BadInput(f"{fallen[0]} has been eliminated.", Remedy("see who is left", "status"))
    found = [name for name in found if name in likely] or found
    return among(text, in_order(found)) if found else match(text, units, "unit")


def digit(place: int) -> str:
    """The key for a place in a list, counted from 1. Past the ninth, a name is typed."""
    return str(place) if place <= 9 else NO_KEY


def unit_places(table: Table, game: QuizState) -> dict[str, int]:
    """The units in play, each with its place among all that were ever fielded in this match.

    A unit keeps its place, and so its key, whoever is to play and whichever units have fallen.
    """
    fielded: list[str] = []
    for event in table.this_game(QUIZ):
        if event["kind"] == "quiz.unit":
            fielded.append(event.get("result", {}).get("unit"))
        elif event["kind"] == "quiz.start":
            fielded += reversed(event.get("result", {}).get("units", []))
    names = dict.fromkeys([*reversed(fielded), *in_order(game["units"])])
    return {name: place for place, name in enumerate(names, 1) if name in game["units"]}


def require_payment(game: QuizState, player: str, rules: HouseRules, rule: str = "Q2") -> None:
    """Refuse an attack that a player cannot pay for, and say how to grant them the BP."""
    held = game["players"][player]["bp"]
    try:
        require_bp(game["difficulty"], held, rules, rule)
    except Illegal as refusal:
        name = player if player.isalnum() else f'"{player}"'
        lacking = rules[keys.COST[game["difficulty"]]] - held
        grant = Remedy("grant BP", "quiz.adjust", f"{name} --bp-by {lacking}")
        raise Illegal(refusal.rule, refusal.reason, grant) from None


def ask_player(
    form: Form, game: QuizState, players: Collection[str], text: str = "", seat: str | None = None
) -> str:
    """One of these players. Naming another is refused with the reason."""
    options = []
    for place, name in enumerate(game["order"], 1):
        if form.gave(PLAYER) or name in players:
            options.append(Option(name, key=digit(place)))
        elif not game["players"][name]["base"]:
            options.append(Option(name, key=digit(place), out=f"{name}'s base has fallen."))
    form.pick(PLAYER, options, "player", text=text, seat=seat)
    return player_in(game, Inputs(form.inputs))


def player_in(game: QuizState, inputs: Inputs) -> str:
    name = inputs.among(PLAYER, game["order"], "player")
    if not game["players"][name]["base"]:
        raise Illegal("Q16", f"{name}'s base has fallen, so they are out.")
    return name


class Side(NamedTuple):
    name: str
    domain: str | None = None
    player: str | None = None
    """Its owner, if the session tracks it."""
    class_name: str = ""

    @property
    def title(self) -> str:
        return view.owned(self.name, self.player)


class Lineup:
    """Who attacks whom, by an event's inputs. A form may make one before it has the defender."""

    def __init__(self, table: Table, inputs: Inputs, *, at_base: bool = False) -> None:
        self.table, self.inputs, self.rules, self._at_base = table, inputs, table.rules, at_base
        game = table.section(QUIZ)
        is_named = inputs.get(ATTACKER, UNTRACKED) != UNTRACKED
        if game and is_named:
            under_way(table, QUIZ)
        self.game = game if game and not game["over"] else None
        """The match under way, which sets the difficulty even for a quick ruling."""
        self.scored_game = self.game if is_named else None
        """The match, if this attack is between its units."""
        self.attacker = self._unit(ATTACKER, "The attacker")

    @cached_property
    def defender(self) -> Side:
        """A base goes by its owner's name."""
        game, attacking = self.scored_game, self.attacker.player
        if self._at_base:
            owner = player_in(game, self.inputs) if game else self.inputs.get(PLAYER, "its owner")
            if owner == attacking:
                raise BadInput(f"That is {owner}'s own base; name another player.")
            return Side(owner)
        side = self._unit(DEFENDER, "The defender")
        if game and side.player == attacking:
            raise BadInput(f"{side.name} is {attacking}'s own unit; name another player's.")
        return side

    def side(self, role: Role) -> Side:
        return self.attacker if role == "attacker" else self.defender

    def player(self, role: Role) -> Player | None:
        name = self.side(role).player
        return self.scored_game["players"][name] if self.scored_game and name else None

    def _unit(self, field: Field[str], otherwise: str) -> Side:
        """In a quick ruling a name is only a label, and gives the class if it fits just one."""
        classes = state.classes(self.table.state)
        if game := self.scored_game:
            name = self.inputs.among(field, game["units"], "unit")
            unit = game["units"][name]
            return Side(name, classes[unit["class"]], unit["owner"], unit["class"])
        name = self.inputs.get(field, UNTRACKED)
        found = matches(name, classes)
        if len(found) != 1:
            return Side(otherwise if name == UNTRACKED else name)
        return Side(name, classes[found[0]], class_name=found[0])


def ask_lineup(form: Form, *, walking: bool, at_base: bool = False) -> Lineup:
    """Ask who attacks whom. Unless the referee is `walking` through it, no attacker means none."""
    game = QUIZ.get(form.state)
    if game and not game["over"]:
        menu = _attacker_menu(form, game)
        (form.ask if walking and menu else form.value)(
            _unit_field(game, ATTACKER, menu),
            UNTRACKED,
            options=[*menu, Option(UNTRACKED, "Units that are not tracked (a quick ruling)", "0")],
            suggested=_next_to_attack(game, menu),
        )
    else:
        form.value(ATTACKER)
    lineup = Lineup(form, Inputs(form.inputs), at_base=at_base)
    game, seat = lineup.scored_game, lineup.attacker.player
    enemies = [name for name in state.standing(game) if name != seat] if game else []
    if game is None:
        form.value(PLAYER if at_base else DEFENDER)
    elif at_base:
        ask_player(form, game, enemies, "Whose base?", seat)
    else:
        menu = _unit_menu(form, game, enemies)
        if not form.gave(DEFENDER):
            require_one(menu, "enemy unit")
        form.ask(_unit_field(game, DEFENDER, menu), options=menu, seat=seat)
    return lineup


def _unit_field(game: QuizState, field: Field[str], menu: list[Option]) -> Field[str]:
    """The field, reading a unit's name. Of several that fit, those on the menu come first."""
    likely = [option.value for option in menu]
    return field.reading(lambda raw: raw if raw == UNTRACKED else find_unit(game, str(raw), likely))


def _unit_menu(table: Table, game: QuizState, players: Collection[str]) -> list[Option]:
    units = game["units"]
    return [
        Option(name, view.label(name, units[name]), digit(place))
        for name, place in unit_places(table, game).items()
        if units[name]["owner"] in players
    ]


def _attacker_menu(table: Table, game: QuizState) -> list[Option]:
    """Every unit, from the player to play onwards. Those whose player cannot pay are marked out."""
    players = state.standing(game)
    menu, options = _unit_menu(table, game, players), []
    for owner in players:
        why = objection(require_payment, game, owner, table.rules)
        options += [
            option._replace(out=why and f"{view.owned(option.value, owner)}: " + why)
            for option in menu
            if game["units"][option.value]["owner"] == owner
        ]
    return options


def _next_to_attack(game: QuizState, menu: Sequence[Option]) -> str | None:
    """A unit of the player to play, or else of the next one who can attack."""
    able = {option.value for option in menu if not option.out}
    units = (name for player in state.standing(game) for name in state.units_of(game, player))
    return next((name for name in units if name in able), None)

"""The fields that several commands share, and the players and units that their names mean."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property

from referee.core import values
from referee.core.command import under_way
from referee.core.errors import BadInput, Illegal, Remedy, objection
from referee.core.fields import NO_KEY, Field, Inputs, Option, choice, named, number
from referee.core.form import Form, require_one
from referee.core.result import HouseRules
from referee.core.table import Table
from referee.core.values import among, in_order, match, matches
from referee.files import shell
from referee.games.quiz import keys, state, view
from referee.games.quiz.rules import (
    DIFFICULTIES,
    SIZES,
    Role,
    require_bp,
    resolve_attack,
    resolve_base,
)
from referee.games.quiz.state import QUIZ, QuizState
from referee.games.quiz.view import Party

read_hp = values.halves(Fraction(1, 2))
DIFFICULTY = choice("difficulty", "Difficulty", list(DIFFICULTIES))
SIZE = choice("size", "Match size", SIZES)
PLAYER = named("player", "Which player?")
BP = number("bp", "The player's BP", values.points)
SURGE = number("surge", "Its Surge", values.stat)
ATTACKER = named("attacker", "Who attacks?")
DEFENDER = named("defender", "Who is attacked?")
UNTRACKED = "(not tracked)"


def digit(place: int) -> str:
    """The key for a place in a list, counted from 1. Past the ninth, a name is typed."""
    return str(place) if place <= 9 else NO_KEY


def unit_menu(table: Table, game: QuizState, players: Collection[str]) -> list[Option]:
    """These players' units, each keyed by its place among all that were ever fielded in this match.

    A unit keeps its key, whoever is to play and whichever units have fallen.
    """
    fielded: list[str] = []
    for event in table.this_game(QUIZ):
        if event["kind"] == "quiz.unit":
            fielded.append(event.get("result", {}).get("unit"))
        elif event["kind"] == "quiz.start":
            fielded += reversed(event.get("result", {}).get("units", []))
    units = {name: unit for name, unit in game["units"].items() if unit["owner"] in players}
    places = enumerate(dict.fromkeys([*reversed(fielded), *in_order(game["units"])]), 1)
    return [
        Option(name, view.label(name, units[name]), digit(n)) for n, name in places if name in units
    ]


def require_payment(game: QuizState, player: str, rules: HouseRules, rule: str = "Q2") -> None:
    """Refuse an attack that a player cannot pay for, and say how to grant them the BP."""
    held = game["players"][player]["bp"]
    try:
        require_bp(game["difficulty"], held, rules, rule)
    except Illegal as refusal:
        lacking = rules[keys.COST[game["difficulty"]]] - held
        grant = Remedy("grant BP", "quiz.adjust", f"{shell.quote(player)} --bp-by {lacking}")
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


class Lineup:
    """Who attacks whom, by an event's inputs. A form may make one before it has the defender."""

    def __init__(self, table: Table, inputs: Inputs, *, at_base: bool = False) -> None:
        self.table, self.inputs, self.rules, self.at_base = table, inputs, table.rules, at_base
        game = table.section(QUIZ)
        is_named = inputs.get(ATTACKER, UNTRACKED) != UNTRACKED
        self.game = game if game and not game["over"] else None
        """The match under way, which sets the difficulty even for a quick ruling."""
        self.scored_game = under_way(table, QUIZ) if game and is_named else None
        """The match, if this attack is between its units."""
        self.resolve = resolve_base if at_base else resolve_attack
        self.attacker = self._unit(ATTACKER, "The attacker")

    @cached_property
    def defender(self) -> Party:
        game, attacking = self.scored_game, self.attacker.player
        if self.at_base:
            owner = player_in(game, self.inputs) if game else self.inputs.get(PLAYER, "its owner")
            if owner == attacking:
                raise BadInput(f"That is {owner}'s own base; name another player.")
            return Party(owner, is_named=self.inputs.has(PLAYER))
        side = self._unit(DEFENDER, "The defender")
        if game and side.player == attacking:
            raise BadInput(f"{side.name} is {attacking}'s own unit; name another player's.")
        return side

    def side(self, role: Role) -> Party:
        return self.attacker if role == "attacker" else self.defender

    def _unit(self, field: Field[str], otherwise: str) -> Party:
        if game := self.scored_game:
            name = self.inputs.among(field, game["units"], "unit")
            return Party(name, game["units"][name]["class"], game["units"][name]["owner"])
        name = self.inputs.get(field, UNTRACKED)
        class_name = state.class_meant(self.table.state, name)
        is_named = name != UNTRACKED
        return Party(name if is_named else otherwise, class_name, is_named=is_named)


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
        menu = unit_menu(form, game, enemies)
        if not form.gave(DEFENDER):
            require_one(menu, "enemy unit")
        form.ask(_unit_field(game, DEFENDER, menu), options=menu, seat=seat)
    return lineup


def _unit_field(game: QuizState, field: Field[str], menu: list[Option]) -> Field[str]:
    """The field, reading a unit's name, or its owner's and its own: "ann back".

    Of several that fit, those on the menu come first.
    """
    units, likely = game["units"], [option.value for option in menu]

    def read(raw: object) -> str:
        if (text := str(raw)) == UNTRACKED or text in units:
            return text
        owned = {f"{unit['owner']} {name}": name for name, unit in units.items()}
        found = matches(text, units) or [owned[each] for each in matches(text, owned)]
        if not found and (fallen := matches(text, game["fallen"])):
            raise BadInput(f"{fallen[0]} has been eliminated.", Remedy("see who is left", "status"))
        found = [name for name in found if name in likely] or found
        return among(text, in_order(found)) if found else match(text, units, "unit")

    return field.reading(read)


def _attacker_menu(table: Table, game: QuizState) -> list[Option]:
    """Every unit, from the player to play onwards. Those whose player cannot pay are marked out."""
    menu, options = unit_menu(table, game, game["order"]), []
    for owner in state.standing(game):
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

"""From the names that were typed to the players and units that take part."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from referee.core.call import Call, require_one
from referee.core.command import under_way
from referee.core.errors import BadInput, Illegal, objection
from referee.core.explain import HouseRules
from referee.core.fields import NO_KEY, Field, Option
from referee.core.names import among, in_order, match, matches
from referee.games.quiz import keys, state, view
from referee.games.quiz.fields import ATTACKER, DEFENDER, PLAYER
from referee.games.quiz.rules import Role, require_bp
from referee.games.quiz.state import QUIZ, Player, QuizState

UNTRACKED = "(not tracked)"


def find_unit(call: Call, game: QuizState, text: str, likely: Sequence[str]) -> str:
    """A unit by its name, or by its owner's and its own: "ann back"."""
    units = game["units"]
    if call.exact_names or text in units:
        return call.match(text, list(units), "unit")
    owned = {f"{unit['owner']} {name}": name for name, unit in units.items()}
    found = matches(text, units) or [owned[each] for each in matches(text, owned)]
    if not found and (fallen := matches(text, game["fallen"])):
        raise BadInput(f"{fallen[0]} has been eliminated; `referee status` shows who is left.")
    found = [name for name in found if name in likely] or found
    return among(text, in_order(found)) if found else match(text, units, "unit")


def digit(place: int) -> str:
    """The key for a place in a list, counted from 1. Past the ninth, a name is typed."""
    return str(place) if place <= 9 else NO_KEY


def unit_places(call: Call, game: QuizState) -> dict[str, int]:
    """The units in play, each with its place among all that were ever fielded in this match.

    A unit keeps its place, and so its key, whoever is to play and whichever units have fallen.
    """
    fielded: list[str] = []
    if call.mode.prompting:
        for event in reversed(call.mode.timeline().events):
            if event["kind"] == "quiz.unit":
                fielded.append(event.get("result", {}).get("unit"))
            elif event["kind"] == "quiz.start":
                fielded += reversed(event.get("result", {}).get("units", []))
                break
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
        hint = f"Grant BP with `quiz adjust {name} --bp-by {lacking}`."
        raise Illegal(refusal.rule, f"{refusal.reason} {hint}") from None


def pick_player(
    call: Call, game: QuizState, players: Collection[str], text: str = "", seat: str | None = None
) -> str:
    """One of these players. Naming another is refused with the reason."""
    options = []
    for place, name in enumerate(game["order"], 1):
        if call.gave(PLAYER) or name in players:
            options.append(Option(name, key=digit(place)))
        elif not game["players"][name]["base"]:
            options.append(Option(name, key=digit(place), out=f"{name}'s base has fallen."))
    name = call.pick(PLAYER, options, "player", text=text, seat=seat)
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
    """Who attacks whom. Making one settles the attacker."""

    def __init__(self, call: Call, *, walking: bool) -> None:
        self.call = call
        self.walking = walking and call.mode.prompting
        """Optional facts are asked for too."""
        game = call.section(QUIZ)
        self.game = game if game and not game["over"] else None
        """The match under way, which sets the difficulty even for a quick ruling."""
        self.scored_game: QuizState | None = None
        """The match, if this attack is between its units."""
        self.attacker = self._choose_attacker()
        self.defender = Side("The defender")

    def side(self, role: Role) -> Side:
        return self.attacker if role == "attacker" else self.defender

    def player(self, role: Role) -> Player | None:
        name = self.side(role).player
        return self.scored_game["players"][name] if self.scored_game and name else None

    def _choose_attacker(self) -> Side:
        call, game = self.call, self.game
        if game is None:
            if QUIZ.get(call.state) and call.gave(ATTACKER):
                under_way(call, QUIZ)
            return self._untracked(ATTACKER, "The attacker")
        options = _attacker_menu(call, game)
        field = self._unit_field(game, ATTACKER, options)
        if self.walking and options:
            first = _next_to_attack(game, options)
            options.append(Option(UNTRACKED, "Units that are not tracked (a quick ruling)", "0"))
            name = call.ask(field, UNTRACKED, options=options, suggested=first)
        else:
            name = call.value(field, UNTRACKED)
        if name == UNTRACKED:
            return Side("The attacker")
        self.scored_game = game
        return self._tracked(game, name)

    def choose_defender(self) -> None:
        call, game = self.call, self.scored_game
        if game is None:
            self.defender = self._untracked(DEFENDER, "The defender")
            return
        options = _unit_menu(call, game, self._enemies(game))
        if not call.gave(DEFENDER):
            require_one(options, "enemy unit")
        field = self._unit_field(game, DEFENDER, options)
        name = call.ask(field, options=options, seat=self.attacker.player)
        self.defender = self._tracked(game, name)
        if self.defender.player == self.attacker.player:
            raise BadInput(f"{name} is {self.defender.player}'s own unit; name another player's.")

    def choose_base(self) -> None:
        """The defender is a base, which goes by its owner's name."""
        call, game, attacking = self.call, self.scored_game, self.attacker.player
        if game is None:
            self.defender = Side(call.value(PLAYER, "its owner"))
            return
        owner = pick_player(call, game, self._enemies(game), "Whose base?", seat=attacking)
        if owner == attacking:
            raise BadInput(f"That is {owner}'s own base; name another player.")
        self.defender = Side(owner)

    def _enemies(self, game: QuizState) -> list[str]:
        return [name for name in state.standing(game) if name != self.attacker.player]

    def _tracked(self, game: QuizState, name: str) -> Side:
        unit = game["units"][name]
        return Side(
            name, state.classes(self.call.state)[unit["class"]], unit["owner"], unit["class"]
        )

    def _untracked(self, field: Field[str], otherwise: str) -> Side:
        """With no match, a name is only a label, and gives the class if it fits just one."""
        name, classes = self.call.value(field, otherwise), state.classes(self.call.state)
        found = matches(name, classes)
        if len(found) != 1:
            return Side(name)
        return Side(name, classes[found[0]], class_name=found[0])

    def _unit_field(self, game: QuizState, field: Field[str], menu: list[Option]) -> Field[str]:
        """The field, reading a unit's name. Of several that fit, those on the menu come first."""
        likely = [option.value for option in menu]

        def read(raw: object) -> str:
            return UNTRACKED if raw == UNTRACKED else find_unit(self.call, game, str(raw), likely)

        return field._replace(parse=read)


def _unit_menu(call: Call, game: QuizState, players: Collection[str]) -> list[Option]:
    units = game["units"]
    return [
        Option(name, view.label(name, units[name]), digit(place))
        for name, place in unit_places(call, game).items()
        if units[name]["owner"] in players
    ]


def _attacker_menu(call: Call, game: QuizState) -> list[Option]:
    """Every unit, from the player to play onwards. Those whose player cannot pay are marked out."""
    players = state.standing(game)
    menu, options = _unit_menu(call, game, players), []
    for owner in players:
        why = objection(require_payment, game, owner, call.rules)
        options += [
            option._replace(out=why and f"{view.owned(option.value, owner)}: {why}")
            for option in menu
            if game["units"][option.value]["owner"] == owner
        ]
    return options


def _next_to_attack(game: QuizState, menu: Sequence[Option]) -> str | None:
    """A unit of the player to play, or else of the next one who can attack."""
    able = {option.value for option in menu if not option.out}
    units = (name for player in state.standing(game) for name in state.units_of(game, player))
    return next((name for name in units if name in able), None)

"""From the names that were typed to the players and units that take part."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.core.call import Call, require_one
from referee.core.command import under_way
from referee.core.errors import BadInput, Illegal, objection
from referee.core.fields import Field, Option
from referee.core.names import among, in_order, match, matches
from referee.games.quiz import state, view
from referee.games.quiz.fields import ATTACKER, DEFENDER, PLAYER
from referee.games.quiz.rules import Role, require_bp
from referee.games.quiz.state import QUIZ, QuizState

UNTRACKED = "(not tracked)"


def find_unit(call: Call, table: QuizState, text: str, likely: Sequence[str]) -> str:
    """A unit by its name, or by its owner's and its own: "ann back"."""
    units = table["units"]
    if call.mode.replaying or text in units:
        return call.match(text, list(units), "unit")
    owned = {f"{unit['owner']} {name}": name for name, unit in units.items()}
    found = matches(text, units) or [owned[each] for each in matches(text, owned)]
    if not found and (fallen := matches(text, table["fallen"])):
        raise BadInput(f"{fallen[0]} has been eliminated; `referee status` shows who is left.")
    found = [name for name in found if name in likely] or found
    return among(text, in_order(found)) if found else match(text, units, "unit")


def pick_player(
    call: Call, table: QuizState, players: Iterable[str], text: str = "", seat: str | None = None
) -> str:
    """One of these players. Naming another is refused with the reason."""
    if call.gave(PLAYER):
        options = [Option(name) for name in table["order"]]
    else:
        options = [Option(name) for name in players]
        options += [
            Option(name, out=f"{name}'s base has fallen.")
            for name in table["order"]
            if not table["players"][name]["base"]
        ]
    name = call.pick(PLAYER, options, "player", text=text, seat=seat)
    if not table["players"][name]["base"]:
        raise Illegal("Q16", f"{name}'s base has fallen, so they are out.")
    return name


class Side(NamedTuple):
    name: str
    domain: str | None = None
    player: str | None = None
    """Its owner, if the session tracks it."""


class Lineup:
    """Who attacks whom. Making one settles the attacker."""

    def __init__(self, call: Call, *, walking: bool) -> None:
        self.call = call
        self.walking = walking and call.mode.prompting
        """Optional facts are asked for too."""
        game = call.section(QUIZ)
        self.game = game if game and not game["over"] else None
        """The match under way, which sets the difficulty even for a quick ruling."""
        self.table: QuizState | None = None
        """The match, if this attack is between its units."""
        self.attacker = self._choose_attacker()
        self.defender = Side("The defender")

    def side(self, role: Role) -> Side:
        return self.attacker if role == "attacker" else self.defender

    def _choose_attacker(self) -> Side:
        call, game = self.call, self.game
        if game is None:
            if QUIZ.get(call.state) and call.gave(ATTACKER):
                under_way(call, QUIZ)
            return self._untracked(ATTACKER, "The attacker")
        options = _attacker_menu(game)
        field = self._unit_field(game, ATTACKER, options)
        if self.walking and options:
            options.append(Option(UNTRACKED, "Units that are not tracked (a quick ruling)", "t"))
            first = next(option.value for option in options if not option.out)
            name = call.ask(field, UNTRACKED, options=options, suggested=first)
        else:
            name = call.value(field, UNTRACKED)
        if name == UNTRACKED:
            return Side("The attacker")
        self.table = game
        return self._tracked(game, name)

    def choose_defender(self) -> None:
        call, table = self.call, self.table
        if table is None:
            self.defender = self._untracked(DEFENDER, "The defender")
            return
        options = [option for enemy in self._enemies(table) for option in _units(table, enemy)]
        if not call.gave(DEFENDER):
            require_one(options, "enemy unit")
        field = self._unit_field(table, DEFENDER, options)
        name = call.ask(field, options=options, seat=self.attacker.player)
        self.defender = self._tracked(table, name)
        if self.defender.player == self.attacker.player:
            raise BadInput(f"{name} is {self.defender.player}'s own unit; name another player's.")

    def choose_base(self) -> None:
        """The defender is a base, which goes by its owner's name."""
        call, table, attacking = self.call, self.table, self.attacker.player
        if table is None:
            self.defender = Side(call.value(PLAYER, "its owner"))
            return
        owner = pick_player(call, table, self._enemies(table), "Whose base?", seat=attacking)
        if owner == attacking:
            raise BadInput(f"That is {owner}'s own base; name another player.")
        self.defender = Side(owner)

    def _enemies(self, table: QuizState) -> list[str]:
        return [name for name in state.standing(table) if name != self.attacker.player]

    def _tracked(self, table: QuizState, name: str) -> Side:
        unit = table["units"][name]
        return Side(name, state.classes(self.call.state)[unit["class"]], unit["owner"])

    def _untracked(self, field: Field[str], otherwise: str) -> Side:
        """With no match, a name is only a label, and gives the domain if it is a class."""
        name, classes = self.call.value(field, otherwise), state.classes(self.call.state)
        found = matches(name, classes)
        return Side(name, classes[found[0]] if len(found) == 1 else None)

    def _unit_field(self, table: QuizState, field: Field[str], menu: list[Option]) -> Field[str]:
        """The field, reading a unit's name. Of several that fit, those on the menu come first."""
        likely = [option.value for option in menu]

        def read(raw: object) -> str:
            return UNTRACKED if raw == UNTRACKED else find_unit(self.call, table, str(raw), likely)

        return field._replace(parse=read)


def _units(table: QuizState, player: str, out: str = "") -> list[Option]:
    return [
        Option(name, view.label(name, table["units"][name]), out=f"{name}: {out}" if out else "")
        for name in state.units_of(table, player)
    ]


def _attacker_menu(table: QuizState) -> list[Option]:
    """Every unit in play. Those whose player cannot pay for an attack are marked out."""
    options = []
    for player in state.standing(table):
        out = objection(require_bp, table["difficulty"], table["players"][player]["bp"])
        options += _units(table, player, out)
    return options

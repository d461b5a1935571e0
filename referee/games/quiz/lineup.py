"""Who attacks whom, and with what: from the table, the flags and the prompts."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeVar

from referee.core import values
from referee.core.call import Call, objection, require_one
from referee.core.command import under_way
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, each, named, switch
from referee.core.names import match, matches
from referee.games.quiz import state, view
from referee.games.quiz.rules import PHASES, Attack, Exchange, Outcome, Unit, require_bp
from referee.games.quiz.state import BP, DIFFICULTY, SIZE, SURGE, hit_points

T = TypeVar("T")


def _read_shifts(raw: Any, phases: Sequence[str] = PHASES) -> dict[str, int]:
    pairs = (
        list(raw.items())
        if isinstance(raw, dict)
        else [
            part.partition("=")[::2]
            for item in each(str)(raw)
            for part in re.split(r"[,\s]+", item.strip())
        ]
    )
    shifts: dict[str, int] = {}
    for phase, by in pairs:
        if by == "":
            raise BadInput(f"{values.quoted(phase)} needs a number, as in breach=+1.")
        phase = match(phase, phases, "phase")
        shifts[phase] = shifts.get(phase, 0) + values.modifier(by)
    return shifts


ATTACKER = named("attacker", "Who attacks?")
DEFENDER = named("defender", "Who is attacked?")
ATTACKER_BP = BP._replace(label="The attacker's BP")
HEX_TIER = Field("hex_tier", "The tier of the defender's hex", values.positive_stat)
HEX_DOMAIN = Field(
    "hex_domain",
    "The domain of the defender's hex",
    lambda raw: raw and values.name(raw),
    metavar="TEXT",
)
SHIFT = Field(
    "shift",
    "Tier shifts from a danger field, Exploit Den or Firewall Node",
    _read_shifts,
    Form.REPEATED,
    "PHASE=N",
    spell=lambda shifts: [f"{phase}={by}" for phase, by in shifts.items()],
)
BASE_SHIFT = SHIFT._replace(parse=lambda raw: _read_shifts(raw, ["base"]), metavar="base=N")
ATTACKER_HP = Field("attacker_hp", "The attacker's HP", hit_points, metavar="X")
ATTACKER_CAP = Field("attacker_cap", "The attacker's HP cap", hit_points, metavar="X")
ATTACKER_SURGE = SURGE._replace(label="The attacker's Surge")
ATTACKER_SAVED = switch("attacker_saved", "An ability saves the attacker from a fatal miss")
DEFENDER_HP = Field("defender_hp", "The defender's HP", hit_points, metavar="X")
NODE = switch("firewall_node", "A Firewall Node is near the defender")
SAVED = switch("saved", "An ability saves the defender from a fatal hit")
_HOLDERS = {
    "attacker": ("zero_day", "privilege_escalation"),
    "defender": ("firewall", "test_suite", "data_warehouse"),
}
_HAS = {
    key: switch(key, f"The {role} has {state.ABILITIES[key]}")
    for role, keys in _HOLDERS.items()
    for key in keys
}
_SHIFTED = switch("shifted", "A question's tier is shifted", Form.PASSING)
_EARLY = [_HAS["firewall"], _HAS["test_suite"], _HAS["zero_day"], _SHIFTED]
_LATE = [_HAS["privilege_escalation"], _HAS["data_warehouse"], NODE]
_BEFORE, _ON_A_HIT = "Does any of this apply?", "It hits. Does any of this apply?"
UNTRACKED = "(not tracked)"

FIELDS: tuple[Field[Any], ...] = (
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
    *_HAS.values(),
    NODE,
    SAVED,
    ATTACKER_SAVED,
)


class Side(NamedTuple):
    name: str
    domain: str | None = None
    player: str | None = None
    """Its owner, if the session tracks it."""


class Lineup:
    """Facts are read up front, with their defaults, but asked for only once they matter.

    The command is run again after every answer, so the late answers are in hand by the time
    the rule gives its last word.
    """

    def __init__(self, call: Call, *, walking: bool) -> None:
        self.call, self.walking = call, walking and call.mode.prompting
        game: state.Table | None = call.section("quiz")
        self.game = game if game and not game["over"] else None
        self.table: state.Table | None = None
        """The match, if this attack is between its units."""
        self.sides = {"attacker": self._attacker(), "defender": Side("The defender")}

    def _tracked(self, name: str) -> Side:
        assert self.table
        unit = self.table["units"][name]
        return Side(name, state.classes(self.call.state)[unit["class"]], unit["owner"])

    def _label(self, field: Field[str], otherwise: str) -> Side:
        """With no match, a name is only a label, and gives the domain if it is a class."""
        name, classes = self.call.value(field, otherwise), state.classes(self.call.state)
        found = matches(name, classes)
        return Side(name, classes[found[0]] if len(found) == 1 else None)

    def _pick(self, field: Field[str], options: list[Option], *, loose: bool = False) -> str:
        game, names = self.game, [option.value for option in options]
        assert game
        asked = field._replace(
            parse=lambda raw: (
                UNTRACKED if raw == UNTRACKED else state.find_unit(self.call, game, raw, names)
            )
        )
        if not loose:
            if not self.call.gave(field):
                require_one(options, "enemy unit")
            return self.call.ask(asked, options=options)
        if not (self.walking and options):
            return self.call.value(asked, UNTRACKED)
        options = [*options, Option(UNTRACKED, "Units that are not tracked (a quick ruling)", "t")]
        first = next(option.value for option in options if not option.out)
        return self.call.ask(asked, UNTRACKED, options=options, suggested=first)

    def _menu(self, players: Sequence[str], *, paying: bool) -> list[Option]:
        game = self.game
        assert game
        options = []
        for player in players:
            out = objection(require_bp, game["difficulty"], game["players"][player]["bp"]) * paying
            options += [
                Option(name, view.label(name, game["units"][name]), out=out and f"{name}: {out}")
                for name in state.units_of(game, player)
            ]
        return options

    def _attacker(self) -> Side:
        if self.game is None:
            if "quiz" in self.call.state and self.call.gave(ATTACKER):
                under_way(self.call, "quiz")
            return self._label(ATTACKER, "The attacker")
        name = self._pick(ATTACKER, self._menu(state.standing(self.game), paying=True), loose=True)
        if name == UNTRACKED:
            return Side("The attacker")
        self.table = self.game
        return self._tracked(name)

    def enemies(self) -> list[str]:
        assert self.table
        return [
            name for name in state.standing(self.table) if name != self.sides["attacker"].player
        ]

    def choose_defender(self) -> None:
        if self.table is None:
            self.sides["defender"] = self._label(DEFENDER, "The defender")
            return
        defender = self._tracked(self._pick(DEFENDER, self._menu(self.enemies(), paying=False)))
        if defender.player == self.sides["attacker"].player:
            raise BadInput(
                f"{defender.name} is {defender.player}'s own unit; name another player's."
            )
        self.sides["defender"] = defender

    def _fact(self, field: Field[T], kept: T) -> T:
        return (
            self.call.tracked(field, kept, "quiz adjust")
            if self.table
            else self.call.value(field, kept)
        )

    def _unit(self, role: str, hp: Field[Fraction], saved: Field[bool]) -> Unit:
        call, side = self.call, self.sides[role]
        if self.table and side.player:
            unit = state.fighter(self.table["units"][side.name])
            abilities = {key: self._fact(_HAS[key], getattr(unit, key)) for key in _HOLDERS[role]}
        else:
            full = call.rules.exact("unit_hp")
            unit = Unit(full, max(full, call.value(hp, full)), call.rules.whole("unit_ap"))
            on = call.ticked(_EARLY, _BEFORE, ask=False) | call.ticked(_LATE, _ON_A_HIT, ask=False)
            abilities = {key: key in on for key in _HOLDERS[role]}
        return unit._replace(
            hp=self._fact(hp, unit.hp), saved=call.value(saved, False), **abilities
        )

    def attack(self, *, on_base: bool = False) -> Attack:
        call, game = self.call, self.game
        difficulty = (
            self._fact(DIFFICULTY, str(game["difficulty"])) if game else call.ask(DIFFICULTY)
        )
        player = self.sides["attacker"].player
        bp = (
            self._fact(ATTACKER_BP, game["players"][player]["bp"])
            if game and player
            else call.value(ATTACKER_BP)
        )
        size = self._fact(SIZE, game.get("size", "") if game else "") or None
        attacker = self._unit("attacker", ATTACKER_HP, ATTACKER_SAVED)
        attacker = attacker._replace(
            cap=self._fact(ATTACKER_CAP, attacker.cap),
            surge=self._fact(ATTACKER_SURGE, attacker.surge),
        )
        if self.table is None and ATTACKER_HP.name not in call.inputs:
            attacker = attacker._replace(hp=min(attacker.hp, attacker.cap))
        if on_base:
            shifts = call.value(BASE_SHIFT, {})
            return Attack(difficulty, attacker, attacker, size, bp, shifts=shifts)
        require_bp(difficulty, bp)
        shifts = self._shifts()
        defender = self._unit("defender", DEFENDER_HP, SAVED)
        node = call.value(NODE, False) if self.table else NODE.name in call.inputs
        tier = call.value(
            HEX_TIER._replace(parse=values.whole(1, max(3, call.rules.whole("max_tier"))))
        )
        return Attack(difficulty, attacker, defender, size, bp, tier, shifts, node)

    def _shifts(self) -> dict[str, int]:
        call = self.call
        wanted = self.table or _SHIFTED.name in call.ticked(_EARLY, _BEFORE, ask=self.walking)
        if not (self.walking and wanted):
            return call.value(SHIFT, {})
        usual = product(("breach", "detection", "payload", "test-suite"), (1, -1))
        menu = [
            Option(f"{phase}={by}", f"{phase.replace('-', ' ').title()} {by:+}")
            for phase, by in dict.fromkeys([*usual, *call.mode.previous.get("shift", {}).items()])
        ]
        return call.ask(SHIFT, {}, text="Any tier shifted?", options=menu, many=True)

    def ask_what_mattered(self, exchange: Exchange) -> None:
        """The facts that only this ending makes use of."""
        if not self.walking:
            return
        call, full = self.call, self.call.rules.exact("unit_hp")
        attacker = exchange.attacker
        if exchange.outcome is Outcome.HIT:
            self._ask_about_the_hit(attacker)
            if exchange.killed or exchange.defender.saved:
                call.ask(SAVED, False, text="That is fatal. Does an ability save the defender?")
        if self.table is None and (exchange.killed or exchange.outcome.missed):
            hp = call.ask(ATTACKER_HP, full)
            if exchange.killed and hp + 1 > full:
                call.ask(ATTACKER_CAP, max(hp, full))
        if exchange.outcome.missed and (attacker.hp == 0 or attacker.saved):
            call.ask(
                ATTACKER_SAVED, False, text="That is fatal. Does an ability save the attacker?"
            )
        if exchange.revenge_bp and self.game is None:
            call.ask(SIZE, suggested="small")

    def _ask_about_the_hit(self, attacker: Unit) -> None:
        call = self.call
        if self.table:
            kept = self.table["units"][self.sides["attacker"].name]["abilities"]
            if not {"zero_day", "privilege_escalation"}.intersection(kept):
                call.ask(NODE, False, text="Is a Firewall Node near the defender?")
            return
        if "privilege_escalation" not in call.ticked(
            _LATE[:1] if attacker.zero_day else _LATE, _ON_A_HIT, ask=True
        ):
            call.ask(ATTACKER_SURGE, 0)
        call.ask(DEFENDER_HP, call.rules.exact("unit_hp"))

    def assumptions(self, attack: Attack, *, hit: bool, killed: bool, missed: bool) -> list[Step]:
        """A step for each HP that mattered and that nobody stated."""
        facts = (
            (DEFENDER_HP, attack.defender.hp, hit),
            (ATTACKER_HP, attack.attacker.hp, killed or missed),
            (ATTACKER_CAP, attack.attacker.cap, killed),
        )
        return [
            self.call.rules.step(
                "setup", f"{field.label} is taken to be {values.plain(hp)}.", "unit_hp"
            )
            for field, hp, mattered in facts
            if mattered and self.table is None and field.name not in self.call.inputs
        ]

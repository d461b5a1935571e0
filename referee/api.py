"""The pure rules, for bots and simulations. This module is the whole public Python interface.

Nothing here prompts, prints or opens a session, and only a simulation rolls dice, from its seed.
docs/python.md has examples.
"""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from copy import copy
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeVar, get_args

from referee.core.command import read_games, read_jobs
from referee.core.display import Direction
from referee.core.errors import BadInput, Illegal
from referee.core.playtest import Study
from referee.core.result import HouseRules, Step
from referee.core.table import copied
from referee.core.values import folded, match, signed_points
from referee.engine import rulebook
from referee.engine.playtest import Sweep, playtest, sweep_of
from referee.engine.rulebook import house_rules
from referee.games.hex import computer, scenario, view
from referee.games.hex.rules import combat, orders
from referee.games.hex.rules.combat import Fight, Fighter, Ground
from referee.games.hex.simulation import MapStudy
from referee.games.hex.state import Reaction, UnitType
from referee.games.quiz import rules as quiz
from referee.games.quiz.rules import Attack, Exchange, Question
from referee.games.quiz.rules import Unit as QuizUnit
from referee.games.situation import odds
from referee.games.situation import rules as situation
from referee.games.situation.exercise import exercises
from referee.games.situation.rules import Budgets, Roll, Round
from referee.games.situation.simulation import ExerciseStudy
from referee.games.strike.rules import Facility, Personnel, Reactor, Strike, Striking
from referee.report.playtest import Account

__all__ = [
    "Attack",
    "BadInput",
    "Budgets",
    "Exchange",
    "Facility",
    "Fight",
    "Fighter",
    "Ground",
    "HexGame",
    "Illegal",
    "Personnel",
    "Question",
    "QuizUnit",
    "Reactor",
    "Roll",
    "Round",
    "Step",
    "Strike",
    "budget_return",
    "hex_fight",
    "hex_player",
    "hex_simulate",
    "quiz_attack",
    "quiz_base",
    "situation_odds",
    "situation_round",
    "situation_simulate",
    "strike",
]

House = Mapping[str, object] | None
Vary = Mapping[str, Iterable[object]] | None
_Word = TypeVar("_Word", bound=str)


def _plain(word: object) -> str:
    return folded(str(word)).replace("_", "-").replace(" ", "-")


def _word(given: object, known: Iterable[_Word], what: str) -> _Word:
    """The known word that was meant, in any letter case."""
    words = {str(word): word for word in known}
    return words[match(_plain(given), words, what, exactly=True)]


def _attack(attack: Attack) -> Attack:
    return attack._replace(
        difficulty=_word(attack.difficulty, quiz.DIFFICULTIES, "difficulty"),
        size=_word(attack.size, get_args(quiz.Size), "size") if attack.size else None,
        shifts={
            _word(phase, get_args(quiz.Phase), "phase"): shift
            for phase, shift in attack.shifts.items()
        },
    )


def _answering(ask: Callable[[Question], str]) -> quiz.Ask:
    return lambda question: _word(ask(question), quiz.Answer, "answer")


def _fighter(fighter: Fighter) -> Fighter:
    reaction = fighter.reaction
    return fighter._replace(
        type=_word(fighter.type, get_args(UnitType), "unit type"),
        reaction=_word(reaction, get_args(Reaction), "reaction") if reaction else None,
    )


@lru_cache(maxsize=4096)
def _order_word(given: str) -> str:
    word = _plain(given)
    return word.upper() if word.upper() in get_args(Direction) else word


def _rules(game: str, house: House) -> HouseRules:
    return house_rules(game, {}, rulebook.typed_settings(house or {}))


def budget_return(points: int) -> int:
    """What the Defenders gain at the end of a round: a quarter, rounded up (S7)."""
    return situation.return_on(points, _rules("situation", None))


def situation_round(before: Budgets, attack: Roll, defence: Roll, *, house: House = None) -> Round:
    """One Situation round."""
    for roll in (attack, defence):
        if roll.die not in situation.FACES:
            raise BadInput(f"A d20 shows 1 to 20, not {roll.die}.")
    return situation.resolve_round(before, attack, defence, _rules("situation", house))


def situation_odds(
    attacker_mod: int = 0, defender_mod: int = 0, high_alert: int = 0
) -> dict[str, Fraction]:
    """Each outcome's exact chance."""
    chances = odds.round_chances((attacker_mod, defender_mod), high_alert)
    return {str(outcome): chance for outcome, chance in chances.items()}


def strike(
    striker: Personnel,
    target: Personnel | Facility | Reactor,
    blocker: Personnel | None = None,
    *,
    hack: bool = False,
    lockdown: bool = False,
    squad_leader: bool = False,
    house: House = None,
) -> Strike:
    """One strike. A blocker must be `stationed`."""
    if not isinstance(target, Personnel | Facility | Reactor):
        raise BadInput("A target is a Personnel, a Facility or Reactor().")
    return Striking(_rules("strike", house)).resolve(
        striker, target, blocker, hack=hack, lockdown=lockdown, squad_leader=squad_leader
    )


def quiz_attack(attack: Attack, ask: Callable[[Question], str], *, house: House = None) -> Exchange:
    """One quiz attack. `ask` gets each question and returns "right", "wrong" or "back"."""
    return quiz.resolve_attack(_attack(attack), _answering(ask), _rules("quiz", house))


def quiz_base(attack: Attack, ask: Callable[[Question], str], *, house: House = None) -> Exchange:
    """One attack on a base. The attack's defender plays no part."""
    return quiz.resolve_base(_attack(attack), _answering(ask), _rules("quiz", house))


def hex_fight(
    attacker: Fighter, defender: Fighter, ground: Ground | None = None, *, house: House = None
) -> Fight:
    """One exchange in the hex wargame, in the open unless `ground` says otherwise."""
    ground = ground or Ground()
    ground = ground._replace(helpers=[_fighter(helper) for helper in ground.helpers])
    return combat.resolve_fight(
        _fighter(attacker), _fighter(defender), ground, _rules("hex", house)
    )


class HexGame:
    """A position in the hex wargame. It never changes: `after` gives the next one."""

    def __init__(self, scenario_name: str = "skirmish", *, house: House = None) -> None:
        """Begin a built-in scenario, or the one in a file."""
        document = scenario.read(scenario.locate(scenario_name))
        self._board = scenario.opened(document, _rules("hex", house))

    def facts(self) -> dict[str, Any]:
        """The position, under the keys of `referee hex show --json`."""
        return dict(copied(view.facts(self._board.state)))

    def orders(self) -> list[tuple[str, ...]]:
        """Every legal order, in the words of its command: ("move", "B2", "C3")."""
        return orders.legal(self._board)

    def after(self, *order: str) -> "HexGame":
        """The position after an order."""
        following = copy(self)
        following._board = self._board.trial()
        orders.carry_out(following._board, tuple([_order_word(str(word)) for word in order]))
        return following


def _next_order(level: computer.Level, seed: int, game: HexGame) -> tuple[str, ...]:
    return computer.advise(game._board, level, seed).order


def hex_player(level: str = "normal", seed: int = 0) -> Callable[[HexGame], tuple[str, ...]]:
    """The computer as a function from a position to its next order: "easy", "normal" or "hard".

    The same level, seed and position always give the same order.
    """
    return partial(_next_order, _word(level, computer.LEVELS, "level"), seed)


def hex_simulate(
    scenario_name: str = "skirmish",
    *,
    red: str = "normal",
    blue: str = "normal",
    games: int = MapStudy.usual_games,
    seed: int = 0,
    vary: Vary = None,
    house: House = None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> dict[str, Any]:
    """The computer's games of a map, under the keys of `referee hex simulate --json`."""
    name = scenario.locate(scenario_name)
    red_level, blue_level = (_word(level, computer.LEVELS, "level") for level in (red, blue))
    study = MapStudy(name, scenario.read(name), {"red": red_level, "blue": blue_level})
    return _simulated(study, games, seed, vary, house, jobs, executor)


def situation_simulate(
    exercise: str,
    *,
    no_buying: str | Iterable[str] = (),
    games: int = ExerciseStudy.usual_games,
    seed: int = 0,
    vary: Vary = None,
    house: House = None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> dict[str, Any]:
    """The computer's games of an exercise, under the keys of `situation simulate --json`."""
    name = exercises.locate(exercise)
    teams = [no_buying] if isinstance(no_buying, str) else no_buying
    idle = [_word(team, situation.SIDES, "team") for team in teams]
    study = ExerciseStudy(name, exercises.read(name), idle)
    return _simulated(study, games, seed, vary, house, jobs, executor)


def _simulated(
    study: Study,
    games: int,
    seed: int,
    vary: Vary,
    house: House,
    jobs: int,
    executor: Executor | None,
) -> dict[str, Any]:
    sweeps = [sweep_of(study.game, key, list(values)) for key, values in (vary or {}).items()]
    if len(sweeps) > 1:
        raise BadInput("Vary one house rule at a time.")
    test = playtest(
        study,
        {},
        rulebook.typed_settings(house or {}),
        sweeps[0] if sweeps else Sweep(),
        games=read_games(games),
        seed=signed_points(seed),
        jobs=read_jobs(jobs),
        executor=executor,
    )
    if test.stopped:  # the caller may have more to play, and Ctrl-C means to stop that too
        raise KeyboardInterrupt
    account = Account(test)
    return {"verdict": account.verdict(), **account.facts()}

"""Where an exercise's story goes: the next round, the ending, and every path that it has.

A simulator keeps a `SoFar` and steps it with `after`. A game starts from the top each time, so
that a corrected result is taken into account (SR8).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from referee.core.values import MAX_POINTS
from referee.games.situation.exercise.exercises import (
    VERBS,
    Condition,
    Conditional,
    Ending,
    Exercise,
    Scene,
    Verb,
)
from referee.games.situation.rules import Outcome

Happening = tuple[Verb, str]
"""Something that a condition can ask about, such as ("stopped", "The backups")."""


class Turn(NamedTuple):
    """What happened in one round."""

    outcome: Outcome
    choice: str = ""
    used: Sequence[str] = ()
    """The names on the cards that either team used."""
    merit: int = 0


class SoFar(NamedTuple):
    """How far the story has got. `SoFar()` is its beginning."""

    behind: int = 0
    """How many of the file's rounds have been played or passed over."""
    facts: frozenset[Happening] = frozenset()
    breaches: int = 0
    merit: int = 0


def clauses(condition: Condition) -> Iterator[frozenset[Happening]]:
    """For each key of a condition that names things, the facts of which it needs one."""
    for verb in VERBS:
        if verb in condition:
            yield frozenset((verb, name) for name in condition[verb])


def holds(condition: Condition, progress: SoFar) -> bool:
    if progress.breaches < condition.get("breaches", 0):
        return False
    if progress.merit < condition.get("merit", progress.merit):
        return False
    return not any(progress.facts.isdisjoint(clause) for clause in clauses(condition))


def fits(part: Conditional, progress: SoFar) -> bool:
    """Whether its `when` holds, and its `unless` does not."""
    if "when" in part and not holds(part["when"], progress):
        return False
    return "unless" not in part or not holds(part["unless"], progress)


def next_round(exercise: Exercise, progress: SoFar) -> int:
    """The place in the file of the round that comes next, counted from 1, or 0 if none is left."""
    rounds = exercise["rounds"]
    for index in range(progress.behind, len(rounds)):
        if fits(rounds[index], progress):
            return index + 1
    return 0


def facts_of(title: str, turn: Turn) -> set[Happening]:
    """What a turn at the round of this title adds to the story. A draw adds no result."""
    facts: set[Happening] = {("used", name) for name in turn.used}
    if turn.choice:
        facts.add(("chose", turn.choice))
    if turn.outcome is not Outcome.DRAW:
        facts.add(("breached" if turn.outcome.is_breach else "stopped", title))
    return facts


def after(exercise: Exercise, progress: SoFar, turn: Turn) -> SoFar:
    """The story once its next round has been played. Play may go on after the last one."""
    rounds, place = exercise["rounds"], next_round(exercise, progress)
    title = rounds[place - 1].get("title", "") if place else ""
    return SoFar(
        place or len(rounds),
        progress.facts | facts_of(title, turn),
        progress.breaches + turn.outcome.is_breach,
        progress.merit + turn.merit,
    )


def ending(exercise: Exercise, progress: SoFar) -> Ending | None:
    """The first ending that fits."""
    return next((each for each in exercise.get("endings", ()) if fits(each, progress)), None)


def ahead(exercise: Exercise, progress: SoFar) -> list[Scene]:
    """The rounds still to come, if each were a draw with no choice."""
    return [each for each in exercise["rounds"][progress.behind :] if fits(each, progress)]


def merit_of(played: Scene | None, choice: str) -> int:
    offered = played.get("choices", ()) if played else ()
    return sum(each.get("merit", 0) for each in offered if each["name"] == choice)


def aftermath(played: Scene | None, outcome: Outcome) -> str:
    """What is read aloud with a round's verdict, if anything."""
    if played is None:
        return ""
    if outcome is Outcome.DRAW:
        return played.get("if_drawn", "")
    return played.get("if_breached", "") if outcome.is_breach else played.get("if_stopped", "")


def answers_the_players(exercise: Exercise) -> bool:
    """Whether a game must keep track of the story. Other exercises play straight through."""
    parts = ("when", "unless", "choices", "injects")
    has_close = "endings" in exercise or "consequences" in exercise
    return has_close or any(key in each for each in exercise["rounds"] for key in parts)


_MOST_STEPS = 150_000
_ANY_MERIT = -MAX_POINTS
"""What a condition needs if it does not ask about merit."""


class Reach(NamedTuple):
    """How a round or an ending can be come to. Both are empty if it cannot."""

    played: list[int]
    """How many rounds can have been played before it."""
    after: list[int]
    """The places in the file of the rounds that it can directly follow. 0 is the beginning."""


class Survey(NamedTuple):
    rounds: list[Reach]
    endings: list[Reach]
    finish: Reach
    """How the rounds can run out."""
    no_ending: bool
    """Whether they can run out with no ending that fits."""
    complete: bool
    """If false, more may be reached than was found."""


class _Known(NamedTuple):
    """All that later conditions need to know of a path."""

    met: int
    """A bit for each clause that holds."""
    breaches: int
    merit: int = 0

    def covers(self, needs: "_Known") -> bool:
        has_enough = self.breaches >= needs.breaches and self.merit >= needs.merit
        return has_enough and self.met & needs.met == needs.met

    def plus(self, added: "_Known") -> "_Known":
        merit = self.merit + added.merit
        return _Known(self.met | added.met, self.breaches + added.breaches, merit)

    def as_far_as(self, asked: "_Known") -> "_Known":
        """Only what later conditions ask about."""
        merit = 0 if asked.merit == _ANY_MERIT else self.merit
        return _Known(self.met & asked.met, min(self.breaches, asked.breaches), merit)


class _Came(NamedTuple):
    """The two lists of a `Reach`, each as the bits of a number."""

    played: int = 0
    after: int = 0


_Paths = dict[_Known, _Came]
_NOTHING = _Known(0, 0)


class _Clauses:
    """The file's conditions, with a bit for each different clause."""

    def __init__(self, parts: Sequence[Conditional]) -> None:
        self._bits: dict[frozenset[Happening], int] = {}
        self._met_by: defaultdict[Happening, int] = defaultdict(int)
        # For each part, all that it and the parts below it ask about.
        self.asked = [self._needs(Condition())]
        for part in reversed(parts):
            needs = self.asked[0], self._needs(part.get("when")), self._needs(part.get("unless"))
            met, breaches, merit = zip(*needs, strict=True)
            self.asked.insert(0, _Known(met[0] | met[1] | met[2], max(breaches), max(merit)))
        for clause, bit in self._bits.items():
            for fact in clause:
                self._met_by[fact] |= bit

    def _needs(self, condition: Condition | None) -> _Known:
        met, condition = 0, condition or Condition()
        for clause in clauses(condition):
            met |= self._bits.setdefault(clause, 1 << len(self._bits))
        return _Known(met, condition.get("breaches", 0), condition.get("merit", _ANY_MERIT))

    def added_by(self, turn: Turn, title: str = "") -> _Known:
        """What a turn at the round of this title adds to a path."""
        met = 0
        for fact in facts_of(title, turn):
            met |= self._met_by[fact]
        return _Known(met, turn.outcome.is_breach, turn.merit)

    def choices(self, played: Scene) -> list[_Known]:
        return [
            self.added_by(Turn(Outcome.DRAW, each["name"], merit=each.get("merit", 0)))
            for each in played.get("choices", ())
        ]

    def split(self, paths: _Paths, part: Conditional) -> tuple[_Paths, _Paths]:
        """The paths on which a round or an ending fits, and the rest."""
        when, unless = self._needs(part.get("when")), self._needs(part.get("unless"))
        fitting, rest = _Paths(), _Paths()
        for known, came in paths.items():
            fits = known.covers(when) and not ("unless" in part and known.covers(unless))
            (fitting if fits else rest)[known] = came
        return fitting, rest


def _forks(played: Scene, items: set[_Known], bits: _Clauses) -> list[set[_Known]]:
    """What a round can add to a path: one result, one choice or none, and each item or not."""
    results = {bits.added_by(Turn(each), played.get("title", "")) for each in Outcome}
    choices = {_NOTHING, *bits.choices(played)}
    return [results, choices, *({_NOTHING, item} for item in sorted(items - {_NOTHING}))]


def _merged(paths: Iterable[tuple[_Known, _Came]], asked: _Known) -> _Paths:
    merged: _Paths = {}
    for known, came in paths:
        kept = known.as_far_as(asked)
        other = merged.get(kept)
        merged[kept] = (
            _Came(came.played | other.played, came.after | other.after) if other else came
        )
    return merged


def _reach(paths: _Paths) -> Reach:
    played = after = 0
    for came in paths.values():
        played, after = played | came.played, after | came.after
    return Reach(*([n for n in range(b.bit_length()) if b >> n & 1] for b in (played, after)))


def survey(exercise: Exercise) -> Survey:
    """Find which rounds and endings can be reached, taking any item to be affordable in any round.

    The file is read once from the top. Paths that no later condition can tell apart are merged, so
    an ordinary exercise leaves only a few to follow. If too many are left, the longest are kept
    and the survey says that it is incomplete.
    """
    scenes, endings = exercise["rounds"], exercise.get("endings", [])
    bits = _Clauses([*scenes, *endings])
    items = {bits.added_by(Turn(Outcome.DRAW, used=[c["name"]])) for c in exercise["deck"]}
    forks = [_forks(played, items, bits) for played in scenes]
    most_paths = max(2, _MOST_STEPS // (1 + sum(len(fork) for each in forks for fork in each)))
    complete = True

    def few(paths: _Paths) -> _Paths:
        nonlocal complete
        if len(paths) <= most_paths:
            return paths
        complete = False
        longest = sorted(paths, key=lambda k: (paths[k].played.bit_length(), k.met.bit_count(), k))
        return {known: paths[known] for known in longest[-most_paths:]}

    paths, rounds = {_NOTHING: _Came(1, 1)}, []
    for place, played in enumerate(scenes, 1):
        here, elsewhere = bits.split(paths, played)
        rounds.append(_reach(here))
        asked = bits.asked[place]
        here = {known: _Came(came.played << 1, 1 << place) for known, came in here.items()}
        for fork in forks[place - 1]:
            onward = ((known.plus(added), came) for known, came in here.items() for added in fork)
            here = few(_merged(onward, asked))
        paths = few(_merged([*here.items(), *elsewhere.items()], asked))

    finish, reached = _reach(paths), []
    for ending in endings:
        here, paths = bits.split(paths, ending)
        reached.append(_reach(here))
    return Survey(rounds, reached, finish, bool(paths), complete)


def longest(exercise: Exercise) -> int:
    """How many rounds the longest path has."""
    if not any("when" in each or "unless" in each for each in exercise["rounds"]):
        return len(exercise["rounds"])
    return survey(exercise).finish.played[-1]


def idle_rounds(rounds: Sequence[Scene], parts: Sequence[Conditional]) -> Iterator[int]:
    """The places of the rounds whose choices no later condition tells apart."""
    bits = _Clauses(parts)
    for place, played in enumerate(rounds, 1):
        choices = bits.choices(played)
        if len(choices) == 1:  # a round's only choice is set against making none
            choices.append(_NOTHING)
        if len({each.as_far_as(bits.asked[place]) for each in choices}) == 1:
            yield place

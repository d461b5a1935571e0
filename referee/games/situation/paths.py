"""Which rounds and endings of an exercise can be reached, found without listing its paths.

The file is read once from the top. Paths that no later condition can tell apart are merged, so
an ordinary exercise leaves only a few to follow. If too many are left, the longest are kept and
the survey says that it is incomplete. Any item is taken to be affordable in any round.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.games.situation import story
from referee.games.situation.exercise_format import Condition, Conditional, Exercise, Scene
from referee.games.situation.rules import Outcome

_MOST_STEPS = 150_000
_RESULTS = (Outcome.MINOR, Outcome.DRAW, Outcome.STOPPED)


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
    merit: int | None = 0
    """None where no condition asks about it."""


class _Came(NamedTuple):
    """The two lists of a `Reach`, each as the bits of a number."""

    played: int = 0
    after: int = 0


_Paths = dict[_Known, _Came]


class _Clauses:
    """The file's conditions, with a bit for each different clause."""

    def __init__(self, parts: Sequence[Conditional]) -> None:
        self._bits: dict[frozenset[story.Fact], int] = {}
        self._met_by: defaultdict[story.Fact, int] = defaultdict(int)
        # For each part, all that it and the parts below it ask about.
        self.asked = [_Known(0, 0, None)]
        for part in reversed(parts):
            needs = [self.asked[0], self._needs(part.get("when")), self._needs(part.get("unless"))]
            met = needs[0].met | needs[1].met | needs[2].met
            merit = None if all(need.merit is None for need in needs) else 0
            self.asked.insert(0, _Known(met, max(need.breaches for need in needs), merit))
        for clause, bit in self._bits.items():
            for fact in clause:
                self._met_by[fact] |= bit

    def _needs(self, condition: Condition | None) -> _Known:
        met, condition = 0, condition or Condition()
        for clause in story.clauses(condition):
            met |= self._bits.setdefault(clause, 1 << len(self._bits))
        return _Known(met, condition.get("breaches", 0), condition.get("merit"))

    def met_by(self, facts: Iterable[story.Fact]) -> int:
        met = 0
        for fact in facts:
            met |= self._met_by[fact]
        return met

    def split(self, paths: _Paths, part: Conditional) -> tuple[_Paths, _Paths]:
        """The paths on which a round or an ending fits, and the rest."""
        when, unless = self._needs(part.get("when")), self._needs(part.get("unless"))
        fitting, rest = _Paths(), _Paths()
        for known, came in paths.items():
            fits = _covers(known, when) and not ("unless" in part and _covers(known, unless))
            (fitting if fits else rest)[known] = came
        return fitting, rest


def _covers(known: _Known, needs: _Known) -> bool:
    has_merit = needs.merit is None or (known.merit or 0) >= needs.merit
    return known.met & needs.met == needs.met and known.breaches >= needs.breaches and has_merit


def _choices(played: Scene, clauses: _Clauses) -> list[_Known]:
    return [
        _Known(clauses.met_by([("chose", choice["name"])]), 0, choice.get("merit", 0))
        for choice in played.get("choices", ())
    ]


def _as_far_as(asked: _Known, known: _Known) -> _Known:
    """Only what later conditions ask about."""
    merit = 0 if asked.merit is None else known.merit
    return _Known(known.met & asked.met, min(known.breaches, asked.breaches), merit)


def _is_idle(choices: Sequence[_Known], asked: _Known) -> bool:
    """A round's only choice is set against making none."""
    alternatives = choices if len(choices) > 1 else [*choices, _Known(0, 0)]
    return bool(choices) and len({_as_far_as(asked, each) for each in alternatives}) == 1


def _forks(played: Scene, items: set[int], clauses: _Clauses) -> list[set[_Known]]:
    """What a round can add to a path: one result, one choice or none, and each item or not."""
    title, nothing = played.get("title", ""), _Known(0, 0)
    results = {
        _Known(clauses.met_by(story.facts_of(title, story.Turn(outcome))), outcome.is_breach)
        for outcome in _RESULTS
    }
    choices = _choices(played, clauses)
    return [results, {nothing, *choices}, *({nothing, _Known(met, 0)} for met in sorted(items))]


def _both(known: _Known, added: _Known) -> _Known:
    merit = (known.merit or 0) + (added.merit or 0)
    return _Known(known.met | added.met, known.breaches + added.breaches, merit)


def _merged(paths: Iterable[tuple[_Known, _Came]], asked: _Known) -> _Paths:
    merged: _Paths = {}
    for known, came in paths:
        kept = _as_far_as(asked, known)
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
    scenes, endings = exercise["rounds"], exercise.get("endings", [])
    clauses = _Clauses([*scenes, *endings])
    items = {clauses.met_by([("used", card["name"])]) for card in exercise["deck"]} - {0}
    forks = [_forks(played, items, clauses) for played in scenes]
    most_paths = max(2, _MOST_STEPS // (1 + sum(len(fork) for each in forks for fork in each)))
    complete = True

    def few(paths: _Paths) -> _Paths:
        nonlocal complete
        if len(paths) <= most_paths:
            return paths
        complete = False
        longest = sorted(paths, key=lambda k: (paths[k].played.bit_length(), k.met.bit_count(), k))
        return {known: paths[known] for known in longest[-most_paths:]}

    paths, rounds = {_Known(0, 0): _Came(1, 1)}, []
    for place, played in enumerate(scenes, 1):
        here, elsewhere = clauses.split(paths, played)
        rounds.append(_reach(here))
        asked = clauses.asked[place]
        here = {known: _Came(came.played << 1, 1 << place) for known, came in here.items()}
        for fork in forks[place - 1]:
            onward = ((_both(known, added), came) for known, came in here.items() for added in fork)
            here = few(_merged(onward, asked))
        paths = few(_merged([*here.items(), *elsewhere.items()], asked))

    finish, reached = _reach(paths), []
    for ending in endings:
        here, paths = clauses.split(paths, ending)
        reached.append(_reach(here))
    return Survey(rounds, reached, finish, bool(paths), complete)


def longest(exercise: Exercise) -> int:
    """How many rounds the longest path has."""
    if not any("when" in each or "unless" in each for each in exercise["rounds"]):
        return len(exercise["rounds"])
    return survey(exercise).finish.played[-1]


def idle_rounds(exercise: Exercise) -> list[int]:
    """The places of the rounds whose choices no later condition tells apart."""
    scenes = exercise["rounds"]
    clauses = _Clauses([*scenes, *exercise.get("endings", ()), *exercise.get("consequences", ())])
    return [
        place
        for place, played in enumerate(scenes, 1)
        if _is_idle(_choices(played, clauses), clauses.asked[place])
    ]

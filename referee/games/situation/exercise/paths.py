"""Which rounds and endings of an exercise can be reached, and those paths in words.

The file is read once from the top. Paths that no later condition can tell apart are merged, so
an ordinary exercise leaves only a few to follow. If too many are left, the longest are kept and
the survey says that it is incomplete. Any item is taken to be affordable in any round.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.core.display import Block, Grid, Paragraph, Style
from referee.core.names import listed
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import (
    VERBS,
    Condition,
    Conditional,
    Exercise,
    Scene,
)
from referee.games.situation.rules import Outcome, suits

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


def _condition(condition: Condition) -> str:
    wording = {
        "breached": "{} was a breach",
        "stopped": "{} was stopped",
        "chose": "they chose {}",
        "used": "{} was used",
    }
    parts = [
        wording[verb].format(" or ".join(f"“{name}”" for name in condition[verb]))
        for verb in VERBS
        if verb in condition
    ]
    if "breaches" in condition:
        least = condition["breaches"]
        parts.append(f"there have been {least} or more breaches")
    if "merit" in condition:
        parts.append(f"the choices have a merit of {condition['merit']} or more")
    return " and ".join(parts)


def conditions(part: Conditional) -> str:
    """When a round or an ending comes, such as "if “The backups” was stopped". Empty if always."""
    said = [f"if {_condition(part['when'])}"] if "when" in part else []
    said += [f"unless {_condition(part['unless'])}"] if "unless" in part else []
    return ", ".join(said)


def span(numbers: list[int]) -> str:
    """Such as "4", or "3 to 5"."""
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else "".join(map(str, numbers))


def round_numbers(reach: Reach) -> str:
    """Which round of a game this one can be."""
    return span([played + 1 for played in reach.played])


def successors(found: Survey, place: int) -> list[int]:
    """The places in the file of the rounds that can directly follow this one."""
    return [later for later, reach in enumerate(found.rounds, 1) if place in reach.after]


def blocks(exercise: Exercise, found: Survey) -> list[Block]:
    rows = []
    for place, (played, reach) in enumerate(zip(exercise["rounds"], found.rounds, strict=True), 1):
        onward = [str(later) for later in successors(found, place)]
        onward += ["the end"] if place in found.finish.after else []
        title, when = played.get("title", ""), conditions(played) or "always"
        rows.append((place, title, round_numbers(reach) or "none", when, listed(onward, "or")))
    headers = ("No.", "Title", "Round", "Played", "Then")
    shown: list[Block] = [Grid(headers, rows, "The paths")] if rows else []
    if endings := exercise.get("endings"):
        fitting = [(each["title"], conditions(each) or "always") for each in endings]
        shown.append(Grid(("Ending", "Fits"), fitting, "The first ending that fits is read"))
    if not found.complete:
        doubt = "There are too many paths to follow them all, so this outline may lack some."
        shown.append(Paragraph(doubt, Style.ASIDE))
    return shown


def _called(what: str, place: int, title: str | None) -> str:
    return f"{what} {place} (“{title}”)" if title else f"{what} {place}"


def warnings(exercise: Exercise, found: Survey) -> list[str]:
    """What is allowed in a file, but is probably a slip."""
    endings = exercise.get("endings", [])
    parts: list[Conditional] = [*exercise["rounds"], *endings, *exercise.get("consequences", ())]
    titles = [each.get("title") for each in exercise["rounds"]]
    named = [
        *(_called("round", n, title) for n, title in enumerate(titles, 1)),
        *(_called("ending", n, each["title"]) for n, each in enumerate(endings, 1)),
    ]
    reaches = found.rounds + found.endings
    unreached = [name for name, reach in zip(named, reaches, strict=True) if not reach.played]
    said = [f"No path reaches {each}." for each in unreached]
    if unreached and not found.complete:
        said = [f"No path was found to {listed(unreached, 'or')}, but not every path was tried."]
    if endings and found.no_ending:
        said.append("On some paths no ending fits. Add a last one with no `when` or `unless`.")
    said += [
        f"The choice in {named[n - 1]} changes nothing that comes later."
        for n in idle_rounds(exercise)
    ]
    asked = {
        title
        for part in parts
        for condition in (part.get("when", {}), part.get("unless", {}))
        for title in (*condition.get("breached", ()), *condition.get("stopped", ()))
    }
    said += [
        f"Several rounds have the title “{title}”, so a condition that names it fits any of them."
        for title in sorted(asked)
        if titles.count(title) > 1
    ]
    kinds = [kind for played in exercise["rounds"] for kind in played.get("kinds", ())]
    said += [
        f"The item “{card['name']}” is for {listed(card['kinds'], 'or')} rounds, and there is none."
        for card in exercise["deck"]
        if not suits(card.get("kinds", []), kinds)
    ]
    return said

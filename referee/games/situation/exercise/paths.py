"""Which rounds and endings of an exercise can be reached, and those paths in words.

The file is read once from the top. Paths that no later condition can tell apart are merged, so
an ordinary exercise leaves only a few to follow. If too many are left, the longest are kept and
the survey says that it is incomplete. Any item is taken to be affordable in any round.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from referee.core.display import Block, Grid, Paragraph, Style
from referee.core.names import listed
from referee.core.values import MAX_POINTS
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
        self._bits: dict[frozenset[story.Fact], int] = {}
        self._met_by: defaultdict[story.Fact, int] = defaultdict(int)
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
        for clause in story.clauses(condition):
            met |= self._bits.setdefault(clause, 1 << len(self._bits))
        return _Known(met, condition.get("breaches", 0), condition.get("merit", _ANY_MERIT))

    def added_by(self, turn: story.Turn, title: str = "") -> _Known:
        """What a turn at the round of this title adds to a path."""
        met = 0
        for fact in story.facts_of(title, turn):
            met |= self._met_by[fact]
        return _Known(met, turn.outcome.is_breach, turn.merit)

    def choices(self, played: Scene) -> list[_Known]:
        return [
            self.added_by(story.Turn(Outcome.DRAW, each["name"], merit=each.get("merit", 0)))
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


def _forks(played: Scene, items: set[_Known], clauses: _Clauses) -> list[set[_Known]]:
    """What a round can add to a path: one result, one choice or none, and each item or not."""
    results = {clauses.added_by(story.Turn(each), played.get("title", "")) for each in Outcome}
    choices = {_NOTHING, *clauses.choices(played)}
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
    scenes, endings = exercise["rounds"], exercise.get("endings", [])
    clauses = _Clauses([*scenes, *endings])
    items = {clauses.added_by(story.Turn(Outcome.DRAW, used=[c["name"]])) for c in exercise["deck"]}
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

    paths, rounds = {_NOTHING: _Came(1, 1)}, []
    for place, played in enumerate(scenes, 1):
        here, elsewhere = clauses.split(paths, played)
        rounds.append(_reach(here))
        asked = clauses.asked[place]
        here = {known: _Came(came.played << 1, 1 << place) for known, came in here.items()}
        for fork in forks[place - 1]:
            onward = ((known.plus(added), came) for known, came in here.items() for added in fork)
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


def _idle_rounds(rounds: Sequence[Scene], clauses: _Clauses) -> Iterator[int]:
    """The places of the rounds whose choices no later condition tells apart."""
    for place, played in enumerate(rounds, 1):
        choices = clauses.choices(played)
        if len(choices) == 1:  # a round's only choice is set against making none
            choices.append(_NOTHING)
        if len({each.as_far_as(clauses.asked[place]) for each in choices}) == 1:
            yield place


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
        parts.append(f"there have been {condition['breaches']} or more breaches")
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
    for place in _idle_rounds(exercise["rounds"], _Clauses(parts)):
        said.append(f"The choice in {named[place - 1]} changes nothing that comes later.")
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

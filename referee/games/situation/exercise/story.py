"""Where an exercise's story goes: which round comes next, and which ending is read.

A simulator keeps a `Progress` and steps it with `after`. A game starts from the top each time, so
that a corrected result is taken into account (SR8).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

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

Fact = tuple[Verb, str]
"""Something that a condition can ask about, such as ("stopped", "The backups")."""


class Turn(NamedTuple):
    """What happened in one round."""

    outcome: Outcome
    choice: str = ""
    used: Sequence[str] = ()
    """The names on the cards that either team used."""
    merit: int = 0


class Progress(NamedTuple):
    """How far the story has got. `Progress()` is its beginning."""

    behind: int = 0
    """How many of the file's rounds have been played or passed over."""
    facts: frozenset[Fact] = frozenset()
    breaches: int = 0
    merit: int = 0


def clauses(condition: Condition) -> Iterator[frozenset[Fact]]:
    """For each key of a condition that names things, the facts of which it needs one."""
    for verb in VERBS:
        if verb in condition:
            yield frozenset((verb, name) for name in condition[verb])


def holds(condition: Condition, progress: Progress) -> bool:
    if progress.breaches < condition.get("breaches", 0):
        return False
    if progress.merit < condition.get("merit", progress.merit):
        return False
    return not any(progress.facts.isdisjoint(clause) for clause in clauses(condition))


def fits(part: Conditional, progress: Progress) -> bool:
    """Whether its `when` holds, and its `unless` does not."""
    if "when" in part and not holds(part["when"], progress):
        return False
    return "unless" not in part or not holds(part["unless"], progress)


def next_round(exercise: Exercise, progress: Progress) -> int:
    """The place in the file of the round that comes next, counted from 1, or 0 if none is left."""
    rounds = exercise["rounds"]
    for index in range(progress.behind, len(rounds)):
        if fits(rounds[index], progress):
            return index + 1
    return 0


def facts_of(title: str, turn: Turn) -> set[Fact]:
    """What a turn at the round of this title adds to the story. A draw adds no result."""
    facts: set[Fact] = {("used", name) for name in turn.used}
    if turn.choice:
        facts.add(("chose", turn.choice))
    if turn.outcome is not Outcome.DRAW:
        facts.add(("breached" if turn.outcome.is_breach else "stopped", title))
    return facts


def after(exercise: Exercise, progress: Progress, turn: Turn) -> Progress:
    """The story once its next round has been played. Play may go on after the last one."""
    rounds, place = exercise["rounds"], next_round(exercise, progress)
    title = rounds[place - 1].get("title", "") if place else ""
    return Progress(
        place or len(rounds),
        progress.facts | facts_of(title, turn),
        progress.breaches + turn.outcome.is_breach,
        progress.merit + turn.merit,
    )


def ending(exercise: Exercise, progress: Progress) -> Ending | None:
    """The first ending that fits."""
    return next((each for each in exercise.get("endings", ()) if fits(each, progress)), None)


def ahead(exercise: Exercise, progress: Progress) -> list[Scene]:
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

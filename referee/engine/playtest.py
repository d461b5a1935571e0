"""Playing a map or an exercise many times, once for each value of a house rule."""

import gc
import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import lru_cache, partial
from hashlib import blake2b
from typing import NamedTuple, cast

from referee.core.errors import BadInput
from referee.core.form import no_progress
from referee.core.playtest import COMPARED, Run, Study, Trial
from referee.core.result import Setting
from referee.core.values import Data, folded
from referee.engine import rulebook
from referee.engine.rulebook import house_rules
from referee.engine.workers import shared_out
from referee.games import GAMES, game_of

MOST_VALUES = 10


class Sweep(NamedTuple):
    """A house rule under its full key, and the values to try. `Sweep()` varies nothing."""

    key: str = ""
    values: Sequence[Setting] = ()


class Playtest(NamedTuple):
    study: Study
    sweep: Sweep
    seed: int
    asked: int
    """How many games each run was to have. It has fewer if Ctrl-C stopped it."""
    trials: Sequence[Trial]
    rules: Sequence[Data]
    """For each run, the house rules in force, with those of the file."""
    runs: Sequence[Run]

    @property
    def games(self) -> int:
        return self.runs[0].games

    @property
    def stopped(self) -> bool:
        return self.games < self.asked


def sweep_of(game: str, key: str, raw_values: Sequence[object]) -> Sweep:
    """Check a key, which may lack its game's name, and its values."""
    if not 0 < len(raw_values) <= MOST_VALUES:
        raise BadInput(f"Vary a rule over 1 to {MOST_VALUES} values, not {len(raw_values):,}.")
    named = folded(key).partition(".")[0]
    if named in GAMES and named != game:
        raise BadInput(f"{key} is another game's rule; vary one of the {game} keys.")
    settings = [rulebook.setting(key if named == game else f"{game}.{key}", v) for v in raw_values]
    key, values = settings[0][0], [value for _, value in settings]
    for value in values:
        if values.count(value) > 1:
            raise BadInput(f"{key} is given the value {rulebook.spelled(value)} twice; keep one.")
    return Sweep(key, values)


def _fingerprint(thing: object) -> int:
    """A number that is the same for equal things in every process, as `hash` is not."""
    return int.from_bytes(blake2b(repr(thing).encode(), digest_size=8).digest())


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Sequence[Trial]:
    """The trials. A worker keeps them between tasks, with all that they have worked out."""
    return cast(Sequence[Trial], pickle.loads(packed))


def play_games(packed: bytes, seed: int, indexes: range) -> list[Run]:
    """A worker's task: these games of every run. A game's seed depends on nothing else."""
    trials = _unpacked(packed)
    runs = [Run(Counter(), set()) for _ in trials]
    for index in indexes:
        own_seed = _fingerprint((seed, index))
        games = [trial.play(own_seed) for trial in trials]
        for run, game in zip(runs, games, strict=True):
            run.counts.update(game.counts)
            run.counts["games",] += 1
            run.counts["changed",] += game.course != games[0].course
            run.counts["score", game.score] += 1
            run.counts["pair", (games[0].score, game.score)] += 1
            if index < COMPARED:
                run.courses.add(_fingerprint(game.course))
    gc.collect(0)  # a computer's turn leaves cycles, and the program seldom collects by itself
    return runs


def playtest(
    study: Study,
    state: Data,
    rule: Data,
    sweep: Sweep,
    *,
    games: int,
    seed: int,
    jobs: int,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] = no_progress,
) -> Playtest:
    """Play under the house rules of a session's `state` and of `rule`.

    After Ctrl-C it holds the games up to the first that had not finished. Those beyond are left
    out, since they would be the shorter ones.
    """
    given = [rule | {sweep.key: value} for value in sweep.values] or [rule]
    trials = [study.trial(house_rules(study.game, state, each, starting=True)) for each in given]
    starts, packed = range(0, games, study.batch), pickle.dumps(trials)
    tasks = (
        partial(play_games, packed, seed, range(start, min(games, start + study.batch)))
        for start in starts
    )
    runs = [Run(Counter(), set()) for _ in trials]

    def report() -> None:
        progress(runs[0].games, games)

    try:
        with closing(shared_out(tasks, min(jobs, len(starts)), executor, report)) as batches:
            report()
            for batch in batches:
                runs = [run.plus(more) for run, more in zip(runs, batch, strict=True)]
                report()
    except KeyboardInterrupt:
        if not runs[0].games:
            raise
    if not study.rolls_dice:  # a game that repeats another is no new evidence
        runs = [run._replace(weight=len(run.courses) / min(run.games, COMPARED)) for run in runs]
    rules = []
    for trial, each in zip(trials, given, strict=True):
        chosen = {**trial.rules.own, **state.get("house", {}), **each}
        rules.append({key: chosen[key] for key in sorted(chosen) if game_of(key) == study.game})
    return Playtest(study, sweep, seed, games, trials, rules, runs)

"""`GAME simulate`, for each game that the computer can play by itself."""

import inspect
import os
import re
from functools import partial
from pathlib import Path

from referee.core import values
from referee.core.command import MOST_JOBS, Simulator, read_games, read_jobs
from referee.core.errors import BadInput, Cancelled
from referee.core.fields import FORCE, Field, number, path
from referee.core.result import Export, Result
from referee.engine.requests import SessionCall, SessionCommand


def _read_sweep(raw: object) -> list[str]:
    """The key, and then its values."""
    key, _, listed = str(raw).partition("=")
    found = [word for each in re.split("[,;]", listed) if (word := each.strip(" \"'"))]
    if not (key.strip() and found):
        raise BadInput(f"{values.quoted(raw)} needs a key and its values: write KEY=A,B,C.")
    return [key.strip(), *found]


GAMES = number("games", "How many games to play for each value", read_games)
SEED = number("seed", "A number that gives the same games each time", values.signed_points)
JOBS = number("jobs", "How many cores to use, if not all", read_jobs)
VARY = Field("vary", "A house rule and the values to compare", _read_sweep, metavar="KEY=A,B,C")
OUTPUT = path("output", "Write a page with charts to this .html file", short="-o")
_HELP = """No session is needed or changed, but its house rules apply. Ctrl-C stops the games and
reports those that finished."""


def _require_page(night: SessionCall, target: Path) -> None:
    """Refuse a page that cannot be written, before the games are played and not minutes later."""
    from referee.engine.exports import clear_the_way

    if target.suffix.lower() not in (".html", ".htm"):
        raise BadInput("A playtest is written as a page; name it like playtest.html.")
    if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise BadInput(f"Cannot write {target}: its folder is missing or cannot be written to.")
    clear_the_way(night, Export(str(target), ""))


def _simulate(night: SessionCall, simulator: Simulator) -> Result:
    from referee.engine.playtest import Sweep, playtest, sweep_of
    from referee.engine.workers import cores
    from referee.report.playtest import Account

    form = night.form
    study = simulator.study(form)
    varied, target = form.value(VARY), form.value(OUTPUT)
    sweep = sweep_of(study.game, varied[0], varied[1:]) if varied else Sweep()
    if target:
        _require_page(night, Path(target))
    test = playtest(
        study,
        night.state,
        night.rule,
        sweep,
        games=form.value(GAMES, study.usual_games),
        seed=form.value(SEED, form.once("seed", lambda dice: dice.randrange(1_000_000))),
        jobs=form.value(JOBS, min(cores(), MOST_JOBS)),
        progress=form.session.progress,
    )
    account = Account(test)
    return Result(
        account.verdict(),
        data=account.facts(),
        blocks=account.blocks(),
        reminders=[f"The charts are in {target}."] if target and not night.options.dry_run else [],
        export=Export(target, account.page()) if target else None,
        status=Cancelled.status if test.stopped else 0,
    )


def command(game: str, simulator: Simulator) -> SessionCommand:
    run = partial(_simulate, simulator=simulator)
    run.__doc__ = f"{inspect.getdoc(simulator.study)}\n\n{_HELP}"
    fields = (*simulator.fields, GAMES, SEED, JOBS, VARY, OUTPUT, FORCE)
    return SessionCommand(run, f"{game}.simulate", simulator.example, fields, simulates=True)

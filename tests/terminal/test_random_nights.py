"""Seeded nights of arbitrary answers to every walk-through, going back now and then."""

from contextlib import suppress
from random import Random

import pytest

from referee import games
from referee.commands.catalog import CATALOG
from referee.core.errors import Ambiguous, BadInput, Cancelled, RefereeError
from referee.engine.requests import FrontEnd, Request, spelled
from referee.engine.walkthrough import Walkthrough
from referee.session.finding import find_session
from referee.terminal.drawing import results
from referee.terminal.input.editor import Back
from referee.terminal.input.prompts import walk_through
from tests.driving import run

TYPED = (
    *(
        "0",
        "1",
        "2",
        "3",
        "7",
        "-2",
        "0.5",
        "14+3",
        "d20",
        "Ann",
        "Bo",
        "Ann, Bo, Cy",
        "B3",
        "D3",
        "E3",
        "C3",
        "SE",
    ),
    *(
        "conscript",
        "atk=2 hp=2 raider",
        "Clerk atk=1 hp=2",
        "guard",
        "hex.cover=2",
        "50%",
        "starter",
        "it's",
    ),
)
SHARED = ("undo", "redo", "amend", "amend", "note", "why", "rules.set", "bank.add", "status")


def answering(rng):
    def ask(prompt):
        open_ = [option.value for option in prompt.options if not option.out]
        if rng.random() < 0.05:
            raise Back
        if prompt.many:
            return [value for value in open_ if rng.random() < 0.3]
        if open_ and not (prompt.other and rng.random() < 0.1):
            return rng.choice(open_)
        if prompt.default is not None and rng.random() < 0.5:
            return prompt.default
        for words in rng.sample(TYPED, len(TYPED)):
            with suppress(BadInput):
                with suppress(Ambiguous):
                    prompt.check(words)
                return words
        raise Cancelled

    return ask


@pytest.mark.parametrize("game", games.GAMES)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_log_verifies_and_each_one_line_command_repeats_its_event(night, game, seed):
    rng, session = Random(seed), find_session()
    ask = answering(rng)
    own = [each for each in games.load(game).commands if each.kind != "situation.forecast"]
    commands = [*own, *own, *map(CATALOG.find, SHARED)]
    recorded = 0
    for _ in range(150):
        command = rng.choice(commands)
        if session.state.get(game, {}).get("over", True):
            command = rng.choice([command, CATALOG.find(f"{game}.start")])
        elif command.kind.endswith((".start", ".end")) and rng.random() < 0.9:
            continue
        before = night.content()
        try:
            walk = Walkthrough(FrontEnd(CATALOG), session, Request(command, {}))
            done = walk_through(walk, walk.step(), ask)
        except RefereeError:
            assert night.content() == before
            continue
        results.show(CATALOG, walk.request, done)
        if done.event:
            recorded += 1
            twin = night.file.with_name("twin.toml")
            twin.write_bytes(before)
            line = spelled(CATALOG, done.entry)
            verb, dashes, rest = line.partition(" -- ")
            ran = run(f"{verb} --session twin.toml{dashes}{rest}")
            assert ran.status == 0, (line, ran.err)
            assert find_session("twin.toml").state == session.state, line
    assert recorded > 20
    assert night("verify")["disagreements"] == []
    assert "<h2>" in night.text("report")

"""Seeded nights of a referee's page, a terminal, a TV and phones, which must keep every secret.

The model knows only what people know: which team wrote a plan, which phones are whose, and which
steps of the rules open a plan. `REFEREE_TEST_NIGHTS=300 pytest` plays many more nights.
"""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest

from referee.commands.catalog import CATALOG
from referee.core.errors import RefereeError
from referee.core.fields import Prompt
from referee.engine.requests import FrontEnd, Request
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session
from tests.driving import run
from tests.web.visiting import Buttons

NIGHTS, STEPS = int(os.environ.get("REFEREE_TEST_NIGHTS", "3")), 90
TEAMS, SIDES = ("Foxes", "Hens"), ("attackers", "defenders")
ROUND = """[[round]]
brief = "Round {n}"
attackers_brief = "BRIEF-attackers"
defenders_brief = "BRIEF-defenders"
notes = "NOTES"
"""
WEIGHTS = {
    "start": 5, "end": 1, "rename": 3, "sit": 10, "intrude": 4, "leave": 1, "admit": 2,
    "seal": 6, "plan": 2, "reveal": 1, "roll": 4, "propose": 8, "draft": 2, "take": 7, "decline": 1,
    "open_roll": 3, "finish_roll": 3, "cancel": 2, "undo": 4, "redo": 2, "void": 6, "insert": 1,
    "next": 1, "restart": 0.5, "quiz": 1, "attack": 3, "judge": 4,
}  # fmt: skip


def team_of(name):
    """A team is renamed only by adding digits, so its name always says which it is."""
    return re.match("[A-Za-z]+", name)[0]


class Night:
    def __init__(self, served, rng):
        self.served, self.rng, self.serial = served, rng, count(1)
        self.session = Session(Path("session.toml"))
        self.names = {team: team for team in TEAMS}
        self.phones = [(team, served.phone()) for team in (*TEAMS, "Hens", None)]
        self.secrets = {}  # each plan that has not been opened, with the team that made it
        self.proposed = {}  # each plan sent by phone, with its game and round
        self.held = set()  # each game and team for which a phone has had the seat
        self.judged = set()
        self.terminal = self.terminal_began = None
        for team, phone in self.phones[: rng.randrange(3)]:
            self.tap(phone, "Join", name=team)

    # What the referee can read in the log

    @property
    def history(self):
        return self.session.history

    def game(self, name="situation"):
        starts = [e["n"] for e in self.history.timeline() if e["kind"] == f"{name}.start"]
        return (self.history.id, starts[-1]) if starts else None

    def moment(self):
        return self.game(), self.situation().get("round")

    def situation(self):
        return self.history.state.get("situation", {})

    def side_of(self, team):
        names = self.situation().get("names", {})
        return next((side for side, name in names.items() if team_of(name) == team), None)

    def tap(self, page, words, **typed):
        """Tap a button if the page has it, and say whether that did anything."""
        forms = [form for label, form in Buttons(page.get().text).found if label.startswith(words)]
        return bool(forms) and page.post(self.rng.choice(forms) | typed).status_code == 200

    def secret(self, team):
        words = f"PLAN-{next(self.serial)}-"
        self.secrets[words] = team
        return words

    def in_a_situation(self, *words):
        if self.game():  # a first roll would begin a game with no teams
            run(["situation", *words])

    # The steps

    def start(self):
        attackers, defenders = self.rng.sample(list(self.names.values()), 2)
        names = f"--attacker-name {attackers} --defender-name {defenders}"
        run(f"situation start --again --exercise plot.toml {names}")

    def end(self):
        run("situation end")

    def rename(self):
        team = self.rng.choice(TEAMS)
        if side := self.side_of(team):
            self.names[team] = f"{team}{next(self.serial)}"
            run(f"situation adjust {side} --name {self.names[team]}")

    def sit(self):
        team, phone = self.rng.choice(self.phones[:3])
        self.tap(phone, team)

    def intrude(self):
        """Anybody may take a seat that nobody has had, so only the others are tried."""
        own, phone = self.rng.choice(self.phones)
        team = self.rng.choice([team for team in TEAMS if team != own])
        if (self.game(), team) in self.held and "Situation:" in phone.text:
            self.tap(phone, team)
            self.tap(self.served.referee, "Refuse")
            self.tap(phone, "Stop asking")

    def leave(self):
        self.tap(self.rng.choice(self.phones)[1], "Leave this seat")

    def admit(self):
        self.tap(self.served.referee, "Let them in")

    def seal(self):
        if side := self.side_of(team := self.rng.choice(TEAMS)):
            self.in_a_situation("seal", side, self.secret(team))

    def plan(self):
        if side := self.side_of(team := self.rng.choice(TEAMS)):
            self.in_a_situation("plan", f"--{side[:-1]}-plan", self.secret(team))

    def reveal(self):
        self.in_a_situation("reveal")

    def roll(self):
        self.in_a_situation("roll", "10", str(self.rng.randint(1, 19)))

    def draft(self):
        team, phone = self.rng.choice(self.phones[:3])
        self.tap(phone, "Seal a plan") or self.tap(phone, "Change the sealed plan")
        return team, phone

    def propose(self):
        team, phone = self.draft()
        if "<textarea" in phone.text:
            words = self.secret(team)
            self.proposed[words] = self.moment()
            self.tap(phone, "Send", answer=words)

    def take(self):
        self.tap(self.served.referee, "Take it")

    def decline(self):
        self.tap(self.served.referee, "Decline")

    def open_roll(self):
        if self.game() and self.terminal is None:
            request = Request(CATALOG["situation.roll"], {})
            walk = SharedWalk(FrontEnd(CATALOG), Session(Path("session.toml")), request)
            with suppress(RefereeError):
                walk.step()
                walk.answer("14")
                self.terminal, self.terminal_began = walk, self.moment()

    def finish_roll(self):
        walk, self.terminal = self.terminal, None
        if walk:
            with walk, suppress(RefereeError):
                recorded = not isinstance(walk.answer("9"), Prompt)
                assert not recorded or self.moment() == self.terminal_began, "it never asked"

    def cancel(self):
        self.tap(self.served.referee, "Cancel")

    def undo(self):
        run("undo")

    def redo(self):
        run("redo")

    def void(self):
        for event in self.rng.sample(events := self.history.timeline()[-5:], len(events))[:1]:
            first = event["n"] == self.history.timeline()[0]["n"]
            # Striking out a start would hand the renames after it to the game before.
            renamed = any(e["kind"] == "situation.adjust" for e in events if e["n"] > event["n"])
            if event["kind"] == "situation.start" and renamed:
                return
            if not first and event["kind"].startswith("situation"):
                run(f"amend {event['n']} --void --void-illegal")

    def insert(self):
        for event in self.history.timeline()[1:][-2:-1]:
            run(f"amend {event['n']} --before --void-illegal situation roll 9 9")

    def next(self):
        run("next")
        self.judged = set()

    def restart(self):
        self.served.restart()

    def quiz(self):
        run("bank add bank.csv")
        players = self.rng.sample(list(self.names.values()), 2)
        run(["quiz", "start", *players, "--again", "--difficulty", "junior", "--size", "small"])
        for player in players:
            run(["quiz", "unit", player, "QA"])

    def attack(self):
        if self.tap(self.served.referee, "Attack"):
            self.tap(self.served.referee, "QA")
            self.tap(self.served.referee, "QA")
            asked = re.findall(r"Answer: (ANSWER-\d+-)", self.served.referee.text)
            assert not self.judged.intersection(asked), "its answer has been on the TV"

    def judge(self):
        asked = re.findall(r"Answer: (ANSWER-\d+-)", self.served.referee.text)
        if self.tap(self.served.referee, self.rng.choice(["Right", "Wrong"])):
            self.judged.update(asked)

    # What must hold after each

    def play(self, step):
        self.session.refresh()
        plans, moment, last = (
            self.situation().get("plans", {}),
            self.moment(),
            self.history.last_number,
        )
        getattr(self, step)()
        self.session.refresh()
        for event in self.history.events[last:]:
            if (words := event["inputs"].get("plan")) in self.proposed:
                assert self.proposed.pop(words) == moment, "taken in another game or round"
                assert event["inputs"]["side"] == self.side_of(self.secrets[words])
            self.open_plans(event, plans)
        sealed = [e["inputs"]["plan"] for e in self.history.events if e["kind"] == "situation.seal"]
        assert len(sealed) == len(set(sealed)), "taken twice"
        for team, page in [(None, self.served.tv), *self.phones]:
            self.check(team, page)

    def open_plans(self, event, before):
        """Only the second plan, `reveal` and the roll open a plan."""
        game = self.situation()
        opened = before.values() if event["kind"] == "situation.roll" else ()
        forward = event["kind"] in ("situation.seal", "situation.plan", "situation.reveal")
        if forward and (len(game["plans"]) == 2 or game.get("revealed")):
            opened = game["plans"].values()
        for words in opened:
            self.secrets.pop(words, None)

    def check(self, team, page):
        text = page.text
        sent, page.received = page.received, ""
        for name in re.findall('data-seat="([^"]*)"', text):
            assert team_of(name) == team, f"{team}'s phone sits as {name}"
            if "(" in name:
                self.held.add((self.game(), team))
        assert [plan for plan, own in self.secrets.items() if plan in sent and own != team] == []
        assert set(re.findall(r"ANSWER-\d+-", sent)) <= self.judged
        assert set(re.findall(r"BRIEF-(\w+)", text)) <= {self.side_of(team)}
        assert "NOTES" not in sent


@pytest.mark.parametrize("seed", range(NIGHTS))
def test_no_screen_learns_a_secret_and_no_proposal_goes_astray(night, served, seed):
    Path("plot.toml").write_text('name = "Plot"\n' + "".join(ROUND.format(n=n) for n in range(5)))
    rows = [f"Question {n}?,ANSWER-{n}-" for n in range(STEPS)]
    Path("bank.csv").write_text("\n".join(["question,answer", *rows]))
    rng = Random(seed)
    table = Night(served, rng)
    steps = ["start", "sit", "sit", *rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)]
    for number, step in enumerate(steps):
        try:
            table.play(step)
        except AssertionError as error:
            error.add_note(f"After: {' '.join(steps[: number + 1])}")
            raise
    assert night("verify")["disagreements"] == []

"""The walk-through on its own, as any front end drives it. Nothing here imports the terminal."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tomli

from referee.commands.catalog import CATALOG
from referee.core.display import QuestionCard, seen_by
from referee.core.errors import BadInput, Cancelled, NotAllowed, RefereeError, Stale
from referee.core.fields import Prompt, Takes
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Done, Walkthrough, carry_out
from referee.session.store import Session

FRONT_END = FrontEnd(CATALOG)
USUAL = object()  # take the prompt's default

# Each command's kind, its answers in the order asked, and the same as a command line.
NIGHT = (
    (
        "situation.start",
        [USUAL, "Foxes", "Hens", USUAL, "52", USUAL],
        "situation start --attacker-name Foxes --defender-name Hens --defenders 52",
    ),
    ("situation.roll", ["14+3", "9+2"], "situation roll 14+3 9+2"),
    ("strike.start", ["Bo", "Ann"], "strike start Bo Ann"),
    ("strike.deploy", ["Bo", "Federal Ranger"], "strike deploy Bo ranger"),
    *[("strike.shift", [], "strike shift")] * 2,
    ("strike.resolve", ["Federal Ranger 1", "reactor", True], "strike resolve ranger reactor --hack"),
    ("quiz.start", ["junior", "large", "Ann, Bo", "0", False, [], []], "quiz start Ann Bo --difficulty junior --size large --turn-bp 0"),
    ("quiz.unit", ["Ann", "Security", []], "quiz unit Ann Security"),
    ("quiz.unit", ["Bo", "Backend", ["firewall"]], "quiz unit Bo Backend --firewall"),
    ("quiz.attack", ["Security 1", "Backend 1", "right", "wrong", USUAL, "right"], "quiz attack ann bo --answers right,wrong,right"),
    ("hex.start", ["skirmish"], "hex start skirmish"),
    ("hex.attack", ["D3", "E3"], "hex attack D3 E3"),
    ("hex.end-turn", [USUAL], "hex end-turn"),
    ("note", ["Oops"], "note Oops"),
    ("undo", [], "undo"),
)  # fmt: skip


@pytest.fixture
def session():
    carry_out(FRONT_END, None, Request(CATALOG["new"], {}))
    return Session(Path("session.toml"))


def begin(session, kind, seen=None, **given):
    walk = Walkthrough(FRONT_END, session, Request(CATALOG[kind], given, seen=seen))
    walk.step()
    return walk


def give(session, kind, **given):
    return carry_out(FRONT_END, session, Request(CATALOG[kind], given))


def events(path):
    found = tomli.loads(Path(path).read_text(encoding="utf-8"))["event"]
    return [{key: value for key, value in event.items() if key != "at"} for event in found]


def test_a_night_of_all_four_games_gives_the_events_of_the_command_line(session):
    for kind, answers, _ in NIGHT:
        walk = begin(session, kind)
        for answer in answers:
            walk.answer(walk.current.default if answer is USUAL else answer)
        while isinstance(walk.current, Prompt):
            walk.answer(walk.current.default)

    Path("typed").mkdir()
    script = (
        "import json, shlex, sys; from referee.terminal import cli;"
        "sys.exit(any(cli.run(shlex.split(line)) for line in json.load(sys.stdin)))"
    )
    lines = json.dumps(["new", *(line for _, _, line in NIGHT)]).encode()
    subprocess.run([sys.executable, "-c", script], input=lines, cwd="typed", check=True)
    assert len(events("session.toml")) == len(NIGHT)
    assert events("session.toml") == events("typed/session.toml")


def test_an_answer_must_be_one_of_the_options_and_not_marked_out(session):
    give(session, "quiz.start", players=["Ann", "Bo"], difficulty="senior")
    for player in ("Ann", "Bo"):
        give(session, "quiz.unit", player=player, class_name="QA")
    give(session, "quiz.adjust", name="Bo", bp="1")
    walk = begin(session, "quiz.attack")
    with pytest.raises(NotAllowed, match="needs 2 BP"):
        walk.answer("QA 2")
    with pytest.raises(BadInput, match="not one of the choices"):
        walk.answer("Nobody")
    assert walk.current.name == "attacker"
    assert walk.answer("QA 1").name == "defender"


def test_a_checklist_takes_only_its_own_lines(session):
    give(session, "quiz.start", players=["Ann"], difficulty="junior")
    walk = begin(session, "quiz.unit")
    walk.answer("Ann")
    walk.answer("Backend")
    for answer in (["zero_day"], "firewall"):
        with pytest.raises(BadInput):
            walk.answer(answer)
    assert walk.answer(["firewall"]).event == 2


def test_a_refused_answer_leaves_the_prompt_open_and_back_takes_one_answer(session):
    give(session, "situation.start")
    walk = begin(session, "situation.roll")
    with pytest.raises(BadInput, match="1 to 20"):
        walk.answer("21")
    assert walk.answer("14+3").name == "defence"
    again = walk.back()
    assert (again.name, again.suggested) == ("attack", "14+3")
    with pytest.raises(Cancelled):
        walk.back()
    assert session.history.last_number == 1


def test_nobody_takes_back_an_event_that_they_never_saw(session):
    give(session, "note", text="Seen")
    give(Session(session.path), "note", text="Unseen")
    with pytest.raises(Stale, match="event 2"):
        begin(session, "undo", seen=1)
    assert begin(session, "undo", seen=2).current.result.data["event"] == 2


def test_a_prompt_says_whose_it_is_what_it_takes_and_who_may_see_its_blocks(session):
    give(session, "situation.start")
    roll = begin(session, "situation.roll").current
    assert (roll.seat, roll.takes) == ("attackers", Takes.ROLL)
    assert begin(session, "note").current.seat is None

    give(session, "quiz.start", players=["Ann", "Bo"], difficulty="junior", starter=True)
    for player in ("Ann", "Bo"):
        give(session, "quiz.unit", player=player, class_name="QA")
    asked = begin(
        session, "quiz.attack", attacker="QA 1", defender="QA 2", shift=["breach=0"]
    ).current
    public = seen_by(asked.intro, None)
    assert asked.seat == "Ann"
    assert any(isinstance(block, QuestionCard) for block in public)
    assert "Answer:" in str(asked.intro)
    assert "Answer:" not in str(public) + str(seen_by(asked.intro, "Ann"))


def test_threads_that_share_a_walk_through_record_it_once(session):
    give(session, "strike.start", first="Ann", second="Bo")
    walk = begin(session, "strike.lockdown")

    def tap(_):
        try:
            return walk.answer("Ann")
        except RefereeError as error:
            return error

    with ThreadPoolExecutor(8) as pool:
        outcomes = [type(outcome) for outcome in pool.map(tap, range(8))]
    assert (outcomes.count(Done), outcomes.count(Stale)) == (1, 7)
    assert walk.step().event == session.history.last_number == 2


def test_eight_threads_record_800_events_through_one_session(session):
    def record(_):
        for _ in range(100):
            give(session, "situation.adjust", side="attackers", by="1")
            history = session.history
            assert history.state["situation"]["attackers"] == 100 + len(history.events)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, range(8)))
    reopened = Session(session.path)
    assert reopened.state == session.state
    assert reopened.state["situation"]["attackers"] == 900
    assert give(reopened, "verify").result.data == {"checked": 800, "disagreements": []}

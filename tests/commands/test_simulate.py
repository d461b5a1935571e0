"""What the `simulate` commands share: seeds, workers, sweeps, Ctrl-C and the page."""

import json
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Executor, Future
from functools import partial
from itertools import count, islice
from pathlib import Path

import pytest

from referee import api
from referee.commands.catalog import CATALOG
from referee.engine import workers
from referee.games.situation.exercise import exercises
from referee.games.situation.simulation import ExerciseTrial
from referee.web import menus
from tests.driving import not_on_windows, run

INVOICE = "situation simulate invoice --seed 7"


class Elsewhere(Executor):
    """Workers that have only what is pickled for them, and not the folder's files."""

    def submit(self, task):
        Path("ours.toml").unlink(missing_ok=True)
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(task))())))
        return future


@pytest.mark.parametrize(
    "line",
    [
        f"{INVOICE} --games 520",
        "hex simulate skirmish --seed 7 --games 3 --vary hex.last_turn=2,3",
    ],
)
def test_a_seed_gives_the_same_figures_for_any_number_of_jobs(calculator, line):
    alone = calculator(f"{line} --jobs 1")
    assert calculator(f"{line} --jobs 2") == alone
    assert calculator(f"{line} --jobs 1".replace("7", "8"))["runs"] != alone["runs"]


def test_an_executor_needs_no_file_and_gives_the_commands_figures(calculator):
    expected = calculator(f"{INVOICE} --games 40 --vary situation.items_per_round=0,1")
    Path("ours.toml").write_text(exercises.source("invoice"), encoding="utf-8")
    vary = {"situation.items_per_round": [0, 1]}
    found = api.situation_simulate("ours.toml", games=40, seed=7, vary=vary, executor=Elsewhere())
    assert found == expected
    short = {"games": 2, "house": {"hex.last_turn": 2}}
    assert api.hex_simulate(executor=Elsewhere(), **short) == api.hex_simulate(**short)


def test_the_sessions_house_rules_apply_and_it_is_left_alone(night):
    night("rules set situation.items_per_round=0", "situation start --exercise invoice")
    before = night.content()
    (found,) = night(f"{INVOICE} --games 20")["runs"]
    assert found["rules"]["situation.items_per_round"] == 0
    assert not any(found["bought"]["attackers"].values())
    (found,) = night(f"{INVOICE} --games 20 --rule situation.items_per_round=1")["runs"]
    assert any(found["bought"]["attackers"].values())
    assert night.content() == before


def test_the_verdict_tells_a_real_difference_from_none(calculator):
    verdict = calculator(f"{INVOICE} --games 60 --vary start_attackers=0,400")["verdict"]
    assert "higher, and the difference is larger than chance" in verdict
    assert "the computer's games, not people's" in verdict
    verdict = calculator(f"{INVOICE} --games 60 --vary items_per_round=50,60")["verdict"]
    assert "At 60, every game went just as it did at 50." in verdict


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--games 0", "--games"),
        ("--games 1000001", "1,000,000"),
        ("--jobs 0", "--jobs"),
        ("--vary situation.natural_20", "KEY=A,B,C"),
        ("--vary natural_20=1,2,3,4,5,6,7,8,9,10,11", "1 to 10 values"),
        ("--vary natural_20=1,1", "twice"),
        ("--vary natural_20=1,many", "situation.natural_20"),
        ("--vary natural=1,2", "Did you mean"),
        ("--vary hex.cover=1,2", "another game's rule"),
        ("--no-buying nobody", "attackers or defenders"),
        ("-o page.pdf", ".html"),
        ("-o nowhere/page.html", "folder"),
    ],
)
def test_bad_input_is_refused_before_a_game_is_played(calculator, monkeypatch, flags, said):
    monkeypatch.delattr(ExerciseTrial, "play")
    assert said in calculator.fails(f"{INVOICE} {flags}")


def test_the_page_needs_nothing_else_and_keeps_users_text_as_text(calculator):
    Path("ours.toml").write_text('title = "<b>Ours"\n[[round]]\nbrief = "Go"\ntitle = "<i>One"\n')
    calculator("situation simulate ours.toml --games 9 --vary natural_20=0,5 -o page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Ours" in page and "&lt;i&gt;One" in page and 'class="whiskers"' in page
    assert not any(words in page for words in ("<b>", "<i>One", "<script", "src=", "http:"))


def test_the_referees_page_does_not_offer_it():
    assert not menus.is_offered(CATALOG["hex.simulate"])


def test_ctrl_c_reports_the_games_that_finished(calculator, monkeypatch):
    expected = calculator(f"{INVOICE} --games 250 --jobs 1")["runs"]
    play, played = ExerciseTrial.play, iter(range(300))

    def until_interrupted(trial, seed):
        if next(played, None) is None:
            raise KeyboardInterrupt
        return play(trial, seed)

    monkeypatch.setattr(ExerciseTrial, "play", until_interrupted)
    ran = run(f"{INVOICE} --jobs 1 --json")
    found = json.loads(ran.out)
    assert (ran.status, found["stopped"], found["runs"]) == (130, True, expected)
    assert "stopped after 250 of 10,000 games" in found["verdict"]
    assert "Cancelled" in calculator.fails(f"{INVOICE} --jobs 1", 130)


@not_on_windows("process groups")
def test_ctrl_c_ends_busy_workers_quietly():
    code = """if True:
        import signal, time
        from referee.engine.workers import Workers
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        try:
            with Workers(2) as pool:
                pool.submit(int).result()
                sleeping = pool.submit(time.sleep, 600)
                print("busy", flush=True)
                sleeping.result()
        except KeyboardInterrupt:
            print("stopped")
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as table:
        assert table.stdout.readline() == "busy\n"
        os.killpg(table.pid, signal.SIGINT)
        # The pipes close only when every worker has ended too.
        assert table.communicate(timeout=60) == ("stopped\n", "")


def test_a_worker_that_dies_is_a_clear_error():
    with workers.Workers(1) as pool, pytest.raises(api.BadInput, match="A worker stopped"):
        list(workers.results(pool, [partial(os._exit, 1)], 1, lambda: None))


def test_only_a_few_tasks_are_in_hand_however_many_there_are():
    numbers = count()
    tasks = (partial(int, number) for number in numbers)
    found = workers.results(Elsewhere(), tasks, 4, lambda: None)
    assert (list(islice(found, 3)), next(numbers)) == ([0, 1, 2], 6)


def test_workers_import_nothing_from_the_current_folder():
    for name in ("signal", "random", "pickle", "multiprocessing"):
        Path(f"{name}.py").write_text("open('imported', 'w')", encoding="utf-8")
    line = ["situation", "simulate", "invoice", "--games", "500", "--jobs", "2"]
    subprocess.run([sys.executable, "-P", "-m", "referee", *line], check=True, capture_output=True)
    assert not Path("imported").exists()

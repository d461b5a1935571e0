"""Every command through each front end, after a usual night and after one ten times as long."""

import gc
import io
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from datetime import date
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from statistics import median

from benchmarks.measuring import in_turns, row, seconds, write_session
from referee import api
from referee.commands.catalog import CATALOG
from referee.engine.requests import Options
from referee.engine.walkthrough import carry_out
from referee.games.situation.exercise import exercises
from referee.session.store import Session
from referee.terminal import cli
from referee.terminal.grammar import parse
from referee.terminal.table.screens import draw_table
from referee.terminal.table.state import TableState
from referee.terminal.table.walks import perform
from referee.web import menus, public_pages, referee_page
from referee.web.addresses import LOOPBACK, Addresses
from referee.web.served import FRONT_END, Panel, ServedSession

USUAL, TURNS, MOST_GROWTH = 300, 3, 15
Front = Callable[[list[str]], object]


def _situation() -> Iterator[str]:
    yield "situation start"
    for n in count(1):
        yield f"situation buy defenders 'Tool {n}' --cost 1 --bonus 1"
        yield f"situation seal defenders 'Watch door {n}' --use 'Tool {n}'"
        yield f"situation seal attackers 'Try door {n}'"
        yield f"situation roll {n % 20 + 1} 9 --debrief 'Nobody looked'"
        yield "situation adjust defenders --to 100 --high-alert 0"


def _strike() -> Iterator[str]:
    yield "strike start Ann Bo"
    for n in count(1):
        yield "strike deploy Ann 'Federal Ranger atk=1 hp=2 raider' --ready"
        yield f"strike resolve 'Federal Ranger {n}' reactor"
        yield f"strike adjust 'Federal Ranger {n}' --remove"
        yield from ("strike shift", "strike shift")


def _quiz() -> Iterator[str]:
    yield "quiz start Ann Bo --difficulty junior --unit Ann=Backend --unit Bo=QA"
    for n in count(1):
        yield from ("quiz turn", "quiz turn", "quiz adjust Ann --bp 9")
        yield "quiz attack Backend QA --answers y,y"
        yield f"note 'Look into {n}' --action"


def _hex() -> Iterator[str]:
    yield from ("rules set hex.last_turn=1000", "hex start skirmish")
    for n in count(1):
        yield from ("hex end-turn", "hex end-turn", f"hex adjust red --money {n}")
        yield from (f"hex adjust blue --money {n}", "hex fight tank infantry")


_OF_THE_NIGHT = """status; status --at 5; log; why; why 4; verify; report -o night.html --force
report -o night.csv --force; season night.toml; note Late; amend 2 --before note Slip; undo; redo"""
_NIGHTS = {
    _situation: """situation odds; situation forecast --rounds 3; budget 37; log Defenders
situation buy attackers Rope --cost 1 --bonus 1; situation plan --attacker-plan Climb
situation seal attackers Climb --use Rope; situation reveal; situation roll 14 9
situation debrief Late; situation finding --rating good; situation adjust attackers --by 1
situation end; situation exercises invoice; situation simulate invoice --games 50 --jobs 1
situation start --exercise ransomware; situation brief; situation inject --text Hello
situation choose {choice}""",
    _strike: """strike deploy Ann 'Rat atk=1 hp=9 raider' --ready; strike deploy Bo 'Cat atk=1 hp=9'
strike station Cat; strike options Rat reactor; strike resolve Rat reactor --blocker Cat
strike unstation Cat; strike equip Rat weston; strike facility Bo Gym --integrity 3
strike grant Gym --hp 1; strike lockdown Bo; strike raid Ann; strike base-load Bo --heat 50
strike adjust Ann --heat-by 5; strike card 'Federal Ranger atk=2'; strike cards --save own.toml
strike load own.toml; strike shift; log Ann; strike end; strike start Cy Di""",
    _quiz: """bank check starter; bank add starter; quiz class Ops --domain Ops; quiz player Cy
quiz unit Cy Ops; quiz adjust Ann --bp 9; quiz odds Backend Ops --defender-knows 0.5
quiz attack Backend Ops --answers y,n,y; quiz base Backend Cy --answers y; quiz turn; log Ann
bank drop starter; actions; actions edit 1 --owner Ann; actions done 1; about --title Quiz
rules K9; rules set quiz.miss_hp=1; quiz end; quiz start Ed Flo --difficulty junior""",
    _hex: """hex adjust red --money 900; hex adjust C3 --unit 'red tank'
hex adjust D3 --remove; hex adjust D3 --unit 'blue tank'; hex adjust B3 --remove
hex adjust C2 --terrain plain --unit 'red infantry'
hex adjust B3 --owner red --terrain city --building factory; hex show; hex show C3
hex sight B2 E3; hex hint; hex preview C3 D3; hex attack C3 D3
hex adjust C3 --acted no --moves 2 --supply 2; hex special C2 C3
hex move C3 B3; hex repair B3; hex demolish B3
hex adjust C2 --acted no; hex react C2 SE; hex adjust A2 --terrain city --owner red
hex build factory A2; hex buy tank A3; hex fight tank infantry; log A3; hex end-turn; hex auto
hex simulate skirmish --games 1 --jobs 1; hex end; hex start passes""",
}
_LAST = "next; recover night-{day}.toml -o saved.toml; new other.toml"


def _lines(night: Callable[[], Iterator[str]]) -> list[str]:
    choice = shlex.quote(exercises.read("ransomware")["rounds"][0]["choices"][0]["name"])
    text = ";".join([_OF_THE_NIGHT, _NIGHTS[night], _LAST]).format(choice=choice, day=date.today())
    return [line.strip() for line in text.replace("\n", ";").split(";")]


def _command_line(path: Path) -> Front:
    """Without Python's start-up, which is the same for both nights."""

    def run(words: list[str]) -> None:
        assert cli.run(words) == 0, words

    return run


def _guided_table(path: Path) -> Front:
    table = TableState(CATALOG, Session(path), Options())
    table.open(table.session)

    def run(words: list[str]) -> None:
        request = parse(CATALOG, words)
        perform(table, request._replace(options=request.options._replace(no_ask=True)))
        draw_table(table, [])

    return run


def _pages(path: Path) -> Front:
    served = ServedSession(path, Addresses([LOOPBACK], 0))

    def run(words: list[str]) -> None:
        request = parse(CATALOG, words)
        if menus.is_offered(request.command):
            with served.acting():
                done = carry_out(FRONT_END, served.session, request)
                served.panel = Panel(done, at=served.session.history.last_number)
            referee_page.page(served.edition)
            public_pages.screen(served.edition, "")

    return run


def _alone(work: Callable[[], object]) -> float:
    gc.collect()  # or it would pay for the garbage of the commands before it
    return seconds(work)


def _timed(front_end: Callable[[Path], Front], source: Path, lines: list[str]) -> list[float]:
    """Each line's median time. They are given in order, on a fresh copy of the night."""
    turns = []
    for _ in range(TURNS):
        with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
            path = Path(shutil.copy(source, "night.toml"))
            os.environ["REFEREE_SESSION"] = path.name
            run = front_end(path)
            turns.append([_alone(partial(run, shlex.split(line))) for line in lines])
    del os.environ["REFEREE_SESSION"]
    return [median(times) for times in zip(*turns, strict=True)]


def _report(name: str, found: dict[str, tuple[float, float]]) -> None:
    steepest = max(found, key=lambda line: found[line][1] / found[line][0])
    slowest = max(found, key=lambda line: found[line][1])
    for which, line in (("steepest", steepest), ("slowest", slowest)):
        usual, long = found[line]
        figure = f"{usual * 1000:.0f} and {long * 1000:.0f} ms, {long / usual:.1f} ×"
        is_met = long <= MOST_GROWTH * usual
        row(f"{name}, {which}: {line}", figure, f"≤ {MOST_GROWTH} ×", is_met)


def _quick_rulings(times: int) -> None:
    unit, tank = api.QuizUnit(hp=3, cap=3, ap=3), api.Fighter("Tank", "tank", 7)
    for _ in range(50 * times):
        api.budget_return(37)
        api.situation_round(api.Budgets(100, 52), api.Roll(14, 3), api.Roll(9, 2))
        api.situation_odds(3)
        api.strike(api.Personnel("Raider", atk=2, raider=True), api.Reactor())
        api.quiz_attack(api.Attack("junior", unit, unit), lambda question: "right")
        api.quiz_base(api.Attack("junior", unit, unit), lambda question: "right")
        api.hex_fight(tank, tank)


def _hex_orders(times: int) -> None:
    """The computer's first orders on Frontier, in so many games."""
    for seed in range(times):
        game, player = api.HexGame("frontier"), api.hex_player(seed=seed)
        for _ in range(50):
            order = player(game)
            assert order in game.orders()
            game = game.after(*order)


def _python_interface() -> dict[str, tuple[float, float]]:
    """It keeps no log, so here it is the job that is ten times as large."""
    jobs = {
        "each quick ruling, 50 times": _quick_rulings,
        "`HexGame` and `hex_player`, 50 orders": _hex_orders,
        "`hex_simulate`, 2 games": lambda times: api.hex_simulate("skirmish", games=2 * times),
        "`situation_simulate`, 500 games": lambda times: api.situation_simulate(
            "invoice", games=500 * times
        ),
    }
    return {
        name: tuple(in_turns([partial(job, 1), partial(job, 10)], TURNS))
        for name, job in jobs.items()
    }


def main() -> None:
    given = {parse(CATALOG, shlex.split(each)).command.kind for n in _NIGHTS for each in _lines(n)}
    assert not (missed := [c.kind for c in CATALOG.everything() if c.kind not in given]), missed
    gc.set_threshold(200_000)  # as the program does
    sources = {}
    for night, events in product(_NIGHTS, (USUAL, 10 * USUAL)):
        sources[night, events] = path = Path(f"{night.__name__}-{events}.toml").absolute()
        write_session(path, map(shlex.split, islice(night(), events + 1)))
    fronts = {"Command line": _command_line, "Guided table": _guided_table, "Pages": _pages}
    for name, front_end in fronts.items():
        found = {}
        for night in _NIGHTS:
            lines, game = _lines(night), night.__name__.strip("_")
            times = [_timed(front_end, sources[night, n], lines) for n in (USUAL, 10 * USUAL)]
            found |= {f"`{line}` ({game})": pair for line, *pair in zip(lines, *times, strict=True)}
        _report(name, found)
    _report("`referee.api`", _python_interface())

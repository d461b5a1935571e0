"""`referee serve` on loopback: one table with 40 screens, and eight tables with phones."""

import asyncio
import json
import shlex
import shutil
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urljoin

import httpx

from benchmarks.measuring import long_night, referee, row, running, write_session
from benchmarks.pages import Page, megabytes, started
from referee.web.rendering import scripts
from tests.driving import Referee

SCREENS, TURNS, RECONNECTIONS = 40, 41, 500
TABLES, EVENTS, SECONDS_A_TAP = 8, 200, 0.5
PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
_PAUSE = 0.05


def _serving(*paths: Path) -> list[str]:
    return [*referee("serve --port 0 --json"), *map(str, paths)]


def _situation(events: int) -> Path:
    path = shutil.copy(long_night(events - 1), f"served-{events}.toml")
    running(referee(f"situation roll 8 14 --session {path}"))()
    return Path(path)


async def _opened(url: str, pages: int) -> list[Page]:
    return [await Page(url).open() for _ in range(pages)]


async def _round(desk: Page, screens: list[Page]) -> float:
    """Only the tap that records the round is timed."""
    await desk.tap(desk.form("Roll it for me") | {"die": "12"}, [desk, *screens])
    await asyncio.sleep(_PAUSE)
    taken = await desk.tap(desk.form("Confirm") | {"die": "11"}, screens)
    await asyncio.sleep(_PAUSE)
    return taken


async def _against_bare(events: int) -> None:
    path = _situation(events)
    with started(_serving(path)) as (_, line):
        (links,) = json.loads(line)["tables"]
        desk, screens = await Page(links["referee"]).open(), await _opened(links["screen"], SCREENS)
        await _round(desk, screens)
        Path("update").write_bytes(screens[0].update)
        program = str(Path(__file__).with_name("bare_server.py"))
        with started([sys.executable, program, shutil.copy(path, "bare.toml"), "update"]) as bare:
            others = await _opened(f"http://127.0.0.1:{int(bare[1])}/s", SCREENS)
            times = [
                (await _round(desk, screens), await others[0].tap({"die": "11"}, others))
                for _ in range(TURNS)
            ]
    ours, theirs = map(median, zip(*times, strict=True))
    figure = f"{ours * 1000:.1f} ms, {ours / theirs:.1f} × a bare server"
    row(f"A tap to {SCREENS} screens, {events:,} events", figure, "≤ 3 ×", ours <= 3 * theirs)


async def _memory() -> None:
    with started(_serving(_situation(2000))) as (pid, line):
        (links,) = json.loads(line)["tables"]
        desk, screens = await Page(links["referee"]).open(), await _opened(links["screen"], SCREENS)
        for _ in range(TURNS):
            await _round(desk, screens)
        sizes = []
        for _ in range(2):  # the first lot fills whatever is kept for reuse
            for _ in range(RECONNECTIONS):
                screens.pop(0).close()
                screens += await _opened(links["screen"], 1)
            sizes.append(megabytes(pid, "VmRSS"))
        peak = megabytes(pid)
    row(f"Memory with {SCREENS} screens, 2,000 events", f"{peak:.0f} MB", "< 150 MB", peak < 150)
    grown = sizes[1] - sizes[0]
    row(f"Its growth over {RECONNECTIONS} reconnections", f"{grown:.1f} MB", "none", grown < 0.5)


def _first_load() -> None:
    write_session(path := Path("frontier.toml"), [["hex", "start", "frontier"]])
    with started(_serving(path)) as (_, line):
        url = json.loads(line)["tables"][0]["referee"]
        shared = [f"/{name}" for name in scripts()]
        parts = (urljoin(url, part) for part in ("", "/pages.css", *shared))
        size = sum(httpx.get(part, trust_env=False).num_bytes_downloaded for part in parts) / 1000
    row("First load of the referee's page, Frontier map", f"{size:.0f} KB", "< 150 KB", size < 150)


def _quiz(path: Path) -> Path:
    rows = (f"Question {n}?,right {n},other {n},third {n}\n" for n in range(EVENTS))
    Path("bank.csv").write_text("question,answer,wrong 1,wrong 2\n" + "".join(rows))
    lines = ["bank add bank.csv", f"quiz start {' '.join(PLAYERS)} --difficulty junior --turn-bp 1"]
    lines += [f"quiz unit {player} QA --hp 50" for player in PLAYERS]
    write_session(path, map(shlex.split, lines))
    return path


async def _play(links: dict[str, str], delay: float) -> list[float]:
    """Each player attacks, answers wrongly by phone and passes the turn: four taps, two events."""
    desk, tv = await Page(links["referee"]).open(), await Page(links["screen"]).open()
    phones = await _opened(links["join"], len(PLAYERS))
    for phone, player in zip(phones, PLAYERS, strict=True):
        await phone.tap(phone.form(player), [phone])
    times, beats = [], count(int(time.perf_counter()) + 3 + delay, SECONDS_A_TAP)

    async def tap(page: Page, words: str, more: dict[str, str]) -> None:
        await asyncio.sleep(next(beats) - time.perf_counter())
        fields, began = page.form(words) | more, time.perf_counter()
        times.append(await page.tap(fields, [tv]))
        for each in (desk, *phones):
            await each.next_update(began)

    for turn in range(EVENTS // 2):
        own, following = turn % len(PLAYERS), (turn + 1) % len(PLAYERS)
        sides = {"given.attacker": PLAYERS[own], "given.defender": PLAYERS[following]}
        await tap(desk, "Attack", sides)
        await tap(phones[own], "other", {})
        await tap(desk, "Take it", {})
        await tap(desk, "Next turn", {})
    for page in (desk, tv, *phones):
        page.close()
    return times


async def _tables(tables: int) -> tuple[float, float, int]:
    """The 95th percentile from tap to screen, the peak memory, and how many files are whole."""
    paths = [_quiz(Path(f"table-{n}-of-{tables}.toml")) for n in range(tables)]
    with started(_serving(*paths)) as (pid, line):
        every = enumerate(json.loads(line)["tables"])
        played = [_play(links, n * SECONDS_A_TAP / tables) for n, links in every]
        times = [taken for table in await asyncio.gather(*played) for taken in table]
        peak = megabytes(pid)
    whole = 0
    for path in paths:
        night = Referee()
        night.file = path
        night(f"verify --session {path}")
        kinds = [event["kind"] for event in night.events()][2 + len(PLAYERS) :]
        whole += kinds == ["quiz.attack", "quiz.turn"] * (EVENTS // 2)
    return quantiles(times, n=20)[-1], peak, whole


def screens() -> None:
    for events in (50, 5000):
        asyncio.run(_against_bare(events))
    asyncio.run(_memory())
    _first_load()


def tables() -> None:
    (alone, _, _), (together, peak, whole) = (asyncio.run(_tables(n)) for n in (1, TABLES))
    figure = f"{together * 1000:.0f} ms, {together / alone:.1f} × one table"
    what = f"A tap to the TV at {TABLES} tables, 95th percentile"
    row(what, figure, "≤ 3 ×", together <= 3 * alone)
    row("Their memory", f"{peak:.0f} MB", "< 200 MB", peak < 200)
    row("Their files that have every event once, and verify", f"{whole}", "8", whole == TABLES)

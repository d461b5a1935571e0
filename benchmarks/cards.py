"""Whole commands with a card file of 2,000 cards, against one of 200."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measuring import in_turns, referee, row, running

TURNS = 9
SIZES = (200, 2000)


def _on_a_copy(session: Path, line: str) -> Callable[[], object]:
    copy = session.with_suffix(".copy.toml")
    command = running([*referee(line), "--session", str(copy)])

    def work() -> None:
        shutil.copy(session, copy)
        command()

    return work


def _commands(folder: Path, size: int) -> dict[str, Callable[[], object]]:
    cards, empty, begun = (folder / f"{size}{end}" for end in (".csv", "-new.toml", "-begun.toml"))
    rows = (f"Worker {n},{n % 4},{n % 5 + 1},Raider\n" for n in range(size))
    cards.write_text("Name,ATK,HP,Traits\n" + "".join(rows), encoding="utf-8")
    load = f"strike load '{cards}'"
    running([*referee("new"), str(empty)])()
    shutil.copy(empty, begun)
    for line in (load, "strike start A B", "strike deploy A 'Worker 7' --ready"):
        running([*referee(line), "--session", str(begun)])()
    return {
        "strike load": _on_a_copy(empty, load),
        "strike deploy": _on_a_copy(begun, "strike deploy B 'work 9 + weston'"),
        "strike resolve": _on_a_copy(begun, "strike resolve worker reactor"),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (_commands(Path(folder), size) for size in SIZES)
        for name in few:
            small, large = in_turns([few[name], many[name]], TURNS)
            figure = f"{large * 1000:.0f} ms, {large / small:.2f} × 200 cards"
            row(f"`{name}` with 2,000 cards", figure, "≤ 2 ×", large <= 2 * small)

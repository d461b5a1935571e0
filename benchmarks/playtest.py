"""How `simulate` uses cores, memory and time. Run it on a machine that is otherwise idle."""

from benchmarks.measuring import (
    FLOOR,
    against_floor,
    in_turns,
    peak_megabytes,
    referee,
    row,
    running,
    seconds,
)

LEAST_SPEED_UP = 1.7
MOST_GROWTH = 1.1


def _simulate(line: str) -> list[str]:
    game, _, rest = line.partition(" ")
    return referee(f"{game} simulate {rest} --seed 1 --no-session --json")


def cores() -> None:
    """No core can share the work of starting up, so each run lasts far longer than that."""
    for what in ("hex skirmish --games 300", "situation invoice --games 60000"):
        one, two = in_turns([running(_simulate(f"{what} --jobs {n}")) for n in (1, 2)], 2)
        figure = f"{one:.1f} s and {two:.1f} s, {one / two:.2f} ×"
        row(f"`{what}` on one job and on two", figure, "≥ 1.7 ×", one / two >= LEAST_SPEED_UP)


def memory() -> None:
    """The peak is that of the largest process."""
    for what, few in (("situation invoice", 10_000), ("hex skirmish --rule hex.last_turn=2", 200)):
        small, large = (peak_megabytes(_simulate(f"{what} --games {n}")) for n in (few, 10 * few))
        label = f"Peak memory of `{what}`, {few:,} games and {10 * few:,}"
        row(label, f"{small:.0f} and {large:.0f} MB", "no growth", large <= small * MOST_GROWTH)


def speed() -> None:
    exercises = running(_simulate("situation invoice --games 10000"))
    floor, taken = in_turns([running(FLOOR), exercises], 3)
    against_floor("10,000 six-round exercises", taken, floor, 25)
    taken = seconds(running(_simulate("hex passes --games 100 --jobs 2")))
    row("100 normal games of The Passes on two jobs", f"{taken:.0f} s", "aim: 60 s")


def main() -> None:
    cores()
    memory()
    speed()

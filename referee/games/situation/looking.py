"""The commands that look ahead: `situation odds` and `situation forecast`."""

from fractions import Fraction

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Block, Grid, Paragraph, bar, chances_grid, percent, tenths
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field
from referee.core.names import counted
from referee.core.result import Result
from referee.games.situation import odds as exact
from referee.games.situation import state, view
from referee.games.situation.rules import SNOWBALL, STAKES, TIED, Budgets
from referee.games.situation.state import HIGH_ALERT, POINTS, SIDES

MODIFIERS = [Field(f"{s[:-1]}_mod", f"The {s.title()}' modifiers", values.modifier) for s in SIDES]
ROUNDS = Field("rounds", "How many rounds ahead", values.whole(1, 10))
MOST_ROUNDS_TIED = 6
_BANDS = 8


def _setting(call: Call, *, ask_points: bool) -> tuple[Budgets, tuple[int, int], list[Step]]:
    table, steps = state.current(call, ask=ask_points)
    start = state.stated(call, table)
    return start, (call.ask(MODIFIERS[0], 0), call.ask(MODIFIERS[1], 0)), steps


def _no_debt(call: Call) -> Step:
    gain = "only what the Defenders had" if call.rules.flag(TIED) else "the full amount"
    return call.rules.step("SR2", f"The Defenders stop at 0; the Attackers gain {gain}.", TIED)


def odds(call: Call) -> Result:
    """Show each outcome's exact chance for the next round."""
    start, (attack, defence), steps = _setting(call, ask_points=False)
    chances = exact.round_chances((attack, defence), start.high_alert)
    breach = view.breach(chances)
    steps += [_no_debt(call)] * (start.defenders < max(STAKES.values()))
    cases = {
        "As it stands": (attack, defence),
        "Attackers +1": (attack + 1, defence),
        "Defenders +1": (attack, defence + 1),
    }
    worth = {}
    for label, modifiers in cases.items():
        ahead = exact.forecast(start, modifiers, 1, call.rules)
        worth[label] = (
            view.breach(exact.round_chances(modifiers, start.high_alert)),
            ahead.attackers[0].mean - start.attackers,
            ahead.defenders[0].mean - start.defenders,
        )
    base, *others = worth.values()
    gains = [[new - old for new, old in zip(case, base, strict=True)] for case in others]
    rows = [("As it stands", percent(breach), tenths(base[1], "+"), tenths(base[2], "+"))]
    rows += [
        (
            f"{label} adds",
            f"{tenths(gain[0] * 100, '+')}%",
            tenths(gain[1], "+"),
            tenths(gain[2], "+"),
        )
        for label, gain in zip(list(cases)[1:], gains, strict=True)
    ]
    title = f"Expected points from {start.attackers} and {start.defenders}, with the return"
    keys = ("breach", "attackers", "defenders")
    return Result(
        f"The Attackers breach {percent(breach)} of the time "
        f"({attack:+} against {defence:+}, High Alert {start.high_alert}).",
        steps=steps,
        data={
            "chances": chances,
            "expected": dict(zip(keys, base, strict=True)),
            "plus_one": {
                s: dict(zip(keys, g, strict=True)) for s, g in zip(SIDES, gains, strict=True)
            },
        },
        blocks=[
            chances_grid({outcome.label: chance for outcome, chance in chances.items()}),
            Grid(("", "Breach", "Attackers", "Defenders"), rows, title),
        ],
    )


def forecast(call: Call) -> Result:
    """Show the exact spread of each side's budget over the coming rounds."""
    rounds = call.ask(ROUNDS)
    if call.rules.flag(TIED) and rounds > MOST_ROUNDS_TIED:
        raise BadInput(f"With situation.{TIED}, --rounds is at most {MOST_ROUNDS_TIED}.")
    start, modifiers, steps = _setting(call, ask_points=True)
    ahead = exact.forecast(start, modifiers, rounds, call.rules, call.mode.progress)
    attackers, defenders = ahead.attackers[-1], ahead.defenders[-1]
    counts = "counts" if call.rules.flag(SNOWBALL) else "does not count"
    steps += [
        call.rules.step("SR1", f"High Alert {counts} toward the next one.", SNOWBALL),
        _no_debt(call),
    ]
    blocks: list[Block] = [_by_round(ahead)]
    blocks += [_histogram(side, spreads[-1]) for side, spreads in zip(SIDES, ahead, strict=True)]
    blocks.append(Paragraph("The modifiers stay the same every round, and nobody buys.", "dim"))
    return Result(
        f"After {counted(rounds, 'round')} the Attackers average {tenths(attackers.mean)} and the "
        f"Defenders {tenths(defenders.mean)}, "
        f"who are at 0 in {percent(defenders.chance(0))} of games.",
        steps=steps,
        data={
            "attackers_mean": attackers.mean,
            "defenders_mean": defenders.mean,
            "defenders_broke": defenders.chance(0),
            "attackers_spread": {p: attackers.chance(p) for p in sorted(attackers.ways)},
            "defenders_spread": {p: defenders.chance(p) for p in sorted(defenders.ways)},
        },
        blocks=blocks,
    )


def _by_round(ahead: exact.Forecast) -> Grid:
    top = max(spread.mean for spreads in ahead for spread in spreads) or Fraction(1)

    def cells(spread: exact.Spread) -> tuple[str, str]:
        middle = f"{spread.quantile(Fraction(1, 10))}–{spread.quantile(Fraction(9, 10))}"
        return f"{bar(spread.mean / top, 12):<12} {tenths(spread.mean)}", middle

    rows = [(n, *cells(a), *cells(d)) for n, (a, d) in enumerate(zip(*ahead, strict=True), 1)]
    return Grid(("Round", "Attackers' mean", "Middle 80%", "Defenders' mean", "Middle 80%"), rows)


def _histogram(side: str, spread: exact.Spread) -> Grid:
    low, high = min(spread.ways), max(spread.ways)
    # Points mostly move in fives, so bands of any other width would look jagged.
    width = 5 * ((high - low) // (5 * _BANDS) + 1)
    bands = [0] * ((high - low) // width + 1)
    for points, ways in spread.ways.items():
        bands[(points - low) // width] += ways
    rows = [
        (
            f"{low + index * width}–{min(low + (index + 1) * width - 1, high)}",
            bar(Fraction(ways, max(bands)), 36),
            percent(Fraction(ways, spread.total)),
        )
        for index, ways in enumerate(bands)
    ]
    return Grid(("", "", ""), rows, f"The {side.title()}' points at the end")


_SETTING = (*MODIFIERS, HIGH_ALERT, *POINTS.values())
COMMANDS = (
    Command("situation.odds", odds, "situation odds --attacker-mod 3", _SETTING, Use.LOOKS, "o"),
    Command(
        "situation.forecast",
        forecast,
        "situation forecast --rounds 5 --defenders 40",
        (ROUNDS, *_SETTING),
        Use.LOOKS,
        "f",
    ),
)

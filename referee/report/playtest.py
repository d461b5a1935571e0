"""What a playtest found: in words, as JSON, and as the outline of a page."""

from collections.abc import Sequence

from referee.core.display import Block, Chart, Grid, Paragraph, ReportBlock, Style
from referee.core.names import counted
from referee.core.playtest import (
    COMPARED,
    Estimate,
    Findings,
    Unbroken,
    difference,
    differs,
    with_interval,
    within_chance,
)
from referee.core.values import Data
from referee.engine.playtest import Playtest
from referee.engine.rulebook import spelled

NOT_PEOPLE = "These are the computer's games, not people's."
_BRACKETS = "Brackets hold the 95% interval: the range in which the true share is likely to lie."


class Account:
    """A playtest, with what its game makes of each run."""

    def __init__(self, test: Playtest) -> None:
        self.test = test
        runs = zip(test.trials, test.runs, strict=True)
        self.findings: Sequence[Findings] = [test.study.findings(*each) for each in runs]
        self.values = [spelled(value) for value in test.sweep.values]
        first = test.runs[0]
        self.differences = [
            difference(run.tally.pairs, max(first.weight, run.weight)) for run in test.runs[1:]
        ]
        self.real = [differs(run.tally.pairs, max(first.weight, run.weight)) for run in test.runs]
        """For each run, whether it differs from the first by more than chance."""

    @property
    def size(self) -> str:
        test = self.test
        games = counted(test.asked, "game")
        each = f" for each value of {test.sweep.key}" if self.differences else ""
        return f"stopped after {test.games:,} of {games}{each}" if test.stopped else games + each

    def answer(self) -> list[str]:
        """The sentences that answer the designer's question."""
        if not self.differences:
            return [self.findings[0].verdict]
        rate = with_interval(self.test.runs[0].rate())
        first = f"At {self.values[0]}, {self.test.study.measure} is {rate}."
        return [first, *(self._against_the_first(n) for n in range(1, len(self.values)))]

    def verdict(self) -> str:
        return " ".join([f"{self.test.study.title}, {self.size}.", *self.answer(), NOT_PEOPLE])

    def _against_the_first(self, run: int) -> str:
        at, rate = f"At {self.values[run]}", with_interval(self.test.runs[run].rate())
        if not self.test.runs[run].tally.changed:
            return f"{at}, every game went just as it did at {self.values[0]}."
        if not self.real[run]:
            return f"{at} it is {rate}: the difference is {within_chance(self.test.games)}."
        way = "higher" if self.differences[run - 1].value > 0 else "lower"
        return f"{at} it is {rate}: {way}, and the difference is larger than chance."

    def tables(self, abreast: int = 6) -> list[Grid]:
        """The runs' figures, so many to a table, and then each run against the first."""
        cells = [
            {**{name: with_interval(share) for name, share in each.charted.items()}, **each.summary}
            for each in self.findings
        ]
        if not self.differences:
            return [Grid((), list(cells[0].items()))]
        grids = []
        for start in range(0, len(cells[0]), abreast):
            names = list(cells[0])[start : start + abreast]
            runs = zip(self.values, cells, strict=True)
            rows = [(value, *(own[name] for name in names)) for value, own in runs]
            grids.append(Grid(("Value", *names), rows))
        others = zip(self.values[1:], self.differences, self.test.runs[1:], strict=True)
        compared = [
            (value, _points(change), f"{run.tally.changed:,} of {run.games:,}")
            for value, change, run in others
        ]
        headers = ("Value", "Change, in percentage points", "Games that went otherwise")
        measure = self.test.study.measure.capitalize()
        title = f"{measure}, against {self.values[0]} on the same seeds"
        return [*grids, Grid(headers, compared, title)]

    def notes(self, tick: str) -> list[str]:
        """How far to trust the figures, and how to get them again. `tick` goes around flags."""
        test = self.test
        notes = [test.study.players, self._variety(), _BRACKETS]
        if len(self.differences) > 1:
            notes.append("About one comparison in twenty looks larger than chance when it is not.")
        fixed = {key: value for key, value in test.rules[0].items() if key != test.sweep.key}
        if fixed:
            rules = ", ".join(f"{key} = {spelled(value)}" for key, value in fixed.items())
            notes.append(f"House rules in force: {rules}.")
        flags = f"--seed {test.seed} --games {test.games}"
        return [*notes, f"{tick}{flags}{tick} gives these figures again."]

    def _variety(self) -> str:
        test = self.test
        compared = min(test.games, COMPARED)
        fewest = min(len(run.tally.courses) for run in test.runs)
        games = counted(compared, "game")
        games = f"the first {games}" if compared < test.games else f"the {games}"
        if len(test.runs) > 1:
            games += " of each run"
        if compared == 1:
            return "One game is no evidence."
        if fewest == compared:
            return f"No two of {games} were alike."
        least = "at least " if len(test.runs) > 1 else ""
        said = f"Among {games} there were {least}{counted(fewest, 'different one')}."
        return said if test.study.rolls_dice else f"{said} The intervals count only those."

    def blocks(self) -> list[Block]:
        """For a terminal. The details of several runs would bury the comparison."""
        notes = self.notes("`")
        details: Sequence[ReportBlock] = self.findings[0].details
        if self.differences:
            details = ()
            notes.append("`-o page.html` and `--json` have the details of each run.")
        shown = [block for block in details if isinstance(block, Grid | Paragraph)]
        return [*self.tables(), *shown, Paragraph(" ".join(notes), Style.ASIDE)]

    def facts(self) -> Data:
        test = self.test
        runs = [
            {"rules": rules, "games": run.games, "distinct": len(run.tally.courses), **each.facts}
            for rules, run, each in zip(test.rules, test.runs, self.findings, strict=True)
        ]
        for n, change in enumerate(self.differences, 1):
            runs[n]["against_first"] = {
                "difference": change.value,
                "interval": [change.low, change.high],
                "larger_than_chance": self.real[n],
                "games_changed": test.runs[n].tally.changed,
            }
        return {"seed": test.seed, "stopped": test.stopped, "runs": runs}

    def _chart(self) -> Chart:
        names = self.findings[0].charted
        shares = {name: [each.charted[name] for each in self.findings] for name in names}
        return Chart(
            f"{' and '.join(names).capitalize()}, in %",
            self.test.sweep.key,
            range(len(self.findings)),
            {name: [100 * share.value for share in own] for name, own in shares.items()},
            labels=self.values or [""],
            intervals=[[(100 * s.low, 100 * s.high) for s in own] for own in shares.values()],
            bars=not self.differences,
        )

    def page(self) -> str:
        """The page, worded afresh from estimates whose intervals stay on one line."""
        from referee.report import as_html
        from referee.report.outline import Outline, Section

        runs = [run._replace(estimate=Unbroken) for run in self.test.runs]
        told = Account(self.test._replace(runs=runs))
        answer: list[ReportBlock] = [*map(Paragraph, told.answer()), told._chart(), *told.tables(3)]
        titles = [f"The games at {value}" for value in told.values] or ["The games"]
        sections = []
        for title, each in zip(titles, told.findings, strict=True):
            verdict = [Paragraph(each.verdict)] if told.differences else []
            sections.append(Section(title, [*verdict, *each.details]))
        outline = Outline(
            f"Playtest: {told.test.study.title}",
            f"{told.size[0].upper()}{told.size[1:]}. {NOT_PEOPLE}",
            summary=[Section("What the games show", answer)],
            sections=[*sections, Section("How it was tested", [*map(Paragraph, told.notes(""))])],
        )
        return as_html.page(outline)


def _points(change: Estimate) -> str:
    value, low, high = (f"{100 * each:+.1f}" for each in change)
    return f"{value} ({low} to {high})"

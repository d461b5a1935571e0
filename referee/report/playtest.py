"""What a playtest found: in words, as JSON, and as the outline of a page."""

from referee.core.display import Block, Chart, Grid, Paragraph, ReportBlock, Style
from referee.core.playtest import COMPARED, Estimate, Run, difference, differs, within_chance
from referee.core.values import Data, counted
from referee.engine.playtest import Playtest
from referee.engine.rulebook import spelled

NOT_PEOPLE = "These are the computer's games, not people's."
_BRACKETS = "Brackets hold the 95% interval: the range in which the true share is likely to lie."


class Account:
    """A playtest, with what its game makes of each run."""

    def __init__(self, test: Playtest) -> None:
        self.test = test
        runs = zip(test.trials, test.runs, strict=True)
        self.findings = [trial.findings(run) for trial, run in runs]
        self.values = [spelled(value) for value in test.sweep.values]
        self.later = list(zip(self.values[1:], test.runs[1:], strict=True))
        """Each run after the first, with its value."""

    def _change(self, run: Run) -> tuple[Estimate, bool]:
        """How far a run's rate is from the first run's, and whether that is more than chance."""
        pairs, weight = run.spread("pair"), max(self.test.runs[0].weight, run.weight)
        return difference(pairs, weight), differs(pairs, weight)

    @property
    def size(self) -> str:
        test = self.test
        games = counted(test.asked, "game")
        each = f" for each value of {test.sweep.key}" if self.later else ""
        return f"stopped after {test.games:,} of {games}{each}" if test.stopped else games + each

    def answer(self) -> list[str]:
        """The sentences that answer the designer's question."""
        if not self.later:
            return [self.findings[0].verdict]
        first = self.test.runs[0]
        said = f"At {self.values[0]}, {self.test.study.measure} is {first.worded(first.rate())}."
        return [said, *(self._against_the_first(value, run) for value, run in self.later)]

    def verdict(self) -> str:
        return " ".join([f"{self.test.study.title}, {self.size}.", *self.answer(), NOT_PEOPLE])

    def _against_the_first(self, value: str, run: Run) -> str:
        if not run.count("changed"):
            return f"At {value}, every game went just as it did at {self.values[0]}."
        change, is_real = self._change(run)
        rate = f"At {value} it is {run.worded(run.rate())}"
        if not is_real:
            return f"{rate}: the difference is {within_chance(run.games)}."
        way = "higher" if change.value > 0 else "lower"
        return f"{rate}: {way}, and the difference is larger than chance."

    def tables(self, abreast: int = 6) -> list[Grid]:
        """The runs' figures, so many to a table, and then each run against the first."""
        worded = self.test.runs[0].worded
        cells = [
            {**{name: worded(share) for name, share in each.charted.items()}, **each.summary}
            for each in self.findings
        ]
        if not self.later:
            return [Grid((), list(cells[0].items()))]
        grids = []
        for start in range(0, len(cells[0]), abreast):
            names = list(cells[0])[start : start + abreast]
            runs = zip(self.values, cells, strict=True)
            rows = [(value, *(own[name] for name in names)) for value, own in runs]
            grids.append(Grid(("Value", *names), rows))
        compared = [
            (value, _points(self._change(run)[0]), f"{run.count('changed'):,} of {run.games:,}")
            for value, run in self.later
        ]
        headers = ("Value", "Change, in percentage points", "Games that went otherwise")
        measure = self.test.study.measure.capitalize()
        title = f"{measure}, against {self.values[0]} on the same seeds"
        return [*grids, Grid(headers, compared, title)]

    def notes(self, tick: str) -> list[str]:
        """How far to trust the figures, and how to get them again. `tick` goes around flags."""
        test = self.test
        notes = [test.study.players, self._variety(), _BRACKETS]
        if len(self.later) > 1:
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
        fewest = min(len(run.courses) for run in test.runs)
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
        details = () if self.later else self.findings[0].details
        if self.later:
            notes.append("`-o page.html` and `--json` have the details of each run.")
        shown = [block for block in details if isinstance(block, Grid | Paragraph)]
        return [*self.tables(), *shown, Paragraph(" ".join(notes), Style.ASIDE)]

    def facts(self) -> Data:
        test, runs = self.test, list[Data]()
        for rules, run, found in zip(test.rules, test.runs, self.findings, strict=True):
            told = {"rules": rules, "games": run.games, "distinct": len(run.courses), **found.facts}
            told["intervals"] = _ends(found.shares)
            if runs:
                change, is_real = self._change(run)
                told["against_first"] = {
                    "difference": change.value,
                    "interval": _ends(change),
                    "larger_than_chance": is_real,
                    "games_changed": run.count("changed"),
                }
            runs.append(told)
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
            bars=not self.later,
        )

    def page(self) -> str:
        """The page, worded afresh so that a browser breaks no line inside an interval."""
        from referee.report import as_html
        from referee.report.outline import Outline, Topic

        runs = [run._replace(dash="–\N{WORD JOINER}") for run in self.test.runs]
        told = Account(self.test._replace(runs=runs))
        answer: list[ReportBlock] = [*map(Paragraph, told.answer()), told._chart(), *told.tables(3)]
        titles = [f"The games at {value}" for value in told.values] or ["The games"]
        sections = []
        for title, each in zip(titles, told.findings, strict=True):
            verdict = [Paragraph(each.verdict)] if told.later else []
            sections.append(Topic(title, [*verdict, *each.details]))
        outline = Outline(
            f"Playtest: {told.test.study.title}",
            f"{told.size[0].upper()}{told.size[1:]}. {NOT_PEOPLE}",
            summary=[Topic("What the games show", answer)],
            sections=[*sections, Topic("How it was tested", [*map(Paragraph, told.notes(""))])],
        )
        return as_html.page(outline)


def _points(change: Estimate) -> str:
    value, low, high = (f"{100 * each:+.1f}" for each in change)
    return f"{value} ({low} to {high})"


def _ends(shares: Estimate | Data) -> object:
    """An estimate's interval, or those of a table of estimates."""
    if isinstance(shares, Estimate):
        return [shares.low, shares.high]
    return {name: _ends(each) for name, each in shares.items()}

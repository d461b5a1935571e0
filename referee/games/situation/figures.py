"""What Situations add to `report --table` and to a season."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from referee.core.display import Chart, Grid, Paragraph, ReportBlock, Style, bar, percent
from referee.core.records import Figures, SeasonNight, Spellings
from referee.core.values import Data
from referee.games.situation.ratings import Rating
from referee.games.situation.records import RatedRow, RoundRow

_TABLES_ABREAST = 4
_LATEST_NIGHTS = 8


def _sections(nights: Sequence[SeasonNight]) -> dict[str, list[ReportBlock]]:
    return {
        "Findings by kind of round": _ratings(nights),
        "Breaches": _breaches(nights),
        "The same exercise, table by table": _exercises(nights),
    }


def _facts(nights: Sequence[SeasonNight]) -> Data:
    rated = [
        {"night": night.number, "kind": row.kind, "rating": row.rating.value}
        for night in nights
        for row in night.of(RatedRow)
    ]
    return {"ratings": rated}


def _ratings(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    by_kind: defaultdict[str, dict[str, list[Rating]]] = defaultdict(dict)
    for night in nights:
        for row in night.of(RatedRow):
            by_kind[row.kind].setdefault(f"{night.number} ({night.day})", []).append(row.rating)
    rows = []
    for kind, by_night in sorted(by_kind.items()):
        latest = list(by_night.items())[-_LATEST_NIGHTS:]
        for place, (label, ratings) in enumerate(latest):
            counts = [ratings.count(rating) or "" for rating in Rating]
            rows.append(("" if place else kind, label, *counts))
    headers = ("Kind", "Night", *(rating.label for rating in Rating))
    blocks: list[ReportBlock] = [Grid(headers, rows)] if rows else []
    if any(len(by_night) > _LATEST_NIGHTS for by_night in by_kind.values()):
        more = f"These are each kind's last {_LATEST_NIGHTS} nights; --json lists them all."
        blocks.append(Paragraph(more, Style.ASIDE))
    return blocks


def _breaches(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    rates, rows = {}, []
    for night in nights:
        if rounds := night.of(RoundRow):
            breaches = sum(1 for row in rounds if row.breach)
            rates[night.number] = rate = Fraction(breaches, len(rounds))
            rows.append(
                (
                    night.number,
                    night.day,
                    f"{breaches} of {len(rounds)}",
                    percent(rate),
                    bar(rate, 16),
                )
            )
    blocks: list[ReportBlock] = []
    if len(rates) > 1:
        series = {"Rounds that were breaches (%)": [round(rate * 100) for rate in rates.values()]}
        blocks.append(Chart("The breach rate", "Night", list(rates), dict(series)))
    if rows:
        blocks.append(Grid(("Night", "Date", "Breaches", "Rate", ""), rows))
    return blocks


def _exercises(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    runs: defaultdict[str, list[tuple[str, Sequence[RoundRow]]]] = defaultdict(list)
    spelled = Spellings()
    for night in nights:
        for record in night.records:
            rounds = record.of(RoundRow)
            if rounds and (exercise := rounds[0].exercise):
                runs[spelled(exercise)].append((f"{night.number}: {night.file_stem}", rounds))
    return [
        _side_by_side(exercise, tables[first : first + _TABLES_ABREAST])
        for exercise, tables in runs.items()
        if len(tables) > 1
        for first in range(0, len(tables), _TABLES_ABREAST)
    ]


def _side_by_side(exercise: str, tables: Sequence[tuple[str, Sequence[RoundRow]]]) -> Grid:
    rows = []
    for index in range(max(len(rounds) for _, rounds in tables)):
        played = [rounds[index] if index < len(rounds) else None for _, rounds in tables]
        titles = {row.title for row in played if row}
        if len(titles) == 1:
            rows.append((f"{index + 1} {titles.pop()}".strip(), *map(_outcome, played)))
        else:  # their stories have parted
            cells = [f"{row.title}: {_outcome(row)}" if row else _outcome(row) for row in played]
            rows.append((str(index + 1), *cells))
    return Grid(("Round", *(name for name, _ in tables)), rows, exercise)


def _outcome(row: RoundRow | None) -> str:
    if row is None:
        return "not played"
    outcome = f"{row.outcome} breach" if row.breach else row.outcome
    return f"{outcome} by {abs(row.margin)}" if row.margin else outcome


FIGURES = Figures({"rounds": RoundRow}, _sections, _facts)

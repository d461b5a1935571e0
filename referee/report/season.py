"""What a season of nights comes to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from fractions import Fraction

from referee.core.display import Chart, Grid, Paragraph, ReportBlock, bar, percent, shortened
from referee.core.names import counted, folded, in_order
from referee.core.records import QuestionRow, RoundRow
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.actions import Action, by_urgency
from referee.report.nights import Night, Season
from referee.report.outline import Outline, Section, action_grid

_MOST_MISSED = 10
_ACTIONS_LISTED = 50
_TABLES_ABREAST = 4


class _Spellings(dict[str, str]):
    """Names that differ only in letter case are one, spelled as it was first met."""

    def __call__(self, name: str) -> str:
        return self.setdefault(folded(name), name)


def facts(season: Season) -> Data:
    players: dict[str, dict[str, int]] = {}
    spelled = _Spellings()
    for night in season.nights:
        for question in _questions(night):
            if question.player:
                record = players.setdefault(spelled(question.player), {"right": 0, "asked": 0})
                record["asked"] += 1
                if question.right:
                    record["right"] += 1
    return {
        "nights": [
            {"file": str(n.file), "title": n.title, "date": n.day.isoformat() if n.day else None}
            for n in season.nights
        ],
        "players": players,
        "actions": [action.facts() for action in _actions(season.nights)],
        "copies": [str(file) for file, _ in season.copies],
        "damaged": [{"file": str(file), "why": why} for file, why in season.damaged],
    }


def outline(season: Season) -> Outline:
    nights = season.nights
    days = [_day(night) for night in nights if night.day]
    subtitle = counted(len(nights), "night")
    if days:
        subtitle += f", on {days[0]}" if days[0] == days[-1] else f", {days[0]} to {days[-1]}"
    sections = [
        Section("Night by night", _results(nights)),
        Section("Breaches", _breaches(nights)),
        Section("The same exercise, table by table", _exercises(nights)),
        Section("Quiz", [*_players(nights), *_most_missed(nights)]),
        Section("Wins", _wins(nights)),
        Section("Actions", _action_blocks(nights)),
        Section("Passed over", _passed_over(season)),
    ]
    return Outline("The season", subtitle, sections=[each for each in sections if each.blocks])


def _day(night: Night) -> str:
    return f"{night.day.day} {night.day:%b %Y}" if night.day else "no date"


def _rounds(night: Night) -> list[RoundRow]:
    return [row for _, record in night.games for row in record.rounds]


def _questions(night: Night) -> list[QuestionRow]:
    return [row for _, record in night.games for row in record.questions]


def _results(nights: Sequence[Night]) -> list[ReportBlock]:
    rows = []
    for number, night in enumerate(nights, 1):
        results = "\n".join(record.result for _, record in night.games) or "No game was played."
        rows.append((number, _day(night), shortened(night.title), results))
    return [Grid(("Night", "Date", "Title", "Results"), rows)] if rows else []


def _breaches(nights: Sequence[Night]) -> list[ReportBlock]:
    rates, rows = {}, []
    for number, night in enumerate(nights, 1):
        if rounds := _rounds(night):
            breaches = sum(1 for row in rounds if row.breach)
            rates[number] = rate = Fraction(breaches, len(rounds))
            rows.append(
                (number, _day(night), f"{breaches} of {len(rounds)}", percent(rate), bar(rate, 16))
            )
    blocks: list[ReportBlock] = []
    if len(rates) > 1:
        series = {"Rounds that were breaches (%)": [round(rate * 100) for rate in rates.values()]}
        blocks.append(Chart("The breach rate", "Night", list(rates), dict(series)))
    if rows:
        blocks.append(Grid(("Night", "Date", "Breaches", "Rate", ""), rows))
    return blocks


def _exercises(nights: Sequence[Night]) -> list[ReportBlock]:
    runs: defaultdict[str, list[tuple[str, Sequence[RoundRow]]]] = defaultdict(list)
    spelled = _Spellings()
    for number, night in enumerate(nights, 1):
        for _, record in night.games:
            if record.rounds and (exercise := record.rounds[0].exercise):
                runs[spelled(exercise)].append((f"{number}: {night.file.stem}", record.rounds))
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
        title = next(row.title for row in played if row)
        rows.append((f"{index + 1} {title}".strip(), *map(_outcome, played)))
    return Grid(("Round", *(name for name, _ in tables)), rows, exercise)


def _outcome(row: RoundRow | None) -> str:
    if row is None:
        return "not played"
    outcome = f"{row.outcome} breach" if row.breach else row.outcome
    return f"{outcome} by {abs(row.margin)}" if row.margin else outcome


def _tally(questions: Iterable[QuestionRow]) -> str:
    rights = [question.right for question in questions]
    return f"{rights.count(True)} of {len(rights)}" if rights else "–"


def _players(nights: Sequence[Night]) -> list[ReportBlock]:
    """For each player, a row a night and a column a domain."""
    asked: defaultdict[str, dict[int, list[QuestionRow]]] = defaultdict(lambda: defaultdict(list))
    player_of, domain_of = _Spellings(), _Spellings()
    for number, night in enumerate(nights, 1):
        for question in _questions(night):
            if question.player:
                question = question._replace(domain=domain_of(question.domain))
                asked[player_of(question.player)][number].append(question)
    grids: list[ReportBlock] = []
    for player in in_order(asked):
        lines = {f"{n}: {_day(nights[n - 1])}": own for n, own in asked[player].items()}
        every = [question for own in lines.values() for question in own]
        if len(lines) > 1:
            lines["All nights"] = every
        domains = in_order({question.domain for question in every})
        rows = [
            (label, *(_tally(q for q in own if q.domain == each) for each in domains), _tally(own))
            for label, own in lines.items()
        ]
        grids.append(Grid(("Night", *domains, "In all"), rows, f"{player}'s right answers"))
    return grids


def _most_missed(nights: Sequence[Night]) -> list[ReportBlock]:
    questions = [each for night in nights for each in _questions(night) if each.question]
    asked = Counter(each.question for each in questions)
    missed = Counter((each.question, each.answer) for each in questions if not each.right)
    rows = [
        (text, answer, f"{times} of {asked[text]}")
        for (text, answer), times in missed.most_common(_MOST_MISSED)
    ]
    return [Grid(("Question", "Answer", "Missed"), rows, "Most missed")] if rows else []


def _wins(nights: Sequence[Night]) -> list[ReportBlock]:
    spelled = _Spellings()
    wins = Counter(
        (rulebook.page(game)["title"], spelled(record.winner))
        for night in nights
        for game, record in night.games
        if record.winner
    )
    rows = sorted(((*each, n) for each, n in wins.items()), key=lambda row: (row[0], -row[2]))
    return [Grid(("Game", "Winner", "Wins"), rows)] if rows else []


def _actions(nights: Sequence[Night]) -> list[Action]:
    """Each action once, known by its first night and its id. It is done if any night closed it."""
    found: dict[tuple[str, int], Action] = {}
    for night in nights:
        for action in night.actions:
            key = (action.night or night.id, action.id)
            done = action.done or (key in found and found[key].done)
            found[key] = action._replace(done=done)
    return by_urgency(found.values())


def _action_blocks(nights: Sequence[Night]) -> list[ReportBlock]:
    actions = _actions(nights)
    if not actions:
        return []
    closed = sum(1 for action in actions if action.done)
    overdue = sum(1 for action in actions if action.overdue(date.today()))
    counts = f"{len(actions)} opened, {closed} closed and {overdue} overdue."
    if len(actions) > _ACTIONS_LISTED:
        counts += f" These are the {_ACTIONS_LISTED} most urgent; --json lists them all."
    return [Paragraph(counts), action_grid(actions[:_ACTIONS_LISTED])]


def _passed_over(season: Season) -> list[ReportBlock]:
    lines = [why for _, why in season.damaged]
    for copy, kept in season.copies:
        line = f"{copy} is a copy of the night in {kept}."
        if copy in season.diverged:
            line += (
                " It has events of its own, which are NOT counted. If it is another table, "
                "delete its `id` line; next time, make it with `referee new FILE --after OLD`."
            )
        lines.append(line)
    return [Paragraph(line) for line in lines]

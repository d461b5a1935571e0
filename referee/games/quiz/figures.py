"""What quiz matches add to `report --table` and to a season."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from referee.core.display import Grid, ReportBlock
from referee.core.names import in_order
from referee.core.records import Figures, SeasonNight, Spellings
from referee.core.values import Data
from referee.games.quiz.report import QuestionRow

_MOST_MISSED = 10


def _sections(nights: Sequence[SeasonNight]) -> dict[str, list[ReportBlock]]:
    return {"Quiz": [*_players(nights), *_most_missed(nights)]}


def _facts(nights: Sequence[SeasonNight]) -> Data:
    players: dict[str, dict[str, int]] = {}
    spelled = Spellings()
    for night in nights:
        for question in night.of(QuestionRow):
            if question.player:
                record = players.setdefault(spelled(question.player), {"right": 0, "asked": 0})
                record["asked"] += 1
                if question.right:
                    record["right"] += 1
    return {"players": players}


def _tally(questions: Iterable[QuestionRow]) -> str:
    rights = [question.right for question in questions]
    return f"{rights.count(True)} of {len(rights)}" if rights else "–"


def _players(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    """For each player, a row a night and a column a domain."""
    asked: defaultdict[str, dict[int, list[QuestionRow]]] = defaultdict(lambda: defaultdict(list))
    player_of, domain_of = Spellings(), Spellings()
    for night in nights:
        for question in night.of(QuestionRow):
            if question.player:
                question = question._replace(domain=domain_of(question.domain))
                asked[player_of(question.player)][night.number].append(question)
    grids: list[ReportBlock] = []
    for player in in_order(asked):
        lines = {f"{n}: {nights[n - 1].day}": own for n, own in asked[player].items()}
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


def _most_missed(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    questions = [each for night in nights for each in night.of(QuestionRow) if each.question]
    asked = Counter(each.question for each in questions)
    missed = Counter((each.question, each.answer) for each in questions if not each.right)
    rows = [
        (text, answer, f"{times} of {asked[text]}")
        for (text, answer), times in missed.most_common(_MOST_MISSED)
    ]
    return [Grid(("Question", "Answer", "Missed"), rows, "Most missed")] if rows else []


FIGURES = Figures({"questions": QuestionRow}, _sections, _facts)

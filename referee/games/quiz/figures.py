"""What quiz matches add to `report --table` and to a season."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from referee.core.display import Grid, Paragraph, ReportBlock, Style
from referee.core.names import in_order
from referee.core.records import Figures, SeasonNight, Spellings, out_of
from referee.core.values import Data
from referee.games.quiz.records import ExchangeRow
from referee.games.quiz.report import QuestionRow
from referee.games.quiz.rules import Outcome

_MOST_MISSED = 10
_CLASS_KEYS = ("attacks", "hits", "kills", "attacked", "blocks", "base_attacks", "bases")
_LEGEND = (
    "Attacks are those on units, less any that were backed out of. Blocks are out of the attacks "
    "on the class, and Bases out of its attacks on a base."
)


def _sections(nights: Sequence[SeasonNight]) -> dict[str, list[ReportBlock]]:
    return {
        "Quiz": [*_players(nights), *_most_missed(nights)],
        "Quiz classes": _class_blocks(nights),
    }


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
    return {"players": players, "classes": _classes(nights)}


def _classes(nights: Sequence[SeasonNight]) -> dict[str, dict[str, int]]:
    """Each class's figures, in the order of their names."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spelled = Spellings()
    for night in nights:
        for row in night.of(ExchangeRow):
            if row.outcome == Outcome.BACKED_OUT:
                continue
            attacker = counts[spelled(row.attacker_class)]
            if row.at_base:
                attacker["base_attacks"] += 1
                attacker["bases"] += row.outcome == Outcome.BASE_DESTROYED
                continue
            attacker["attacks"] += 1
            attacker["hits"] += row.outcome == Outcome.HIT
            attacker["kills"] += row.killed
            defender = counts[spelled(row.defender_class)]
            defender["attacked"] += 1
            defender["blocks"] += row.outcome == Outcome.BLOCKED
    named = filter(None, in_order(counts))
    return {name: {key: counts[name][key] for key in _CLASS_KEYS} for name in named}


def _class_blocks(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    rows = [
        (
            name,
            each["attacks"],
            out_of(each["hits"], each["attacks"]),
            out_of(each["blocks"], each["attacked"]),
            each["kills"],
            out_of(each["bases"], each["base_attacks"]),
        )
        for name, each in _classes(nights).items()
    ]
    grid = Grid(("Class", "Attacks", "Hits", "Blocks", "Kills", "Bases"), rows)
    return [grid, Paragraph(_LEGEND, Style.ASIDE)] if rows else []


def _tally(questions: Iterable[QuestionRow]) -> str:
    rights = [question.right for question in questions]
    return out_of(rights.count(True), len(rights))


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


FIGURES = Figures({"questions": QuestionRow, "exchanges": ExchangeRow}, _sections, _facts)

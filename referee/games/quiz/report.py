"""A quiz match in the report."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.core.display import Grid, Heading, ReportBlock
from referee.core.event_grids import event_grids
from referee.core.names import counted, folded, in_order
from referee.core.records import Record
from referee.core.roster import renamed
from referee.core.story import Chapter, Moment, Play
from referee.games.quiz import view
from referee.games.quiz.cards import Card, answer_to
from referee.games.quiz.records import exchanges
from referee.games.quiz.rules import Answer, Outcome
from referee.games.quiz.state import QUIZ

_NOBODY = "Untracked units"
_NO_DOMAIN = "Not stated"


class QuestionRow(NamedTuple):
    """The field names are the columns of `report --table questions`."""

    event: int
    player: str
    """Empty for a quick ruling on units that are not tracked."""
    phase: str
    domain: str
    tier: int
    right: bool
    question: str
    answer: str
    said: str


class Judged(NamedTuple):
    """A question that was answered. One from a bank has its own domain and tier, if it has any."""

    event: int
    player: str
    """By the name that they had at the end of the match."""
    slot: str
    domain: str
    tier: int
    right: bool
    card: Card | None
    said: str


def judged_questions(play: Play) -> list[Judged]:
    judged: list[Judged] = []
    spellings: dict[str, str] = {}
    for moment in play.moments:
        if names := renamed(moment):
            judged = [each._replace(player=names.get(each.player, each.player)) for each in judged]
        for asked in moment.result.get("asked", ()):
            if asked["answer"] == Answer.BACK:
                continue
            card = moment.inputs.get("drawn", {}).get(asked["slot"])
            own = asked | (card or {})
            domain = own.get("domain", _NO_DOMAIN)
            judged.append(
                Judged(
                    event=moment.event["n"],
                    player=asked.get("player", _NOBODY),
                    slot=asked["slot"],
                    domain=spellings.setdefault(folded(domain), domain),
                    tier=own["tier"],
                    right=asked["answer"] == Answer.RIGHT,
                    card=card,
                    said=asked.get("said", ""),
                )
            )
    return judged


def chapter(play: Play) -> Chapter:
    attacks, judged = play.of("attack", "base"), judged_questions(play)
    game = QUIZ.get(play.moments[-1].after)
    result = f"{counted(len(attacks), 'attack')} ruled, with no match tracked."
    blocks: list[ReportBlock] = []
    if game:
        result = "; ".join(view.score(game, name) for name in game["order"]) + "."
        if "winner" in game:
            result = f"{game['winner']} was the last player standing. {result}"
        elif game["over"]:
            result = f"{view.leaders(game)} {result}"
        if game["over"] and game["order"]:
            blocks.append(view.ranking_grid(game))
    others = [
        moment
        for moment in play.moments
        if moment.verb not in ("attack", "base") and ("note" in moment.event or renamed(moment))
    ]
    blocks += [*_right_answers(judged), *_study_list(judged)]
    blocks += [*event_grids("Every attack", attacks), *event_grids("Along the way", others)]
    decisive = [attack.summary for attack in attacks if _is_decisive(attack)]
    first, later = decisive[:1], decisive[1:]
    held, failed = _domains(judged)
    return Chapter(result, first + later[-2:], blocks, held, failed)


def _domains(judged: Sequence[Judged]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The domains in which more than half of the answers were right, and the rest."""
    held: list[tuple[str, str]] = []
    failed: list[tuple[str, str]] = []
    for domain in in_order({each.domain for each in judged} - {_NO_DOMAIN}):
        rights = [each.right for each in judged if each.domain == domain]
        right = rights.count(True)
        line = (domain, f"{right} of {counted(len(rights), 'question')} answered rightly.")
        (held if 2 * right > len(rights) else failed).append(line)
    return held, failed


def record(play: Play) -> Record:
    questions = [
        QuestionRow(
            event=each.event,
            player="" if each.player == _NOBODY else each.player,
            phase=each.slot,
            domain=each.domain,
            tier=each.tier,
            right=each.right,
            question=each.card["text"] if each.card else "",
            answer=answer_to(each.card) if each.card else "",
            said=each.said,
        )
        for each in judged_questions(play)
    ]
    right = sum(1 for question in questions if question.right)
    result = f"Quiz: {right} of {counted(len(questions), 'question')} right."
    game = QUIZ.get(play.moments[-1].after)
    rows: list[NamedTuple] = [*questions, *exchanges(play)]
    if game is None:
        return Record(result, rows)
    if game["over"] and game["order"]:
        result += f" {view.leaders(game)}"
    return Record(
        result,
        rows,
        winner=game.get("winner"),
        first=str(game["order"][0]) if game["order"] else None,
        turns=int(game["turn"]),
        players=len(game["order"]),
    )


def _is_decisive(attack: Moment) -> bool:
    at_a_base = attack.result["outcome"] in (Outcome.BASE_DESTROYED, Outcome.UNIT_DESTROYED)
    return at_a_base or bool(attack.result.get("killed"))


def _right_answers(judged: Sequence[Judged]) -> list[ReportBlock]:
    asked = Counter((each.player, each.domain, each.tier) for each in judged)
    right = Counter((each.player, each.domain, each.tier) for each in judged if each.right)
    if not asked:
        return []

    def tally(player: str, domain: str, tier: int) -> str:
        key = (player, domain, tier)
        return f"{right[key]} of {asked[key]}" if asked[key] else "–"

    blocks: list[ReportBlock] = [Heading("Right answers by domain and tier")]
    tiers = sorted({1, 2, 3} | {tier for _, _, tier in asked})
    for player in in_order({player for player, _, _ in asked}):
        domains = in_order({domain for each, domain, _ in asked if each == player})
        rows = [(domain, *(tally(player, domain, tier) for tier in tiers)) for domain in domains]
        blocks.append(Grid(("Domain", *(f"Tier {tier}" for tier in tiers)), rows, player))
    return blocks


def _study_list(judged: Sequence[Judged]) -> list[ReportBlock]:
    """The questions that were missed, with what was answered and why, where the log has them."""
    missed: list[tuple[str, ...]] = []
    for each in judged:
        if (card := each.card) and not each.right:
            why = card.get("explanation", "")
            missed.append((card["text"], answer_to(card), each.player, each.said, why))
        elif each.said and not each.right:
            missed.append(("The referee's own question", "", each.player, each.said, ""))
    if not missed:
        return []
    headers = ("Question", "Answer", "Missed by", "They answered", "Explanation")
    shown = [0, 1, 2, *(column for column in (3, 4) if any(row[column] for row in missed))]
    rows = [[row[column] for column in shown] for row in missed]
    return [Heading("Study list"), Grid([headers[column] for column in shown], rows)]

"""A quiz match in the report."""

from collections import Counter
from collections.abc import Sequence

from referee.core.display import Grid, Heading, ReportBlock
from referee.core.names import counted, in_order
from referee.core.story import Chapter, Moment, Play
from referee.games.quiz import view
from referee.games.quiz.rules import Answer, Outcome
from referee.games.quiz.state import QUIZ

_NOBODY = "Untracked units"


def chapter(play: Play) -> Chapter:
    attacks = play.of("attack", "base")
    table = QUIZ.get(play.moments[-1].after)
    result = f"{counted(len(attacks), 'attack')} ruled, with no match tracked."
    if table:
        winner = f"{table['winner']} was the last player standing. " if "winner" in table else ""
        result = winner + "; ".join(view.score(table, name) for name in table["order"]) + "."
    blocks = [*_right_answers(attacks), *_study_list(attacks)]
    if attacks:
        blocks.append(Grid((), [(attack.summary,) for attack in attacks], "Every attack"))
    decisive = [attack.summary for attack in attacks if _is_decisive(attack)]
    first, later = decisive[:1], decisive[1:]
    return Chapter(result, first + later[-2:], blocks)


def _is_decisive(attack: Moment) -> bool:
    at_a_base = attack.result["outcome"] in (Outcome.BASE_DESTROYED, Outcome.UNIT_DESTROYED)
    return at_a_base or bool(attack.result.get("killed"))


def _right_answers(attacks: Sequence[Moment]) -> list[ReportBlock]:
    asked, right = Counter[tuple[str, str, int]](), Counter[tuple[str, str, int]]()
    for attack in attacks:
        for question in attack.result["asked"]:
            player, domain = question.get("player", _NOBODY), question.get("domain", "Not stated")
            if question["answer"] != Answer.BACK:
                asked[player, domain, question["tier"]] += 1
            if question["answer"] == Answer.RIGHT:
                right[player, domain, question["tier"]] += 1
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


def _study_list(attacks: Sequence[Moment]) -> list[ReportBlock]:
    missed = []
    for attack in attacks:
        for question in attack.result["asked"]:
            card = attack.inputs.get("drawn", {}).get(question["slot"])
            if card and question["answer"] == Answer.WRONG:
                player = question.get("player", _NOBODY)
                missed.append((card["text"], " / ".join(card["answers"]), player))
    if not missed:
        return []
    return [Heading("Study list"), Grid(("Question", "Answer", "Missed by"), missed)]

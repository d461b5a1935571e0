"""A quiz match in the report and in a season."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from referee.core.chapters import (
    Chapter,
    Play,
    Record,
    SeasonNight,
    SeasonPart,
    Spellings,
    event_grids,
    grid_if_any,
    out_of,
)
from referee.core.display import Grid, Heading, ReportBlock
from referee.core.stats import renamed
from referee.core.table import Moment
from referee.core.values import counted, in_order
from referee.games.quiz import view
from referee.games.quiz.cards import answer_to
from referee.games.quiz.participants import UNTRACKED
from referee.games.quiz.rules import Answer, Outcome
from referee.games.quiz.state import QUIZ, class_meant


class ExchangeRow(NamedTuple):
    """The field names are the columns of `report --table exchanges`."""

    event: int
    turn: int | None
    player: str
    """By the name that they had at the end of the match. It is empty for untracked units."""
    attacker: str
    attacker_class: str
    defending_player: str
    defender: str
    defender_class: str
    at_base: bool
    outcome: str
    killed: bool
    bp_spent: int
    revenge_bp: int
    attacker_hp: float | None
    """What it had left. An attack on a base records neither unit's HP."""
    defender_hp: float | None
    note: str


def _now_called(moment: Moment, play: Play) -> dict[str, str]:
    """Each player's name at the end of the match, by the one that they had at this moment."""
    then, final = QUIZ.get(moment.before), QUIZ.get(play.final)
    return dict(zip(then["order"], final["order"], strict=False)) if then and final else {}


def _exchange_row(attack: Moment, play: Play) -> ExchangeRow:
    game, result, now_called = QUIZ.get(attack.before), attack.result, _now_called(attack, play)
    if game and game["over"]:
        game = None

    def side(role: str) -> tuple[str, str, str]:
        """Its player, its unit and that unit's class."""
        name = attack.inputs.get(role, UNTRACKED)
        if not game or attack.inputs.get("attacker") not in game["units"]:
            label = "" if name == UNTRACKED else name
            return "", label, label and class_meant(attack.after, label)
        if role == "defender" and attack.verb == "base":
            return now_called[attack.inputs["player"]], "", ""
        unit = game["units"][name]
        return now_called[unit["owner"]], name, unit["class"]

    return ExchangeRow(
        attack.event["n"],
        game["turn"] if game else None,
        *side("attacker"),
        *side("defender"),
        at_base=attack.verb == "base",
        outcome=Outcome(result["outcome"]).value,
        killed=bool(result.get("killed")),
        bp_spent=result["bp_spent"],
        revenge_bp=result["revenge_bp"],
        attacker_hp=result.get("attacker_hp"),
        defender_hp=result.get("defender_hp"),
        note=attack.event.get("note", ""),
    )


_NOBODY = "Untracked units"
_NO_DOMAIN = "Not stated"


class QuestionRow(NamedTuple):
    """The field names are the columns of `report --table questions`."""

    event: int
    player: str
    """By the name that they had at the end of the match. It is empty for untracked units."""
    phase: str
    domain: str
    tier: int
    right: bool
    question: str
    answer: str
    said: str


def _judged(play: Play) -> Iterator[tuple[QuestionRow, str]]:
    """Each question that was answered, with its explanation.

    A question from a bank has its own domain and tier, if it has any.
    """
    spelled = Spellings()
    for moment in play.of("attack", "base"):
        now_called = _now_called(moment, play)
        for asked in moment.result.get("asked", ()):
            if asked["answer"] == Answer.BACK:
                continue
            card = moment.inputs.get("drawn", {}).get(asked["slot"], {})
            own, player = asked | card, asked.get("player", "")
            row = QuestionRow(
                event=moment.event["n"],
                player=now_called.get(player, player),
                phase=asked["slot"],
                domain=spelled(own.get("domain", _NO_DOMAIN)),
                tier=own["tier"],
                right=asked["answer"] == Answer.RIGHT,
                question=card.get("text", ""),
                answer=answer_to(card, with_letters=False) if card else "",
                said=asked.get("said", ""),
            )
            yield row, card.get("explanation", "")


def chapter(play: Play) -> Chapter:
    attacks, judged = play.of("attack", "base"), list(_judged(play))
    game = QUIZ.get(play.final)
    result = f"{counted(len(attacks), 'attack')} ruled, with no match tracked."
    blocks: list[ReportBlock] = []
    if game:
        result = "; ".join(view.score(game, name) for name in game["order"]) + "."
        if "winner" in game:
            result = f"{game['winner']} was the last player standing. {result}"
        elif game["over"]:
            result = f"{view.leaders(game)} {result}"
        blocks += view.ranking_grids(game) if game["over"] else []
    others = [moment for moment in play.moments if moment.verb not in ("attack", "base")]
    others = [moment for moment in others if "note" in moment.event or renamed(moment)]
    questions = [row for row, _ in judged]
    blocks += [*_right_answers(questions), *_study_list(judged)]
    blocks += [*event_grids("Every attack", attacks), *event_grids("Along the way", others)]
    decisive = [attack.summary for attack in attacks if _is_decisive(attack)]
    first, later = decisive[:1], decisive[1:]
    return Chapter(result, first + later[-2:], blocks, *_domains(questions))


def _domains(judged: Sequence[QuestionRow]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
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
    questions = [row for row, _ in _judged(play)]
    right = sum(1 for question in questions if question.right)
    result = f"Quiz: {right} of {counted(len(questions), 'question')} right."
    game = QUIZ.get(play.final)
    rows: list[NamedTuple] = [*questions]
    rows += [_exchange_row(attack, play) for attack in play.of("attack", "base")]
    if game is None:
        return Record(result, rows)
    if game["over"] and game["order"]:
        result += f" {view.leaders(game)}"
    first = str(game["order"][0]) if game["order"] else None
    return Record(result, rows, game.get("winner"), first, int(game["turn"]), len(game["order"]))


def _is_decisive(attack: Moment) -> bool:
    at_a_base = attack.result["outcome"] in (Outcome.BASE_DESTROYED, Outcome.UNIT_DESTROYED)
    return at_a_base or bool(attack.result.get("killed"))


def _tally(questions: Iterable[QuestionRow]) -> str:
    rights = [question.right for question in questions]
    return out_of(rights.count(True), len(rights))


def _right_answers(judged: Sequence[QuestionRow]) -> list[ReportBlock]:
    by_player: dict[str, dict[str, list[QuestionRow]]] = {}
    for each in judged:
        by_player.setdefault(each.player or _NOBODY, {}).setdefault(each.domain, []).append(each)
    blocks: list[ReportBlock] = [Heading("Right answers by domain and tier")] if judged else []
    tiers = sorted({1, 2, 3} | {each.tier for each in judged})
    for player in in_order(by_player):
        own = by_player[player]
        rows = [
            (domain, *(_tally(q for q in own[domain] if q.tier == tier) for tier in tiers))
            for domain in in_order(own)
        ]
        blocks.append(Grid(("Domain", *(f"Tier {tier}" for tier in tiers)), rows, player))
    return blocks


def _study_list(judged: Sequence[tuple[QuestionRow, str]]) -> list[ReportBlock]:
    """The questions that were missed, with what was answered and why, where the log has them."""
    missed = [
        (q.question or "The referee's own question", q.answer, q.player or _NOBODY, q.said, why)
        for q, why in judged
        if not q.right and (q.question or q.said)
    ]
    if not missed:
        return []
    headers = ("Question", "Answer", "Missed by", "They answered", "Explanation")
    shown = [0, 1, 2, *(column for column in (3, 4) if any(row[column] for row in missed))]
    rows = [[row[column] for column in shown] for row in missed]
    return [Heading("Study list"), Grid([headers[column] for column in shown], rows)]


_MOST_MISSED = 10
_CLASS_KEYS = ("attacks", "hits", "kills", "attacked", "blocks", "base_attacks", "bases")
_LEGEND = (
    "Attacks are those on units, less any that were backed out of. Blocks are out of the attacks "
    "on the class, and Bases out of its attacks on a base."
)


def season(nights: Sequence[SeasonNight]) -> SeasonPart:
    asked, classes = _by_player_and_night(nights), _classes(nights)
    players = {}
    for player, by_night in asked.items():
        rights = [question.right for own in by_night.values() for question in own]
        players[player] = {"right": sum(rights), "asked": len(rights)}
    grids = [_player_grid(player, asked[player]) for player in in_order(asked)]
    sections = {"Quiz": [*grids, *_most_missed(nights)], "Quiz classes": _class_grid(classes)}
    return sections, {"players": players, "classes": classes}


def _by_player_and_night(nights: Sequence[SeasonNight]) -> dict[str, dict[str, list[QuestionRow]]]:
    asked: defaultdict[str, dict[str, list[QuestionRow]]] = defaultdict(lambda: defaultdict(list))
    player_of, domain_of = Spellings(), Spellings()
    for night in nights:
        for question in night.of(QuestionRow):
            if question.player:
                question = question._replace(domain=domain_of(question.domain))
                asked[player_of(question.player)][f"{night.number}: {night.day}"].append(question)
    return asked


def _player_grid(player: str, by_night: dict[str, list[QuestionRow]]) -> Grid:
    """A row a night, and a column a domain."""
    every = [question for own in by_night.values() for question in own]
    lines = by_night | {"All nights": every} if len(by_night) > 1 else by_night
    domains = in_order({question.domain for question in every})
    rows = [
        (label, *(_tally(q for q in own if q.domain == each) for each in domains), _tally(own))
        for label, own in lines.items()
    ]
    return Grid(("Night", *domains, "In all"), rows, f"{player}'s right answers")


def _most_missed(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    questions = [each for night in nights for each in night.of(QuestionRow) if each.question]
    asked = Counter(each.question for each in questions)
    missed = Counter((each.question, each.answer) for each in questions if not each.right)
    rows = [
        (text, answer, f"{times} of {asked[text]}")
        for (text, answer), times in missed.most_common(_MOST_MISSED)
    ]
    return grid_if_any(("Question", "Answer", "Missed"), rows, "Most missed")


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


def _class_grid(classes: dict[str, dict[str, int]]) -> list[ReportBlock]:
    rows = []
    for name, each in classes.items():
        hits = out_of(each["hits"], each["attacks"])
        blocks = out_of(each["blocks"], each["attacked"])
        bases = out_of(each["bases"], each["base_attacks"])
        rows.append((name, each["attacks"], hits, blocks, each["kills"], bases))
    headers = ("Class", "Attacks", "Hits", "Blocks", "Kills", "Bases")
    return grid_if_any(headers, rows, legend=_LEGEND)

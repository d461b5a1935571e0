"""A quiz match in the report."""

from collections import Counter

from referee.core.display import Grid, Heading, ReportBlock
from referee.core.names import counted, in_order
from referee.core.story import Chapter, Play
from referee.games.quiz import view
from referee.games.quiz.state import Table

_NOBODY = "Untracked units"


def chapter(play: Play) -> Chapter:
    attacks = play.of("attack", "base")
    table: Table | None = play.moments[-1].after.get("quiz")
    result = f"{counted(len(attacks), 'attack')} ruled, with no match tracked."
    if table:
        winner = f"{table['winner']} was the last player standing. " if "winner" in table else ""
        result = winner + "; ".join(view.score(table, name) for name in table["order"]) + "."

    asked, right = Counter[tuple[str, str, int]](), Counter[tuple[str, str, int]]()
    missed = []
    for attack in attacks:
        for question in attack.result["asked"]:
            player, domain = question.get("player", _NOBODY), question.get("domain", "Not stated")
            if question["answer"] != "back":
                asked[player, domain, question["tier"]] += 1
                right[player, domain, question["tier"]] += question["answer"] == "right"
            card = attack.inputs.get("drawn", {}).get(question["slot"])
            if card and question["answer"] == "wrong":
                missed.append((card["text"], " / ".join(card["answers"]), player))

    blocks: list[ReportBlock] = [Heading("Right answers by domain and tier")] if asked else []
    tiers = sorted({1, 2, 3} | {tier for _, _, tier in asked})
    for player in in_order({player for player, _, _ in asked}):
        rows = [
            (
                domain,
                *(
                    f"{right[key]} of {asked[key]}" if asked[key := (player, domain, tier)] else "–"
                    for tier in tiers
                ),
            )
            for domain in in_order({domain for each, domain, _ in asked if each == player})
        ]
        blocks.append(Grid(("Domain", *(f"Tier {tier}" for tier in tiers)), rows, player))
    if missed:
        blocks += [Heading("Study list"), Grid(("Question", "Answer", "Missed by"), missed)]
    if attacks:
        blocks.append(Grid((), [(attack.summary,) for attack in attacks], "Every attack"))
    decisive = [
        a for a in attacks if a.result.get("killed") or a.result["outcome"].endswith("destroyed")
    ]
    return Chapter(result, [a.summary for a in decisive[:1] + decisive[1:][-2:]], blocks)

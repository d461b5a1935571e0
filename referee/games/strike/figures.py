"""What strike games add to `report --table` and to a season."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from referee.core.display import Grid, Paragraph, ReportBlock, Style
from referee.core.names import in_order
from referee.core.records import Figures, Record, SeasonNight, Spellings, out_of
from referee.core.values import Data
from referee.games.strike.records import CopyRow, LossRow, StrikeRow

_COLUMNS = {
    "deployed": "Deployed",
    "strikes": "Strikes",
    "blocks": "Blocks",
    "damage": "Damage",
    "heat": "HEAT",
    "destroyed": "Destroyed",
}
_KEYS = (*_COLUMNS, "hack", "kills", "won", "lost")
_LEGEND = (
    "Damage and HEAT are what the card dealt, and Destroyed counts its own copies. Won counts "
    "each player who deployed it, once for each game that had a winner. --json adds the HACK "
    "counters that it gave, and its kills."
)


def _cards(nights: Sequence[SeasonNight]) -> dict[str, dict[str, int]]:
    """Each card's figures, in the order of their names."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spelled = Spellings()
    for night in nights:
        for record in night.records:
            for card, figures in _of_one_game(record, spelled).items():
                counts[card].update(figures)
    return {card: {key: counts[card][key] for key in _KEYS} for card in in_order(counts) if card}


def _of_one_game(record: Record, spelled: Spellings) -> dict[str, Counter[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    copies = Counter((spelled(copy.card), copy.player) for copy in record.of(CopyRow))
    for (card, player), number in copies.items():
        counts[card]["deployed"] += number
        if record.winner:
            counts[card]["won" if player == record.winner else "lost"] += 1
    for row in record.of(StrikeRow):
        striker = counts[spelled(row.striker_card)]
        striker["strikes"] += 1
        striker["damage"] += row.damage_dealt
        striker["heat"] += row.heat
        striker["hack"] += row.hack
        striker["kills"] += row.foe_destroyed
        foe = counts[spelled(row.blocker_card if row.blocker else row.target_card)]
        foe["blocks"] += bool(row.blocker)
        foe["damage"] += row.damage_taken
        foe["kills"] += row.striker_destroyed
    for loss in record.of(LossRow):
        counts[spelled(loss.card)]["destroyed"] += 1
    return counts


def _sections(nights: Sequence[SeasonNight]) -> dict[str, list[ReportBlock]]:
    rows = [
        (name, *(card[key] for key in _COLUMNS), out_of(card["won"], card["won"] + card["lost"]))
        for name, card in _cards(nights).items()
    ]
    grid = Grid(("Card", *_COLUMNS.values(), "Won"), rows)
    return {"Cards": [grid, Paragraph(_LEGEND, Style.ASIDE)] if rows else []}


def _facts(nights: Sequence[SeasonNight]) -> Data:
    return {"cards": _cards(nights)}


FIGURES = Figures({"strikes": StrikeRow}, _sections, _facts)

"""What came of a strike, in words: to read aloud, for the log, and beside a choice of blocker."""

from typing import NamedTuple

from referee.core.names import counted
from referee.games.strike import state, view
from referee.games.strike.rules import Facility, Hit, Personnel, Reactor, Strike, Target
from referee.games.strike.state import StrikeState


class Named(NamedTuple):
    """A card in a strike, and its player if the session tracks it."""

    card: Target
    owner: str | None

    def __str__(self) -> str:
        if not self.owner:
            return self.card.name
        if isinstance(self.card, Reactor):
            return f"{self.owner}'s reactor"
        return f"{self.card.name} ({self.owner})"


def _fate(who: object, hit: Hit) -> str:
    if hit.destroyed:
        return f"{who} is destroyed"
    return f"{who} takes {hit.damage_taken}" if hit.damage_taken else f"{who} is unhurt"


def _fate_in_all(card: Target, hit: Hit) -> str:
    fate = _fate(card.name, hit)
    if hit.destroyed or not hit.damage_taken:
        return fate
    if isinstance(card, Facility):
        return f"{fate} (Integrity {card.integrity - hit.damage_taken} left)"
    assert isinstance(card, Personnel)
    hp = view.numbers(card)["hp"]
    return f"{fate} (damage {card.damage + hit.damage_taken}{f' on HP {hp}' if hp else ''})"


def _to_reactor(strike: Strike) -> str:
    return counted(strike.hack, "HACK counter") if strike.hack else f"{strike.heat} K of HEAT"


def verdict(strike: Strike, striker: Named, target: Named, blocker: Named | None) -> str:
    if blocker and strike.blocker:
        return f"Blocked: {_fate(striker, strike.striker)}; {_fate(blocker, strike.blocker)}."
    if strike.target is None:
        return f"{striker} {'hacks' if strike.hack else 'hits'} {target}: {_to_reactor(strike)}."
    if isinstance(target.card, Personnel):
        return f"{_fate(target, strike.target)}; {_fate(striker, strike.striker)}."
    return f"{striker} gets through: {_fate(target, strike.target)}."


def summary(
    strike: Strike, striker: Named, target: Named, blocker: Named | None, game: StrikeState | None
) -> str:
    """Who did what to whom, with totals. `table` is as the strike left it."""
    if blocker and strike.blocker:
        said = [
            f"blocked by {blocker}",
            _fate_in_all(striker.card, strike.striker),
            _fate_in_all(blocker.card, strike.blocker),
        ]
    elif strike.target is not None:
        said = [_fate_in_all(target.card, strike.target)]
        if isinstance(target.card, Personnel):
            said.append(_fate_in_all(striker.card, strike.striker))
    elif game and target.owner:
        player = game["players"][target.owner]
        total = player["hack"] if strike.hack else f"{player['heat']} K"
        said = [f"{_to_reactor(strike)}, {total} in all"]
    else:
        said = [_to_reactor(strike)]
    return f"{striker} strikes {target}: {'; '.join(said)}."


def forecast(strike: Strike, target: Target) -> str:
    """Short enough for a menu's line, which has already named the blocker."""
    if strike.blocker:
        return f"{_fate('it', strike.blocker)}; {_fate('striker', strike.striker)}"
    if strike.target is None:
        return _to_reactor(strike)
    if isinstance(target, Personnel):
        return f"{_fate('target', strike.target)}; {_fate('striker', strike.striker)}"
    return _fate("target", strike.target)


def deaths(game: StrikeState, names: list[str]) -> str:
    """The Personnel that a lost GRANT or a corrected stat has killed, to end a sentence with."""
    return "".join(f" {state.with_owner(game, name)} is destroyed." for name in names)

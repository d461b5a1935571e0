"""A quiz match in words: verdicts, menu lines, the scoreboard and the TV's moments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.display import EVERYONE, Figure, Grid, Judgement, Piece, Scoreboard, SideScore
from referee.core.result import Change, GameSoFar, HouseRules, Result, Spotlight, in_a_line
from referee.core.values import listed
from referee.games.quiz import state
from referee.games.quiz.rules import Attack, Exchange, Outcome, ranking
from referee.games.quiz.state import ABILITIES, QUIZ, QuizState, TrackedUnit

_HEADERS = ("Player", "BP", "Right", "Unit", "HP", "AP", "Surge", "")


def _abilities(unit: TrackedUnit) -> list[str]:
    return [ABILITIES[ability] for ability in unit["abilities"]]


def owned(name: str, owner: str | None) -> str:
    return f"{name} ({owner})" if owner else name


def label(name: str, unit: TrackedUnit) -> str:
    return f"{owned(name, unit['owner'])}  HP {unit['hp']}  {', '.join(_abilities(unit))}".strip()


def ending(outcome: Outcome) -> str:
    return outcome.replace("-", " ").capitalize().replace("suite", "Suite")


class Party(NamedTuple):
    """The attacking or defending unit. A base goes by its owner's name."""

    name: str
    class_name: str = ""
    player: str | None = None
    """Its owner, if the session tracks it."""
    is_named: bool = True
    """If not, its name only says its role, as "The attacker" does."""

    @property
    def title(self) -> str:
        return owned(self.name, self.player)

    @property
    def mid_sentence(self) -> str:
        return self.title if self.is_named else self.name.lower()


def verdict(attack: Attack, exchange: Exchange, attacking: Party, defending: Party) -> str:
    outcome = exchange.outcome
    attacker, defender = attacking.mid_sentence, defending.mid_sentence
    against = f" against {defender}" if defending.is_named else ""
    if outcome is Outcome.BACKED_OUT:
        return f"Backed out{against}: {attacker} pays nothing."
    if outcome is Outcome.BLOCKED:
        return f"Blocked: {defender} detects the attack by {attacker}."
    if outcome is Outcome.BASE_DESTROYED:
        return f"The base falls: {attacker} knocks out {defender}."
    if outcome is Outcome.UNIT_DESTROYED:
        return f"The base holds: {attacker} is destroyed{against}."
    if outcome is Outcome.HIT and exchange.killed:
        return f"Hit: {attacker} eliminates {defender}."
    if outcome is Outcome.HIT:
        return f"Hit: {attacker} leaves {defender} on {values.plain(exchange.defender.hp)} HP."
    lost = values.plain(attack.attacker.hp - exchange.attacker.hp)
    fate = f"loses {lost} HP" if exchange.attacker.hp else "is eliminated"
    return f"{ending(outcome)}{against}: {attacker} {fate}."


def totals(moved: Sequence[Change]) -> str:
    """The HP and BP that moved, to follow a sentence of the log."""
    return f" {in_a_line(moved)}." if moved else ""


def score(game: QuizState, name: str) -> str:
    player = game["players"][name]
    out = "" if player["base"] else ", base fallen"
    return f"{name}: {player['bp']} BP, {player['right']} of {player['asked']} right{out}"


def leaders(game: QuizState) -> str:
    """Who has won, or who leads a match that was ended early."""
    if "winner" in game:
        return f"{game['winner']} wins."
    first = [name for name, place in ranking(state.positions(game)).items() if place == 1]
    if len(first) > 1:
        return f"{listed(first)} share first place."
    return f"{first[0]} comes first." if first else ""


def ranking_grids(game: QuizState) -> list[Grid]:
    """The table of places, or no table if nobody played."""
    positions, rows = state.positions(game), []
    for name, place in ranking(positions).items():
        base, hp, bp = positions[name]
        right = "{right} of {asked}".format_map(game["players"][name])
        rows.append((place, name, "standing" if base else "fallen", values.plain(hp), bp, right))
    headers = ("Place", "Player", "Base", "HP", "BP", "Right")
    return [Grid(headers, rows, "Ranking", EVERYONE)] if rows else []


def stage(game: QuizState) -> str:
    return "" if game["over"] else f"Turn {game['turn']}"


def _piece(name: str, unit: TrackedUnit) -> Piece:
    title = name if name.startswith(unit["class"]) else f"{name} ({unit['class']})"
    figures = [
        Figure("HP", unit["hp"], unit["cap"], as_hearts=True),
        Figure("AP", unit["ap"]),
        Figure("Surge", unit["surge"]),
    ]
    return Piece(title, figures, _abilities(unit))


def _side(game: QuizState, name: str) -> SideScore:
    player = game["players"][name]
    return SideScore(
        seat=name,
        name=name,
        figures=[Figure("BP", player["bp"]), Figure("Right", player["right"], player["asked"])],
        marks=[] if player["base"] else ["base fallen"],
        pieces=[_piece(unit, game["units"][unit]) for unit in state.units_of(game, name)],
        to_play=not game["over"] and game.get("to_play") == name,
    )


def _rows(side: SideScore) -> Iterator[tuple[object, ...]]:
    """A row for each unit, with the player's own figures in the first."""
    player = (side.name, *(each.text for each in side.figures))
    if not side.pieces:
        yield (*player, ", ".join(side.marks) or "no units", "", "", "", "")
    for piece in side.pieces:
        yield (*player, piece.name, *(each.text for each in piece.figures), ", ".join(piece.marks))
        player = ("", "", "")


def _progress(game: QuizState) -> str:
    if game["over"]:
        return f"{game['winner']} wins" if "winner" in game else "over"
    if "to_play" in game:
        return f"turn {game['turn']}, {game['to_play']} to play"
    return f"turn {game['turn']}"


def board(whole: values.Data, rules: HouseRules) -> Result:
    game = QUIZ.of(whole)
    sides = [_side(game, name) for name in game["order"]]
    rows = [row for side in sides for row in _rows(side)]
    grids = [Grid(_HEADERS, rows, audience=EVERYONE)] if rows else []
    keys = ("difficulty", "size", "turn", "to_play", "winner", "over")
    data = {key: game.get(key) for key in keys}
    data["players"] = {
        player: {
            **game["players"][player],
            "units": {name: game["units"][name] for name in state.units_of(game, player)},
        }
        for player in game["order"]
    }
    verdict = f"Quiz ({game['difficulty'].title()}): {_progress(game)}"
    return Result(verdict, data=data, blocks=[Scoreboard(sides, grids, EVERYONE)])


_ATTACKS = ("quiz.attack", "quiz.base")


def spotlight(so_far: GameSoFar) -> Spotlight:
    game, event = QUIZ.of(so_far.state), so_far.latest(*_ATTACKS, "quiz.turn", "quiz.end")
    attacked = event["kind"] in _ATTACKS
    if game["over"]:
        # An attack that ends the match still shows how its last question was judged.
        blocks = so_far.ruling(event).blocks if attacked and event is so_far.events[-1] else ()
        judged = [block for block in blocks if isinstance(block, Judgement)][-1:]
        verdict = f"Match over. {leaders(game)}".strip()
        result = Result(verdict, blocks=[*judged, *ranking_grids(game)])
        return Spotlight(result, 0 if attacked else event["n"])
    if attacked or (event["kind"] == "quiz.turn" and event is so_far.events[-1]):
        return Spotlight(so_far.ruling(event), event["n"])
    if "to_play" not in game:
        return Spotlight(Result("Waiting for the players."))
    return Spotlight(Result(f"Turn {game['turn']}: {game['to_play']} to play."))

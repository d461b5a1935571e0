"""Following the games' players and pieces from one state to another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee import games
from referee.core.result import Change, HouseRules, changed, shown
from referee.core.stats import THE_GAME, Fact, renamed
from referee.core.table import Moment, Timeline
from referee.core.values import Data, among, folded, match, matches
from referee.engine.checks import check
from referee.engine.rulebook import house_rules

_ABSENT = "not in play"


class Part(NamedTuple):
    """How something stood on either side of an event. It has no facts while not in play."""

    before: Sequence[Fact]
    after: Sequence[Fact]


class _Appearance(NamedTuple):
    game: str
    name_before: str
    name_after: str
    moment: Moment


@dataclass(eq=False)
class _Piece:
    """A piece whose name changes as it moves, and may be borne by another piece later."""

    name: str = ""
    gone_in: int = 0
    appearances: list[_Appearance] = field(default_factory=list)

    @property
    def label(self) -> str:
        """A name that means this piece and no other."""
        return f"{self.name} (gone in event {self.gone_in})" if self.gone_in else self.name


class Followed(NamedTuple):
    name: str
    parts: dict[int, Part]
    """By event number, how it stood before and after."""
    namesakes: Sequence[str] = ()
    """The other pieces that once had the name that was asked for."""


class Cast:
    """Everything that took part in a night. Names that differ only in letter case are one."""

    def __init__(self, timeline: Timeline) -> None:
        self._appearances: defaultdict[str, list[_Appearance]] = defaultdict(list)
        self._rules: dict[tuple[str, int, int], HouseRules] = {}
        self._in_play: defaultdict[str, dict[str, _Piece]] = defaultdict(dict)
        self._bearers: defaultdict[str, list[_Piece]] = defaultdict(list)
        """The pieces that have had each name, the latest last."""
        state = timeline.opening
        for moment in timeline.moments():
            state = moment.after
            if game := games.game_of(moment.event["kind"]):
                self._note(game, moment)
        begun = [game for game in self._in_play if game in state]
        idle = [name for game in begun for name in games.load(game).roster.names(state)]
        named = (*idle, *self._appearances, *self._bearers)
        spellings = {folded(name): name for name in named if name}
        self.names = list(spellings.values())

    def _note(self, game: str, moment: Moment) -> None:
        new_names = renamed(moment)
        for old, new in new_names.items():
            self._appearances[old].append(_Appearance(game, old, new, moment))
            self._appearances[new] += [each for each in self._appearances[old] if each.game == game]
        took_part = set(games.load(game).roster.took_part(moment))
        pieces = self._note_pieces(game, moment, took_part)
        for name in took_part.difference(pieces, new_names, new_names.values()):
            self._appearances[name].append(_Appearance(game, name, name, moment))

    def _note_pieces(self, game: str, moment: Moment, took_part: set[str]) -> set[str]:
        """Follow the pieces through an event, and give the names of those that it touched."""
        in_play, before = self._in_play[game], moment.before
        if games.starts(moment.event["kind"]):
            before = {}
            while in_play:
                in_play.popitem()[1].gone_in = moment.event["n"]
        pairs = list(games.load(game).roster.pieces(before, moment.after))
        stayed = (took_part & in_play.keys()).difference(*pairs)
        pairs += [(name, name) for name in stayed]
        pieces = [in_play.pop(old, _Piece()) for old, _ in pairs]
        for piece, (old, new) in zip(pieces, pairs, strict=True):
            if old in took_part or new in took_part:
                piece.appearances.append(_Appearance(game, old, new, moment))
            if not new:
                piece.gone_in = moment.event["n"]
                continue
            in_play[new] = piece
            if new != piece.name:
                piece.name = new
                self._bearers[new].append(piece)
        return {name for pair in pairs for name in pair}

    def follow(self, text: str) -> Followed:
        """The player or piece that was meant. A name that several pieces had means the latest."""
        pieces = {piece.label: piece for each in self._bearers.values() for piece in each}
        found = matches(text, self.names) or matches(text, pieces)
        found = found or [match(text, self.names, "player, team, piece or tile")]  # it refuses
        meant = ([each.label for each in self._bearers.get(n, ())] or [n] for n in found)
        labels = [label for each in meant for label in each]
        if len(found) > 1:
            labels = [among(text, list(dict.fromkeys(labels)))]
        name, *namesakes = dict.fromkeys(reversed(labels))
        if name in pieces:
            return Followed(name, self._parts(pieces[name].appearances), namesakes)
        alike = (each for known, each in self._appearances.items() if folded(known) == folded(name))
        return Followed(name, self._parts([appearance for each in alike for appearance in each]))

    def _parts(self, appearances: Sequence[_Appearance]) -> dict[int, Part]:
        return {
            moment.event["n"]: Part(
                self._facts(game, moment.before, name_before),
                self._facts(game, moment.after, name_after),
            )
            for game, name_before, name_after, moment in appearances
        }

    def _facts(self, game: str, state: Data, name: str) -> Sequence[Fact]:
        if game not in state or not name:
            return ()
        # Moments share these two tables until a rule changes.
        key = game, id(state["house"]), id(state[game].get("rules"))
        if key not in self._rules:
            self._rules[key] = house_rules(game, state, {})
        return games.load(game).roster.facts(state, self._rules[key], name)


def part_in_words(part: Part) -> str:
    """Such as "ready → exhausted, damage 0 → 2, ATK 1"."""
    if not (part.before or part.after):
        return ""
    if not (part.before and part.after):
        return f"{_row(part.before)} → {_row(part.after)}"
    words = []
    for fact, was, now in _paired(part):
        value = shown(now) if was == now else f"{shown(was)} → {shown(now)}"
        if was != now or _worth_saying(fact):
            words.append(f"{fact.label} {value}".strip())
    return ", ".join(words)


def table_changes(before: Data, after: Data) -> list[Change]:
    """What to put right on the real table, in the words that rulings use."""
    changes: list[Change] = []
    for game in games.GAMES:
        changes += changed(f"{game.title()} game begun", game in before, game in after)
        if game in before and game in after:
            changes += _game_changes(game, before, after)
    return changes


def _game_changes(name: str, before: Data, after: Data) -> list[Change]:
    game = games.load(name)
    sections = ["house", *(section.name for section in game.sections)]
    if all(before.get(section) == after.get(section) for section in sections):
        return []
    for state in (before, after):
        check(game, state)
    old_rules, new_rules = house_rules(name, before, {}), house_rules(name, after, {})
    changes = []
    roster = game.roster
    earlier_name = {new: old for old, new in roster.pieces(before, after) if old and new}
    followed = set(earlier_name.values())
    others = [thing for thing in roster.names(before) if thing not in followed]
    for thing in dict.fromkeys([*roster.names(after), *others]):
        part = Part(
            roster.facts(before, old_rules, earlier_name.get(thing, thing)),
            roster.facts(after, new_rules, thing),
        )
        if thing == THE_GAME or (part.before and part.after):
            for fact, was, now in _paired(part):
                changes += changed(fact.title, was, now)
        elif part.after:
            changes.append(Change(thing, _ABSENT, _row(part.after)))
        elif part.before:
            changes.append(Change(thing, "in play", _ABSENT))
    return changes


def _paired(part: Part) -> list[tuple[Fact, object, object]]:
    """Each fact, with its value before and after."""
    was = {fact.label or fact.title: fact.value for fact in part.before}
    now = {fact.label or fact.title: fact.value for fact in part.after}
    facts = {fact.label or fact.title: fact for fact in (*part.before, *part.after)}
    return [(fact, was.get(key), now.get(key)) for key, fact in facts.items()]


def _worth_saying(fact: Fact) -> bool:
    """A row gives every number, even 0, but not what a piece lacks."""
    return fact.value is not False and fact.value not in (None, "")


def _row(facts: Sequence[Fact]) -> str:
    said = (f"{fact.label} {shown(fact.value)}".strip() for fact in facts if _worth_saying(fact))
    return ", ".join(said) if facts else _ABSENT

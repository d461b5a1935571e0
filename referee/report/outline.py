"""What the report says, whatever form it is given."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from referee import games
from referee.core.changes import applied
from referee.core.display import Grid, Paragraph, ReportBlock
from referee.core.names import counted
from referee.core.story import Chapter, Moment, Play
from referee.engine import rulebook
from referee.engine.checks import check
from referee.engine.settings import house_rules
from referee.session.history import BOOKKEEPING, History


class Section(NamedTuple):
    title: str
    blocks: list[ReportBlock]


class Outline(NamedTuple):
    title: str
    subtitle: str
    results: list[tuple[str, Chapter]]
    sections: list[Section]


def _moments(history: History) -> list[Moment]:
    moments, state = [], history.state_after(())
    for event in history.timeline():
        after = applied(state, event)
        moments.append(Moment(event, state, after))
        state = after
    return moments


def _chapters(moments: list[Moment]) -> list[tuple[str, Chapter]]:
    plays: defaultdict[str, list[list[Moment]]] = defaultdict(lambda: [[]])
    for moment in moments:
        if game := games.game_of(moment.event["kind"]):
            if moment.verb == "start" and game in moment.before:
                plays[game].append([])
            plays[game][-1].append(moment)
    chapters = []
    for game, each in plays.items():
        write = games.load(game).chapter
        for number, played in enumerate(each, 1):
            for moment in played:
                check(games.load(game), moment.after)
            title = rulebook.page(game)["title"]
            if len(each) > 1:
                title += f", game {number}"
            chapters.append((title, write(Play(played, house_rules(game, played[-1].after, {})))))
    return chapters


def outline(history: History, name: str) -> Outline:
    moments = _moments(history)
    chapters = _chapters(moments)
    sections = [Section(title, [Paragraph(each.result), *each.blocks]) for title, each in chapters]
    notes = [moment for moment in moments if moment.event["kind"] == "note"]
    if actions := [
        (m.inputs["text"], m.inputs.get("owner") or "Nobody yet")
        for m in notes
        if m.inputs.get("action")
    ]:
        homes = [s for s, (_, each) in zip(sections, chapters, strict=True) if each.takes_actions]
        if not homes:
            sections.append(Section("To follow up", []))
        (homes or sections)[-1].blocks.append(
            Grid(("Action", "Owner"), actions, "Follow-up actions")
        )
    remarks = [
        (f"{moment.event['at']:%H:%M}", words)
        for moment in moments
        for words in (_noted(moment), moment.event.get("note"))
        if words
    ]
    if remarks:
        sections.append(Section("Notes", [Grid((), remarks)]))
    if history.events:
        sections.append(Section("How it was ruled", _fine_print(history, moments)))
    began = history.events[0]["at"] if history.events else history.header.get("created")
    date = f"{began:%A} {began.day} {began:%B %Y} · " if began else ""
    return Outline(
        history.header.get("title") or name,
        date + counted(len(moments), "event"),
        chapters,
        sections,
    )


def _noted(moment: Moment) -> str:
    plain_note = moment.event["kind"] == "note" and not moment.inputs.get("action")
    return str(moment.inputs["text"]) if plain_note else ""


def _fine_print(history: History, moments: list[Moment]) -> list[ReportBlock]:
    keys = {key.name: key for game in games.GAMES for key in rulebook.keys(game)}

    def means(key: str) -> str:
        return keys[key].means if key in keys else ""

    house = [
        (key, rulebook.spelled(v), means(key)) for key, v in sorted(history.state["house"].items())
    ]
    decided = Counter[tuple[str, str]]()
    for moment in moments:
        own = moment.event.get("rule", {})
        house += [
            (k, rulebook.spelled(v), f"For event {moment.event['n']} only") for k, v in own.items()
        ]
        for key in moment.event.get("decided", ()):
            game, _, name = key.partition(".")
            if key not in keys:
                decided[key, ""] += 1
            elif key not in own and key not in moment.after["house"]:
                value = moment.after["data"][game]["defaults"].get(name, keys[key].default)
                decided[f"{means(key)} ({key})", rulebook.spelled(value)] += 1
    corrections = [
        (f"{event['at']:%H:%M}", event["summary"])
        for event in history.events
        if event["kind"] in BOOKKEEPING
    ]
    return [
        _listed(("Key", "Value", "Meaning"), house, "House rules in force"),
        _listed(
            ("Not the game's own word", "Value", "Events"),
            [(*each, count) for each, count in sorted(decided.items())],
            "Assumed numbers and rulings that decided something",
        ),
        _listed((), corrections, "Corrections"),
    ]


def _listed(headers: tuple[str, ...], rows: Sequence[Sequence[object]], title: str) -> Grid:
    return Grid(headers, rows, title) if rows else Grid((), [("None.",)], title)

"""`rules` and `rules set`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from referee.core import values
from referee.core.command import command
from referee.core.display import Block, Grid, Heading, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import YES_NO, Field, Inputs, Option, Syntax, Takes, each, several
from referee.core.form import Form
from referee.core.result import Result, Setting, Standing, Step, changed, flattened, in_verdict
from referee.core.table import HOUSE, Table
from referee.core.values import Data, counted, folded, listed, suggestion
from referee.engine import rulebook
from referee.engine.requests import SessionCall, session_command
from referee.engine.rulebook import KeyEntry, Rule, Term, house_rules, spelled
from referee.games import GAMES

TOPIC = several(
    Field(
        "topic",
        'A game, a word, a rule such as K9, "glossary" or "keys"',
        values.note,
        Syntax.ARGUMENT,
    )
)


def _read_settings(raw: Any) -> dict[str, Setting]:
    """Read house rules. They may have spaces round the equals sign, as `rules` prints them."""
    if isinstance(raw, Mapping):
        return rulebook.typed_settings(raw)
    text = re.sub(r"\s*=\s*", "=", " ".join(each(str)(raw))).strip(" ,")
    return rulebook.typed_settings(re.split(r"[\s,]+(?=[\w.-]+=)", text))


_VALUE = Field("value", "Its new value", str, Syntax.PASSING)
SETTINGS = Field(
    "settings",
    "House rules, each as KEY=VALUE",
    _read_settings,
    Syntax.ARGUMENTS,
    spell=lambda settings: [f"{key}={spelled(value)}" for key, value in settings.items()],
)
_STANDINGS = {Standing.RULING: " (our ruling)", Standing.ASSUMED: " (assumed)"}


def _terms(topic: str) -> list[Term]:
    """The glossary's entries for a word, in the singular or the plural; or all of them."""
    if topic in ("glossary", "words"):
        return rulebook.glossary()
    found = []
    for term in rulebook.glossary():
        words = folded(term.word), *folded(term.word).split()
        if any(word.removesuffix("s") == topic.removesuffix("s") for word in words):
            found.append(term)
    return found


def _found(topic: str) -> tuple[list[Rule], list[KeyEntry]]:
    rules = [rule for game in GAMES for rule in rulebook.rules(game)]
    keys = [key for game in GAMES for key in rulebook.keys(game)]
    if topic in ("", "keys"):
        return [], keys
    if topic in GAMES:
        return rulebook.rules(topic), rulebook.keys(topic)
    if exact := [rule for rule in rules if folded(rule.id) == topic]:
        return exact, [key for key in keys if folded(key.rule) == topic]
    word = re.compile(rf"(?<![a-z0-9]){re.escape(topic)}")
    by_word = [rule for rule in rules if word.search(folded(f"{rule.title} {rule.text}"))]
    by_key = [key for key in keys if word.search(folded(f"{key.name} {key.means}"))]
    if not (by_word or by_key or _terms(topic)):
        words = [*(term.word for term in rulebook.glossary()), *(rule.title for rule in rules)]
        hint = suggestion(topic, list(dict.fromkeys([*GAMES, "keys", *words])))
        raise BadInput(f"No rule mentions {values.quoted(topic)}. {hint}")
    return by_word, by_key


@session_command("rules", "K9", (TOPIC,), key="?")
def rules(night: SessionCall) -> Result:
    """Look up a game, a rule or a word, and see the house-rule keys.

    `referee rules set KEY=VALUE` changes a house rule from then on.
    """
    topic = folded(" ".join(night.form.ask(TOPIC, [])))
    terms, (found, keys) = _terms(topic), _found(topic)
    now = _values(night.state, night.rule)
    verdict = f"{counted(len(found), 'rule')} and {counted(len(keys), 'house-rule key')}."
    blocks: list[Block] = []
    if terms:
        verdict = f"{counted(len(terms), 'glossary entry', 'glossary entries')}, {verdict}"
        rows = [(f"{t.word} ({t.game})" if t.game in GAMES else t.word, t.means) for t in terms]
        blocks.append(Grid((), rows))
    if found:
        rows = [(r.id, f"{r.title}{_STANDINGS.get(r.standing, '')}. {r.text}") for r in found]
        blocks += [Grid(("", ""), rows), *where_printed(found)]
    if keys:
        blocks.append(Heading("House-rule keys"))
        blocks += [line for key in keys for line in _described(key, now[key.name])]
    if topic in GAMES:
        verdict = rulebook.page(topic)["title"]
        blocks.insert(0, Paragraph(rulebook.page(topic)["about"]))
    elif not topic:
        games = Grid(("", ""), [(game, rulebook.page(game)["about"]) for game in GAMES])
        more = Advice("Each game, rule and word has a page.", Remedy("read one", "rules", "K9"))
        verdict, blocks = "The four games", [games, *blocks, Paragraph(more)]
    data = {
        "glossary": [term._asdict() for term in terms],
        "rules": [rule._asdict() for rule in found],
        "keys": [
            {"key": name, "rule": rule, "means": means, "default": default, "value": now[name]}
            for name, rule, means, default in keys
        ],
    }
    return Result(verdict, data=data, blocks=blocks)


def _values(state: Data, rule: Data) -> dict[str, object]:
    """The value that each house rule has now, by its full key."""
    by_game = {game: dict(house_rules(game, state, rule).settings) for game in GAMES}
    return dict(flattened(by_game))


def where_printed(found: Sequence[Rule]) -> list[Block]:
    """The headings under which a player finds these rules in the game's own, if it has any."""
    under: dict[str, list[str]] = {}
    for rule in found:
        if rule.heading:
            under.setdefault(rule.heading, []).append(rule.id)
    places = "; ".join(f"{listed(ids)} under “{heading}”" for heading, ids in under.items())
    return [Paragraph(f"The game's own rules print {places}.")] if under else []


def _described(key: KeyEntry, value: object) -> list[Block]:
    style = Style.PLAIN if value == key.default else Style.HOUSE_RULE
    return [
        Paragraph(f"{key.name} = {spelled(value)}", style, 2),
        Paragraph(f"{key.means} ({key.rule}; default {spelled(key.default)})", Style.ASIDE, 6),
    ]


def ask_settings(form: Form) -> None:
    """Offer every key with the value that it has now, those of the games in play first."""
    now, games = _values(form.state, {}), sorted(GAMES, key=lambda game: game not in form.state)
    means = {key.name: key.means for game in games for key in rulebook.keys(game)}
    options = [
        Option(name, f"{name} = {spelled(now[name])}.", about=f"{means[name]}.") for name in means
    ]

    def read(raw: Any) -> dict[str, Setting] | str:
        is_key = isinstance(raw, str) and raw in means
        return raw if is_key else _read_settings(raw)

    field = SETTINGS.reading(read)._replace(takes=Takes.NAME)
    chosen = form.ask(field, text="Which rule?", options=options, other="Type KEY=VALUE")
    if isinstance(chosen, str):
        value = now[chosen]
        setting = _VALUE.reading(lambda raw: rulebook.setting(chosen, raw)[1])
        choices = YES_NO if isinstance(value, bool) else ()
        new = form.ask(setting, text=f"{means[chosen]} (now {spelled(value)})", options=choices)
        form.keep(SETTINGS, {chosen: new})


@command("rules.set", "quiz.miss_hp=1", (SETTINGS,), ask=ask_settings)
def set_rules(table: Table, inputs: Inputs) -> Result:
    """Change house rules from now on. Earlier events stay as they were ruled."""
    settings = inputs[SETTINGS]
    house = table.section(HOUSE, {})
    changes, steps = [], []
    for name, value in settings.items():
        key = next(key for key in rulebook.keys(name.partition(".")[0]) if key.name == name)
        changes += changed(name, spelled(house.get(name, key.default)), spelled(value))
        steps.append(Step(key.rule, f"{key.means}.", Standing.HOUSE))
        house[name] = value
    said = ", ".join(f"{name} = {spelled(value)}" for name, value in settings.items())
    return Result(f"From now on: {said}.", in_verdict(changes), steps, {"settings": settings})

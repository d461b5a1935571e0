"""Exercise files: finding one, and reading it."""

import re
from pathlib import Path

from referee.core import values
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.names import match
from referee.files.builtin import data_path
from referee.files.text import decode, read_bytes
from referee.files.toml import parse_toml
from referee.games.situation.exercise_format import Exercise, exercise_in

MOST_BYTES = 1_000_000


def built_in() -> dict[str, Path]:
    return {file.stem: file for file in sorted(data_path("exercises").glob("*.toml"))}


def locate(raw: object) -> str:
    """A built-in exercise's full name, or the path of a file."""
    text = values.file_name(raw)
    if text in built_in() or re.search(r"[./\\]", text) or Path(text).is_file():
        return text
    words = {f"{name}: {read(name)['title']}": name for name in built_in()}
    return words[match(text, words, "exercise file or built-in exercise")]


def source(name: str) -> str:
    """The text of a built-in exercise or of a file. A built-in name never means a file."""
    raw = read_bytes(built_in().get(name, Path(name)))
    if len(raw) > MOST_BYTES:
        raise BadInput(f"{name} is over an exercise's limit of 1 MB; split it in two.")
    return decode(raw, name)


def read(name: str) -> Exercise:
    advice = 'Put text in straight quotes, "like this", and text of several lines in """.'
    document = parse_toml(_unpasted(source(name)), name, advice)
    try:
        return exercise_in(document, Path(name).stem)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def with_its_rules(name: str, exercise: Exercise, rules: HouseRules) -> HouseRules:
    """The house rules of a game of this exercise. A fault in its [rules] is refused."""
    try:
        return rules.with_own(exercise.get("rules", {}))
    except BadInput as error:
        raise BadInput(f"{name}: [rules]: {error}") from None


def _unpasted(text: str) -> str:
    """Without what pasting from a page or a chat brings along: code fences and no-break spaces."""
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    return "\n".join("" if line.strip() in ("```", "```toml") else line for line in lines)

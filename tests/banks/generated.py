"""Question files in awkward but ordinary layouts, each with the truth about what it holds."""

import csv
import io
from random import Random
from typing import NamedTuple

CATEGORIES = ("Art", "Maps", "Sport", "Music", "Film", "Natural history", "Food", "Books", "Law")
LEVELS = (("easy", "medium", "hard"), ("1", "2", "3"))
POINTS = (("1", "2", "3"), ("1",), ("10", "20", "50"), ("1", "2", "3", "4", "5"))
HEADERS = {
    "English": ("ID", "Category", "Level", "Points", "Question", "Answer", "Option {n}", "Wrong {n}"),
    "lettered": ("No", "Topic", "Difficulty", "Score", "Question", "Correct", "{a}", "Incorrect {n}"),
    "German": ("Nr", "Kategorie", "Stufe", "Punkte", "Frage", "Antwort", "Wahl {a}", "Falsch {n}"),
    "French": ("Numéro", "Thème", "Niveau", "Points", "Question", "Solution", "Choix {n}", "Faux {n}"),
    "Spanish": ("Id", "Tema", "Nivel", "Puntos", "Pregunta", "Correcta", "{ordinal}", "Mala {n}"),
}  # fmt: skip
ORDINALS = ("Primera", "Segunda", "Tercera", "Cuarta", "Quinta")
ROLES = ("id", "category", "level", "points", "question", "answer", "choice", "wrong")


class Question(NamedTuple):
    text: str
    answer: str
    choices: frozenset[str]


class Written(NamedTuple):
    name: str
    text: str
    truth: list[Question]
    header: str
    """A key of HEADERS, or "none"."""


def _word(rng: Random) -> str:
    return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(3)).title()


def _choices(rng: Random, count: int, numbers: str) -> list[str]:
    if numbers == "small" or (numbers == "some" and rng.random() < 0.3):
        return [str(n) for n in rng.sample(range(1, count + rng.choice((1, 1, 4))), count)]
    if numbers == "large":
        return [str(n) for n in rng.sample(range(10, 3000), count)]
    return [" ".join(_word(rng) for _ in range(rng.choice((1, 1, 2, 3)))) for _ in range(count)]


def written(seed: int) -> Written:
    rng = Random(seed)
    style = rng.choice(("open", "open", "letter", "letter", "from 0", "from 1", "text", "wrong"))
    numbers = rng.choice(("none", "none", "none", "some", "small", "large"))
    count, asks = rng.choice((3, 4, 4, 4, 5)), rng.random() < 0.75
    offered = {"open": [], "wrong": [("wrong", n) for n in range(count - 1)]}.get(
        style, [("choice", n) for n in range(count)]
    )
    groups = [[("question", 0)], offered, [("answer", 0)]]
    if rng.random() < (0.8 if style == "wrong" else 0.15):
        groups = [groups[0], groups[2], groups[1]]
    for extra in ("category", "level", "points", "id"):
        if rng.random() < 0.3:
            first = extra == "id" and rng.random() < 0.8
            groups.insert(0 if first else rng.randint(0, len(groups)), [(extra, 0)])
    columns = [column for group in groups for column in group]
    categories = rng.sample(CATEGORIES, rng.randint(1, len(CATEGORIES)))
    levels, points, code = rng.choice(LEVELS), rng.choice(POINTS), rng.choice(("{}", "Q{}"))
    size = rng.choice((8, 8, 10, 12, 20, 30))
    stray = rng.randrange(size) if style.startswith("from") and rng.random() < 0.2 else None
    rows, truth = [], []
    for n in range(size):
        choices, right = _choices(rng, count, numbers), rng.randrange(count)
        name = _word(rng) + _word(rng).lower()
        text = f"What lies beside {name}?" if asks else f"Name the neighbour of {name}"
        answer = {"letter": "ABCDE"[right], "from 0": right, "from 1": right + 1}
        if n == stray:  # a number that fits only the other way of counting
            answer = {"from 0": count, "from 1": 0}
        else:
            truth.append(Question(text, choices[right], frozenset(choices if offered else ())))
        cells = {
            "id": [code.format(n + 1)],
            "category": [rng.choice(categories)],
            "level": [rng.choice(levels)],
            "points": [rng.choice(points)],
            "question": [text],
            "answer": [answer.get(style, choices[right])],
            "choice": choices,
            "wrong": choices[:right] + choices[right + 1 :],
        }
        rows.append([cells[role][at] for role, at in columns])
    header = rng.choice(("English", "English", "lettered", *HEADERS, "none", "none", "none"))
    if header != "none":
        names = dict(zip(ROLES, HEADERS[header], strict=True))
        titles = [names[r].format(n=n + 1, a="ABCDE"[n], ordinal=ORDINALS[n]) for r, n in columns]
        rows.insert(0, titles)
    if rng.random() < 0.25:
        # Above bare rows that have no question marks, a title in two cells is one more question.
        has_date = (asks or header in ("English", "lettered")) and rng.random() < 0.5
        rows.insert(0, ["Friday night pub quiz", *["March 2026"] * has_date])
    separator, file = rng.choice(",,;\t|"), io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return Written("bank.tsv" if separator == "\t" else "bank.csv", file.getvalue(), truth, header)

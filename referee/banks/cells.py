"""From the values in a row or a record to an entry."""

import ast
import re
import warnings
from collections.abc import Sequence

from referee.banks.columns import Layout, usual
from referee.banks.entry import PICTURE, Entry, Found, fold
from referee.banks.markup import ENTITY, unescape
from referee.banks.question import Skipped
from referee.files.rows import cell_text
from referee.files.sheets import name_key

Value = str | list[str]

_ABOUT_A_PICTURE = re.compile(r"\b(?:this|these|here|shown|pictured?|image|photo|diagram)\b", re.I)


def make_entry(where: str, layout: Layout, values: Sequence[Value]) -> Found:
    def read(field: str, lists: bool = False) -> list[str]:
        found: list[str] = []
        for column in layout.fields[field]:
            value = values[column] if column < len(values) else ""
            if isinstance(value, list):
                found += value
            else:
                found += split_list(value) if lists else [value]
        return found

    def first(field: str) -> str:
        return next(filter(None, read(field)), "")

    text = " ".join(filter(None, read("question")))
    if first("picture") and _ABOUT_A_PICTURE.search(text):  # other pictures are decoration
        return Skipped(where, PICTURE)
    answers = tuple(filter(None, read("answer")))
    choices = read("choices", lists=len(layout.fields["choices"]) == 1)
    wrong = [choice for choice in read("wrong", lists=_wrong_is_a_list(layout)) if choice]
    entry = Entry(where, text, answers, (), first("domain"), first("tier"))
    entry = entry._replace(explanation=" ".join(filter(None, read("explanation"))))
    kind = name_key(first("type"))
    unread = (values[column] if column < len(values) else "" for column in layout.unread)
    entry = entry._replace(unread=tuple(v if isinstance(v, str) else "\n".join(v) for v in unread))
    if any(choices) and (kind == "typing" or (kind == "fillintheblank" and not answers)):
        return entry._replace(answers=tuple(filter(None, choices)))  # as Blooket and Quizizz do
    if any(choices):
        return entry._replace(
            choices=tuple(choices),
            answered_by="position" if layout.by_position else "either",
            labels=layout.labels if len(layout.labels) == len(choices) else (),
            counts_from=layout.counts_from,
            needs_all=not layout.any_one and _is_one_cell(layout, values),
        )
    if wrong:
        return entry._replace(choices=_together(answers, wrong))
    if layout.by_position and answers:
        return Skipped(where, "its answer is a position, but it has no choices")
    return entry


def _is_one_cell(layout: Layout, values: Sequence[Value]) -> bool:
    """Whether the answers stand in one cell, and are not a list of those that are accepted."""
    filled = [n for n in layout.fields["answer"] if n < len(values) and values[n]]
    if len(filled) != 1:
        return False
    name = name_key(layout.names[filled[0]]) if filled[0] < len(layout.names) else ""
    return "accept" not in name and not (name == "answers" and isinstance(values[filled[0]], list))


def split_list(cell: str) -> list[str]:
    """Several values kept in one cell."""
    if cell.startswith("[") and (items := _list_literal(cell)) is not None:
        return items
    # The ";" that ends "&amp;" parts nothing.
    held = ENTITY.sub(lambda e: e[0][:-1] + "\0" if e[0] != unescape(e[0]) else e[0], cell)
    for separator in ("\n", "|", ";", ", ", ",", " / "):
        if separator in held:
            return [item.strip().replace("\0", ";") for item in held.split(separator)]
    return [cell]


def _list_literal(cell: str) -> list[str] | None:
    """A list as JSON or a data frame writes it into a cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(cell)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
    return [cell_text(item) for item in items] if isinstance(items, list) else None


def _wrong_is_a_list(layout: Layout) -> bool:
    """A column called "Incorrect answers" holds several; "Incorrect answer" holds just one."""
    columns = layout.fields["wrong"]
    if len(columns) != 1 or columns[0] >= len(layout.names):
        return False
    name = layout.names[columns[0]]
    return usual(name)[0] == "wrong" and name_key(name).endswith("s")


def _together(right: Sequence[str], wrong: Sequence[str]) -> tuple[str, ...]:
    """Choices in an order that does not give the answer away where they are not shuffled."""
    choices = [*right, *wrong]
    if sorted(map(fold, choices)) == ["false", "true"]:
        return tuple(sorted(choices, key=fold, reverse=True))
    if any("of the above" in choice.lower() for choice in choices):
        choices.sort(key=lambda choice: ("of the above" in choice.lower(), choice))
    return tuple(choices)

"""A list of events as a table of the report."""

from collections.abc import Sequence

from referee.core.display import Grid
from referee.core.story import Moment


def any_noted(moments: Sequence[Moment]) -> bool:
    return any("note" in moment.event for moment in moments)


def event_grids(
    title: str, moments: Sequence[Moment], *, numbered: bool = False, stage: str = ""
) -> list[Grid]:
    """One table with a row for each event, or no table if there are no events.

    It has a column of notes if any event has one. `stage` is left off the start of each summary.
    """
    columns: dict[str, list[object]] = {}
    if numbered:
        columns["Event"] = [moment.event["n"] for moment in moments]
    columns["What happened"] = [moment.summary.removeprefix(stage) for moment in moments]
    if any_noted(moments):
        columns["Note"] = [moment.event.get("note", "") for moment in moments]
    headers = list(columns) if len(columns) > 1 else []
    return [Grid(headers, list(zip(*columns.values(), strict=True)), title)] if moments else []

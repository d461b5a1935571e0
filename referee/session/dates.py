"""A date as people type it, at a prompt or in a session file."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from referee.core.errors import BadInput
from referee.core.values import quoted

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tomorrow": 1, "next week": 7}
_MONTH_ORDERS = ("%d %m", "%m %d", "%d %b", "%b %d", "%d %B", "%B %d")
_LIKELY_YEARS = 5
"""26-02-01 is not in 2001."""
_YEAR_FIRST = ("%Y %m %d", "%Y %b %d", "%Y %B %d", "%y %m %d")


def read_day(raw: object, today: date) -> date:
    """Read a typed date. A weekday, or a day with no year, is the next one to come."""
    text = " ".join(str(raw).casefold().split())
    if text in _DAYS_AHEAD:
        return today + timedelta(_DAYS_AHEAD[text])
    if ahead := re.fullmatch(r"in ([0-9]{1,3}) (day|week)s?", text):
        return today + timedelta(int(ahead[1]) * (7 if ahead[2] == "week" else 1))

    text = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b|\b(of|the|on|by|this|next)\b", " ", text)
    words = ["sep" if word == "sept" else word for word in re.findall(r"[a-z]+|[0-9]+", text)]
    weekday = _weekday(words[0]) if words else None
    if weekday is not None and len(words) == 1:
        return today + timedelta((weekday - today.weekday() - 1) % 7 + 1)

    readings = sorted(_readings(" ".join(words if weekday is None else words[1:]), today))
    if not readings:
        raise BadInput(f"{quoted(raw)} is not a date; write 2026-02-01, 1 Feb 2026 or friday.")
    if len(readings) > 1:
        either = " or ".join(f"{day.day} {day:%B %Y}" for day in readings)
        raise BadInput(f"{quoted(raw)} could be {either}; write the month's name.")
    if weekday not in (None, readings[0].weekday()):
        raise BadInput(f"{quoted(raw)} names the wrong day: {readings[0]} is a {readings[0]:%A}.")
    return readings[0]


def stored_day(raw: object, written: date) -> object:
    """A day in a file as an ISO date, read as on the day that it was written.

    Anything that is not one certain day is given back as it is.
    """
    if isinstance(raw, date):
        return raw.isoformat()[:10]
    if isinstance(raw, str) and raw:
        with suppress(ValueError):
            return datetime.fromisoformat(raw).date().isoformat()
        with suppress(BadInput, OverflowError):
            return read_day(raw, written).isoformat()
    return raw


def stored_time(raw: object) -> object:
    """A date and time in a file, with its zone. A day alone means its midnight in this zone.

    Anything that is not one certain time is given back as it is.
    """
    if isinstance(raw, datetime) and raw.tzinfo:  # as referee wrote it, in every event of a file
        return raw
    with suppress(BadInput, ValueError, OverflowError, OSError):
        if isinstance(raw, date | str):
            found = raw if isinstance(raw, datetime) else _read_time(str(raw))
            return found if found.tzinfo else found.astimezone()
    return raw


def _read_time(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    clock = re.search(r"\b([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?$", text)
    day = text[: clock.start()] if clock else text
    year = re.search(r"\b[0-9]{4}\b", day)
    if year is None:
        raise ValueError("it has no year")
    hour, minute, second = map(int, clock.groups("0")) if clock else (0, 0, 0)
    return datetime.combine(read_day(day, date(int(year[0]), 1, 1)), time(hour, minute, second))


def _weekday(word: str) -> int | None:
    for number, name in enumerate(_WEEKDAYS):
        if len(word) >= 3 and name.startswith(word):
            return number
    return None


def _readings(text: str, today: date) -> set[date]:
    found = {_parsed(text, layout) for layout in _YEAR_FIRST}
    for order in _MONTH_ORDERS:
        found |= {_parsed(text, f"{order} {year}") for year in ("%Y", "%y")}
        for year in (today.year, today.year + 1):
            day = _parsed(f"{text} {year}", f"{order} %Y")
            if day and day >= today:
                found.add(day)
                break
    days = {day for day in found if day}
    return {day for day in days if abs(day.year - today.year) <= _LIKELY_YEARS} or days


def _parsed(text: str, layout: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(text, layout).date()
    return None

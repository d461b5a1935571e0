"""A command's result as one JSON object."""

import json
from fractions import Fraction
from typing import Any

from referee.core.result import Step
from referee.engine.walkthrough import Done


def text(done: Done) -> str:
    result = done.result
    found: dict[str, Any] = {"verdict": result.verdict, **result.data}
    if "summary" in done.entry:
        found["steps"] = [_step(step) for step in result.steps]
        found["changes"] = [change._asdict() for change in result.changes]
        found["reminders"] = list(result.reminders)
        found["recorded"] = done.event
    return json.dumps(found, indent=2, default=_exact) + "\n"


def _step(step: Step) -> dict[str, str]:
    keys = f" (key: {', '.join(step.keys)})" if step.keys else ""
    return {"rule": step.rule, "text": step.text + keys, "standing": step.standing}


def _exact(value: object) -> str:
    if not isinstance(value, Fraction):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return str(value)

"""An exercise's paths in words, for its author and for the printed pack."""

from referee.core.display import Block, Grid, Paragraph, Style
from referee.core.names import listed
from referee.games.situation.exercise_format import VERBS, Condition, Conditional, Exercise
from referee.games.situation.paths import Reach, Survey, idle_rounds
from referee.games.situation.rules import suits


def _condition(condition: Condition) -> str:
    wording = {
        "breached": "{} was a breach",
        "stopped": "{} was stopped",
        "chose": "they chose {}",
        "used": "{} was used",
    }
    parts = [
        wording[verb].format(" or ".join(f"“{name}”" for name in condition[verb]))
        for verb in VERBS
        if verb in condition
    ]
    if "breaches" in condition:
        least = condition["breaches"]
        parts.append(f"there have been {least} or more breaches")
    if "merit" in condition:
        parts.append(f"the choices have a merit of {condition['merit']} or more")
    return " and ".join(parts)


def conditions(part: Conditional) -> str:
    """When a round or an ending comes, such as "if “The backups” was stopped". Empty if always."""
    said = [f"if {_condition(part['when'])}"] if "when" in part else []
    said += [f"unless {_condition(part['unless'])}"] if "unless" in part else []
    return ", ".join(said)


def span(numbers: list[int]) -> str:
    """Such as "4", or "3 to 5"."""
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else "".join(map(str, numbers))


def round_numbers(reach: Reach) -> str:
    """Which round of a game this one can be."""
    return span([played + 1 for played in reach.played])


def successors(found: Survey, place: int) -> list[int]:
    """The places in the file of the rounds that can directly follow this one."""
    return [later for later, reach in enumerate(found.rounds, 1) if place in reach.after]


def blocks(exercise: Exercise, found: Survey) -> list[Block]:
    rows = []
    for place, (played, reach) in enumerate(zip(exercise["rounds"], found.rounds, strict=True), 1):
        onward = [str(later) for later in successors(found, place)]
        onward += ["the end"] if place in found.finish.after else []
        title, when = played.get("title", ""), conditions(played) or "always"
        rows.append((place, title, round_numbers(reach) or "none", when, listed(onward, "or")))
    headers = ("No.", "Title", "Round", "Played", "Then")
    shown: list[Block] = [Grid(headers, rows, "The paths")] if rows else []
    if endings := exercise.get("endings"):
        fitting = [(each["title"], conditions(each) or "always") for each in endings]
        shown.append(Grid(("Ending", "Fits"), fitting, "The first ending that fits is read"))
    if not found.complete:
        doubt = "There are too many paths to follow them all, so this outline may lack some."
        shown.append(Paragraph(doubt, Style.ASIDE))
    return shown


def _called(what: str, place: int, title: str | None) -> str:
    return f"{what} {place} (“{title}”)" if title else f"{what} {place}"


def warnings(exercise: Exercise, found: Survey) -> list[str]:
    """What is allowed in a file, but is probably a slip."""
    endings = exercise.get("endings", [])
    parts: list[Conditional] = [*exercise["rounds"], *endings, *exercise.get("consequences", ())]
    titles = [each.get("title") for each in exercise["rounds"]]
    named = [
        *(_called("round", n, title) for n, title in enumerate(titles, 1)),
        *(_called("ending", n, each["title"]) for n, each in enumerate(endings, 1)),
    ]
    reaches = found.rounds + found.endings
    unreached = [name for name, reach in zip(named, reaches, strict=True) if not reach.played]
    said = [f"No path reaches {each}." for each in unreached]
    if unreached and not found.complete:
        said = [f"No path was found to {listed(unreached, 'or')}, but not every path was tried."]
    if endings and found.no_ending:
        said.append("On some paths no ending fits. Add a last one with no `when` or `unless`.")
    said += [
        f"The choice in {named[n - 1]} changes nothing that comes later."
        for n in idle_rounds(exercise)
    ]
    asked = {
        title
        for part in parts
        for condition in (part.get("when", {}), part.get("unless", {}))
        for title in (*condition.get("breached", ()), *condition.get("stopped", ()))
    }
    said += [
        f"Several rounds have the title “{title}”, so a condition that names it fits any of them."
        for title in sorted(asked)
        if titles.count(title) > 1
    ]
    kinds = [kind for played in exercise["rounds"] for kind in played.get("kinds", ())]
    said += [
        f"The item “{card['name']}” is for {listed(card['kinds'], 'or')} rounds, and there is none."
        for card in exercise["deck"]
        if not suits(card.get("kinds", []), kinds)
    ]
    return said

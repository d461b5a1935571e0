"""What a walk-through does when its round was played on another screen while it was open."""

from referee.core import values
from referee.core.command import Use
from referee.core.display import Paragraph, Style, shortened
from referee.core.errors import Cancelled
from referee.core.fields import YES_NO, Prompt
from referee.engine.requests import SessionCall
from referee.engine.stages import Stage, is_same_game, stage_of

ANOTHER_GAME = "It was begun for another game."
_NAME = "go on after event "
_NO_FIRST = (YES_NO[1]._replace(label="No, drop it"), YES_NO[0])


def question_if_overtaken(call: SessionCall, stage: Stage, after: int) -> Prompt | None:
    """The question to put before going on with a ruling that was begun at an earlier stage.

    `after` is the event that was last when it began. A ruling of the same kind since then may
    be this very one, so that is asked about too. Answering no cancels the walk-through.
    """
    history, command, game = call.history, call.request.command, stage["game"]
    if not is_same_game(history, stage):
        raise Cancelled(ANOTHER_GAME)
    present = stage_of(history, game)
    since = [event for event in history.done if event["n"] > after]
    twins = [e["n"] for e in since if e["kind"] == command.kind and command.use is Use.RULES]
    if present == stage and not twins:
        return None
    cause = max([present["began"], *twins])
    name = f"{_NAME}{cause}, in {present['title']}"
    if name in call.answers:
        if not values.yes_no(call.answers[name]):
            raise Cancelled
        return None
    event = next((event for event in since if event["n"] == cause), history.events[-1])
    news = (
        f"Since this was begun, event {event['n']} was recorded: {shortened(event['summary'], 200)}"
    )
    now = present["title"]
    text = f"Go on with this as a new ruling{f' ({now})' if now else ''}?"
    intro = [Paragraph(news, Style.WARNING)]
    return Prompt(name, text, values.yes_no, options=_NO_FIRST, intro=intro)


def asks_to_go_on(prompt_name: str) -> bool:
    """Whether a prompt is that question, and not one of the command's own."""
    return prompt_name.startswith(_NAME)

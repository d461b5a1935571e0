"""The timer, which tells the referee how long a question or a round has taken and rules nothing."""

import math
import time

from referee.live.notices import Timer


def started(seconds: int) -> Timer:
    return Timer(seconds=seconds, ends=time.time() + seconds)


def stop(timer: Timer) -> None:
    timer["stopped"] = time.time()


def resume(timer: Timer) -> None:
    """Go on with the time that was left when it stopped."""
    timer["ends"] += time.time() - timer.pop("stopped", time.time())


def seconds_left(timer: Timer) -> int:
    return max(0, math.ceil(timer["ends"] - timer.get("stopped", time.time())))


def is_up(timer: Timer | None) -> bool:
    """For a timer that an answer has stopped, whether that answer was late."""
    return timer is not None and not seconds_left(timer)


def in_words(timer: Timer | None) -> str:
    if timer is None:
        return ""
    if is_up(timer):
        return "Time is up."
    minutes, seconds = divmod(seconds_left(timer), 60)
    left = f"{minutes} min {seconds:02} s" if minutes >= 2 else f"{seconds_left(timer)} s"
    return f"{'Stopped with ' if 'stopped' in timer else ''}{left} left"

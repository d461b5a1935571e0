"""Running a command: the rulebook, replay, and the walk-through that every front end drives."""

"""The session file and its history. Nothing here knows a game by name."""

"""A group's own card file: its columns, reading it, and saving to it."""

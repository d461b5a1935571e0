"""Putting results on a terminal: layout, printing and scrolling."""

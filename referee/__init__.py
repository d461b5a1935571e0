"""Rulings, scores and a session log for four tabletop games."""

__version__ = "1.2.0"

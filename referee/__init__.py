"""Rulings, scores and a session log for four tabletop games."""

__version__ = "2.0.0"

"""Situations: opposed d20 rolls for Budget Points."""

"""Exercises: what their files hold, where their stories go, and the paths through them."""

"""Defaults, rules, cards, questions and scenarios, as TOML a group can copy and edit."""

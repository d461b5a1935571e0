"""Bytes, TOML, sheets, atomic writes and exports."""

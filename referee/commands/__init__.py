"""The commands that belong to no game, and the catalog of all commands."""

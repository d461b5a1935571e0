"""The commands that begin with `referee strike`, a file for each group."""

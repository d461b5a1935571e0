"""The commands that begin with `referee hex`, a file for each group."""

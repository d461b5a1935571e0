"""The commands that begin with `referee quiz`, a file for each group."""

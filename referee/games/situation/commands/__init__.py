"""The commands that begin with `referee situation`, a file for each group."""

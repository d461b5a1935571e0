"""The reactor card game: strikes, blocks, HEAT and HACK."""

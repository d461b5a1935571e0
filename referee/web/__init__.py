"""Pages for a TV, the referee and phones, on the same session and commands as the terminal."""

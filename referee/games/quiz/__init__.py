"""Quiz combat: questions decide whether a hit lands."""

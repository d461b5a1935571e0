"""The hex wargame of territory and supply."""

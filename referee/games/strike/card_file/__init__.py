"""A group's own card file: finding its entries, reading them, and saving to it."""

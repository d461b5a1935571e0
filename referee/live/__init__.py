"""What is under way and not yet an event, which several screens share."""

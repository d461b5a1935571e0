"""Question files: one reader a format."""

"""Words in, prompts and pictures out."""

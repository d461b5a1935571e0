"""What all games share. Nothing here does input or output."""

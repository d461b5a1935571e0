"""The rules of the hex wargame, H1 to H23."""

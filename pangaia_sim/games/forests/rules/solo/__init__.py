"""The solo mode: the Corrupted Spirit, and what the player can do about it."""

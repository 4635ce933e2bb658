"""Playing many games, and learning from their results."""

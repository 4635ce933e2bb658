"""A table's own games: `notes` reads what people noted, and `comparison` finds who plays alike."""

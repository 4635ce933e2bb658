"""Playing games: the arena, line-ups, `simulate` and tournaments."""

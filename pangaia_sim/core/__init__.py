"""What all games share: compilation, records, chance, the game contract, `Game` and `State`."""

"""One whole game for each setup, as text. `python -m tests.golden` writes them again."""

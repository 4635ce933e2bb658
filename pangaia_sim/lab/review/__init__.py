"""Analysing a position and reviewing a game, for any game that has a network."""

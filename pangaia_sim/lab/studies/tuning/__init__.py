"""Tuning: a search of setup keys for a target, whose winner is then measured afresh."""

"""Readers of what earlier releases stored. Each turns one old format into today's, at the door."""

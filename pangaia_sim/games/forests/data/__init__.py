"""Positions and maps, to and from plain data."""

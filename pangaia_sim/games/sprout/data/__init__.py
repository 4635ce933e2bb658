"""Positions, to and from plain data."""

"""Positions, actions and events in words."""

"""Diagnosis: the further games that a study asks for, on its strategies, its ladder and its maps.

Each part lists its jobs as `probes`, and sums up their results.
"""

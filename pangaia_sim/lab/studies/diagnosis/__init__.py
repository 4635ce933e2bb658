"""Diagnosis: further studies that a study asks for, on its strategies, its ladder and its maps.

`keys` reads the request, `running` plays it, and `sections` shows its summary in a report.
"""

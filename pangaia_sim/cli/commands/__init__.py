"""One module for each command, named after it, with a function `command`.

`pangaia --help` imports them all, so each imports numba, pandas and the like inside `command`.
"""

"""Slow, plain rules for each game, written from the rulebooks, to compare the kernels with.

`tests.reference.GAME` gives what `compare.Reference` and `compare.Rulebook` describe.
"""

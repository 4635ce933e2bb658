"""Analysing a position and reviewing a game, for any game that has a network."""

from pangaia_sim.lab.review.analysis import Analysis, Turn, analyse
from pangaia_sim.lab.review.games import review
from pangaia_sim.lab.review.mistakes import Mistake
from pangaia_sim.lab.review.summary import Draw, Review

__all__ = ["Analysis", "Draw", "Mistake", "Review", "Turn", "analyse", "review"]

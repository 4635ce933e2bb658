"""Positions of Planet of the Gods, written as pictures."""

import pangaia_sim as ps
from pangaia_sim.core import positions
from pangaia_sim.games.gods.rules.board import NAMES

# Events that change nothing, so that a test of another rule sees only that rule.
CALM = {"events": [{}]}

# Each seat has climbed its diagonal by the shortest way.
CLIMBED = """
    0 0 . . . . . . .
    . 0 0 . . . . . .
    . . 0 0 . . . . .
    . . . 0 0 . . . .
    . . . . {top} . . . .
    . . . . 1 1 . . .
    . . . . . 1 1 . .
    . . . . . . 1 1 .
    . . . . . . . 1 1
"""
TOP_FREE = CLIMBED.format(top=".")
TOP_OF_0 = CLIMBED.format(top="0")
TOP_OF_1 = CLIMBED.format(top="1")
START = "0........ " + "......... " * 7 + "........1"


def rows(board=START, **changes):
    """The rows of a picture, with some spaces changed: `rows(TOP_FREE, d5="#")`."""
    marks = list("".join(board.split()))
    for name, mark in changes.items():
        marks[NAMES.index(name)] = str(mark)
    return ["".join(marks[first : first + 9]) for first in range(0, 81, 9)]


def position(board=None, *seats, setup=None, **keys):
    """A state, stopped before any forced step. Seats that are left out start as usual."""
    game = ps.make("gods", **CALM | (setup or {}))
    data = {"seats": [*seats, *[{}] * (game.players - len(seats))], **keys}
    if board is not None:
        data["board"] = rows(board) if isinstance(board, str) else board
    return positions.read(game, data, settle=False)


def play(state, *actions):
    """Play actions one by one, with no forced step, and return the events."""
    log = []
    for action in actions:
        state.step(action, log)
    return log


def legal(state, prefix=""):
    """The legal actions that start with some words, without those words."""
    names = (state.game.action_names[action] for action in state.legal_actions())
    return {name.removeprefix(prefix).strip() for name in names if name.startswith(prefix)}


def seat(state, number=0):
    return state.to_dict()["seats"][number]


def stocks(state, number=0):
    """A seat's population and resources."""
    return seat(state, number)["population"], seat(state, number)["resources"]


def mark(state, name):
    return "".join(state.to_dict()["board"])[NAMES.index(name)]

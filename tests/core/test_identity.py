"""A game is a value: its identity and its pickle stand for that game and no other."""

import copy
import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.core.jit import kernel
from tests import toy


def ending_with(points):
    @kernel
    def step(s, t, action):
        s.banked[0], s.over = points, 1

    return step


@pytest.mark.parametrize("name", ["gods", "pig"])
def test_changed_rules_are_never_pickled_as_the_stock_game(name):
    stock = ps.make("gods").rules if name == "gods" else toy.RULES
    game = ps.Game(dataclasses.replace(stock, step=ending_with(1)), {})
    with pytest.raises(pickle.PicklingError, match="game file"):
        pickle.dumps(game)
    assert copy.deepcopy(game) == game


def test_only_the_same_game_has_the_same_identity():
    stock = ps.make("gods")
    assert stock.identity == {"game": "gods", "rules": 1, "setup": stock.setup_dict}
    assert ps.make("Gods", players=stock.players).identity == stock.identity
    changes = [
        {"step": ending_with(1)},
        {"step": ending_with(2)},
        {"version": 2},
        {"pack": lambda setup: toy.Table(goal=9)},
    ]
    games = [
        stock,
        ps.make("gods", players=3),
        ps.Game(dataclasses.replace(stock.rules, step=ending_with(1)), {}),
        ps.Game(toy.RULES, {}),
        ps.Game(toy.RULES, {"goal": 9}),
        *(ps.Game(dataclasses.replace(toy.RULES, **change), {}) for change in changes),
    ]
    assert len({json.dumps(game.identity) for game in games}) == len(games)


def test_another_process_gives_a_pickled_game_the_same_identity():
    game = ps.Game(toy.RULES, {"goal": 9})
    script = "import json, pickle, sys; print(json.dumps(pickle.load(sys.stdin.buffer).identity))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps(game), cwd=Path(__file__).parents[2]
    )
    assert json.loads(printed) == game.identity

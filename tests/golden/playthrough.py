"""Write out a game, so that any change to its rules, deals or chance shows in a diff."""

import itertools
import json
import random
from pathlib import Path

import pangaia_sim as ps
from tests.invariants.setups import PLAYERS, SETUPS

DEAL = 1
ENVELOPE = {"format", "game", "rules", "setup", "chance", "pending"}


def path_of(name, label):
    return Path(__file__).parent / name / f"{label}.txt"


def position_lines(state):
    for key, value in state.to_dict().items():
        if key in ENVELOPE:
            continue
        if key in ("map", "board", "seats", "party"):
            yield f"{key}:"
            yield from (f"  {it if isinstance(it, str) else json.dumps(it)}" for it in value)
        else:
            yield f"{key}: {json.dumps(value)}"


def moves(state, choose):
    rng = random.Random(DEAL)
    while not state.over:
        turn, choices, action = (
            (state.round, state.player),
            state.legal_actions(),
            choose(state, rng),
        )
        state.apply(action)
        yield turn, f"{state.game.action_names[action]} /{len(choices)}", state.scores().tolist()


def playthrough(name, label):
    setup = SETUPS[name][label]
    state = ps.make(name, **setup).new(DEAL)
    lines = [f"{name}, rules {state.game.rules.version}, deal {DEAL}, {json.dumps(setup)}"]
    lines += ["", "# Start", *position_lines(state)]
    lines += ["", "# round.seat: action /how many were legal, ... = scores"]
    for (round_, seat), turn in itertools.groupby(moves(state, PLAYERS[name]), lambda it: it[0]):
        _, actions, scores = zip(*turn, strict=True)
        lines.append(f"{round_}.{seat}: {', '.join(actions)} = {' '.join(map(str, scores[-1]))}")
    lines += ["", "# End", *position_lines(state), f"wins: {state.wins().round(3).tolist()}"]
    return "\n".join(lines) + "\n"

"""The benchmark's tasks and rivals. Nothing here may change: give a changed task a new version."""

from __future__ import annotations

from typing import Any, NamedTuple

Keys = dict[str, Any]

# The games against each. Every count makes whole deals of every task.
RIVALS = {
    "random": 480,
    "uct:sims=32": 96,
    "heuristic:epsilon=0.2": 480,
    "heuristic": 960,
    "mcts:sims=16": 96,
    "net": 960,
}
PARTY_GAMES = 960
FROZEN_NETS = {
    "forests": "441c039b28de5b48008fd498d72f65e5d673e1307b72b83ad8569af707b0a698",
    "gods": "893def27a461e1d2e22faa63ef738e0f2ad3f9a10e0009f5b05b426d56481da0",
}


class Task(NamedTuple):
    """Its games are spread evenly over its setups."""

    game: str
    setups: tuple[Keys, ...]
    about: str


def _task(game: str, about: str, *setups: Keys) -> Task:
    return Task(game, setups or ({},), about)


_HARSH = {"difficulty": "harsh"}
TASKS = {
    "forests-2p-v1": _task("forests", "two players"),
    "forests-3p-v1": _task("forests", "three players", {"players": 3}),
    "forests-4p-v1": _task("forests", "four players", {"players": 4}),
    "forests-advanced-v1": _task(
        "forests", "Achievements and Blessings", {"achievements": True, "blessings": True}
    ),
    "forests-solo-v1": _task("forests", "solo", {"players": 1}),
    "forests-maps-v1": _task(
        "forests", "four held-out maps", *({"map": 7_000_001 + n} for n in range(4))
    ),
    "forests-setups-v1": _task(
        "forests", "four held-out setups",
        {"ritual_scores.peak.each": 2},
        {"ritual_scores.trail.plus": -2, "ritual_scores.star.plus": 2},
        {"end.round": 7, "extra_points.2": 3},
        {f"slots.{slot}.plants": 2 for slot in range(1, 7)},
    ),
    "gods-2p-v1": _task("gods", "two players"),
    "gods-3p-v1": _task("gods", "three players", {"players": 3}),
    "gods-4p-v1": _task("gods", "four players", {"players": 4}),
    "gods-setups-v1": _task(
        "gods", "four held-out setups",
        {"turns": 10},
        {"points.population": 4},
        {"walls_per_turn": 3, "break_cost": 1},
        {"start_population": 25, "start_resources": 25},
    ),
    "sprout-1p-v1": _task("sprout", "one player, harsh", _HARSH | {"players": 1}),
    "sprout-2p-v1": _task("sprout", "two players, harsh", _HARSH),
    "sprout-4p-v1": _task("sprout", "four players, harsh", _HARSH | {"players": 4}),
    "sprout-setups-v1": _task(
        "sprout", "four held-out setups, harsh",
        _HARSH | {"challenges": 36, "wins_needed": 30},
        _HARSH | {"challenge_mix": {"easy": 0, "normal": 1, "complex": 1}},
        _HARSH | {"evolve_below": 16},
        _HARSH | {"party": [{"stats": [4, 4, 4, 4]}] * 2},
    ),
}  # fmt: skip

"""The benchmark's tasks and rivals. Nothing here may change: give a changed task a new version.

`python experiments/calibrate_benchmark.py` gives version 2's ratings, and its solo and party keys.
"""

from __future__ import annotations

from typing import Any, NamedTuple

Keys = dict[str, Any]

# Version 1's, with the games against each. Every count makes whole deals of every task.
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
# Version 2's. They all play the same deals, or the first of them.
LADDER = {
    "random": 192,
    **{f"heuristic:epsilon={share}": 192 for share in (0.8, 0.6, 0.4, 0.2)},
    **{f"net:release=1,skill={skill}": 192 for skill in (0, 25, 50, 75)},
    "net:release=1": 192,
    "net:release=1,sims=8": 96,
}
ANCHOR = 2000  # The rating of `net:release=1`, in every task.
STEPS_TO_ADAPT = 50_000  # In each setup.


class Task(NamedTuple):
    """Its games are spread evenly over its setups."""

    game: str
    setups: tuple[Keys, ...]
    about: str
    ladder: tuple[int, ...] = ()  # The Elo rating of each rung, in a contest of version 2.
    steps: int = 0  # That the agent may train for in each setup, before it is scored there.


def _task(game: str, about: str, *setups: Keys, ladder: tuple[int, ...] = ()) -> Task:
    return Task(game, setups or ({},), about, ladder)


def _cold_and_adapted(game: str, *setups: Keys, ladder: tuple[int, ...]) -> dict[str, Task]:
    cold = Task(game, setups, "four held-out rules", ladder)
    adapted = cold._replace(about=f"those, after {STEPS_TO_ADAPT:,} steps", steps=STEPS_TO_ADAPT)
    return {f"{game}-rules-v2": cold, f"{game}-adapted-v2": adapted}


def _harsher(party: str, **keys: int) -> Task:
    return _task("sprout", f"{party}, harsh, {keys['wins_needed']} wins", _HARSH | keys)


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
    "forests-2p-v2": _task(
        "forests", "two players",
        ladder=(-248, 75, 395, 790, 1237, 1367, 1513, 1700, 1836, 2000, 2134),
    ),
    "gods-2p-v2": _task(
        "gods", "two players",
        ladder=(772, 909, 1160, 1437, 1686, 1343, 1483, 1654, 1833, 2000, 2003),
    ),
    **_cold_and_adapted(
        "forests",
        {f"slots.{slot}.cost": slot // 4 for slot in range(1, 7)},
        {"rituals": [f"peak {element}" for element in ("sun", "wind", "rain", "snow")] * 3},
        {"ritual_scores.trail.each": 3},
        {"end.rituals_played": 3},
        ladder=(375, 638, 903, 1186, 1500, 1579, 1676, 1777, 1894, 2000, 2119),
    ),
    **_cold_and_adapted(
        "gods",
        {"claim_cost": [3, 6, 9, 12, 15]},
        {"retreat": 6, "wall_range": 6},
        {"resource_gain": [5, 4, 3, 2, 1], "population_gain": [9, 8, 7, 6, 5]},
        {"wall_cost": 0, "walls_per_turn": 2, "break_cost": 6},
        ladder=(907, 1046, 1261, 1474, 1704, 1387, 1506, 1623, 1771, 2000, 2028),
    ),
    "forests-solo-v2": _task("forests", "solo, in 13 rounds", {"players": 1, "max_rounds": 13}),
    "sprout-1p-v2": _harsher("one player", players=1, wins_needed=23),
    "sprout-2p-v2": _harsher("two players", players=2, wins_needed=23),
    "sprout-4p-v2": _harsher("four players", players=4, wins_needed=24),
}  # fmt: skip

"""Count what three simple house rules cost, in instructions a decision.

`python -m benchmarks.house_rules GAME [AGENT...]`. The agent `playouts` is a search's random ones.
"""

from __future__ import annotations

import gc
import json
import os
import re
import subprocess
import sys

import pangaia_sim as ps
from benchmarks.counting import COUNTER, OLDER_CPU

PLAYOUTS = "playouts"
RULES = {
    "forests": """
@after("ritual")
def rich_peaks(game, seat, ritual, amount=1):
    if ritual.shape == PEAK:
        game.gain(seat, ritual.element, amount)
@forbid("rest")
def no_late_rest(game, seat): return game.round > 6
@points
def tall_forest(game, seat): return game.trees(seat) // 2
""",
    "gods": """
@after("battle")
def spoils(game, winner): game.gain_resources(winner, 2)
@forbid("pick_up")
def small_hands(game, seat): return game.cards(seat) >= 3
@points
def crown(game, seat): return 10 * (game.holder == seat)
""",
    "sprout": """
@after("evolve")
def hardy(game, seat): game.strengthen_heir(seat, game.main_stat(seat))
@forbid("give_up")
def stubborn(game): return True
@change("goal")
def harsher(game, seat, value): return value + game.generation(seat) - 1
""",
}


def work(game: ps.Game, agent: str, share: float) -> int:
    """Play some games, and return how many decisions they had."""
    if agent == PLAYOUTS:
        deals = ((game.new(seed), max(1, int(500 * share)), seed) for seed in range(20))
        return sum(int(game.counted_rollouts(*deal)[2].sum()) for deal in deals)
    games = max(1, int(share * (4000 if agent == "random" else 200)))
    return int(ps.simulate(game, agent, games, workers=1)["decisions"].sum())


def labour(name: str, housed: str, *agents: str) -> None:
    """Do a little and then much of each work, each in a fork. The difference is counted."""
    file = {"name": "three.py", "text": RULES[name]}
    game = ps.make(name, **({"house_rules": [file]} if housed else {}))
    works = [(agent, share) for agent in agents for share in (0, 1)]
    print(
        json.dumps(
            [work(game, agent, share * ("count" not in os.environ)) for agent, share in works]
        )
    )
    sys.stdout.flush()
    gc.disable()
    for agent, share in works if "count" in os.environ else ():
        if os.fork() == 0:
            work(game, agent, share)
            os._exit(0)
        os.wait()


def measure(name: str, housed: bool, agents: list[str]) -> dict[str, float]:
    env = os.environ | OLDER_CPU | {"PYTHONHASHSEED": "0"}
    command = [sys.executable, "-m", __spec__.name, "--labour", name, "x" * housed, *agents]
    decisions = json.loads(subprocess.check_output(command, env=env))
    ended = subprocess.run(
        [*COUNTER, *command], env=env | {"count": "1"}, check=True, capture_output=True
    )
    found = re.findall(rb"I +refs: +([\d,]+)", ended.stderr)[-1 - len(decisions) : -1]
    counts = [int(count.replace(b",", b"")) for count in found]
    return {
        agent: (counts[2 * n + 1] - counts[2 * n]) / (decisions[2 * n + 1] - decisions[2 * n])
        for n, agent in enumerate(agents)
    }


def main(name: str, *agents: str) -> None:
    names = list(agents) or [PLAYOUTS, "random"]
    usual, ruled = (measure(name, housed, names) for housed in (False, True))
    for agent in names:
        more = ruled[agent] / usual[agent] - 1
        print(
            f"{name}, {agent}: {usual[agent]:.1f}, and with rules {ruled[agent]:.1f} ({more:+.1%})"
        )


if __name__ == "__main__":
    labour(*sys.argv[2:]) if sys.argv[1] == "--labour" else main(*sys.argv[1:])

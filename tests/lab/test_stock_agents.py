import pytest

import pangaia_sim as ps
from pangaia_sim.lab.play.adaptation import warning

CHEAP = {"slots.1.cost": 0}


@pytest.mark.parametrize("spec", ["heuristic", "MCTS:sims=5", "net", "net:sims=4,name='path=a'"])
def test_a_stock_agent_on_changed_rules_is_told_how_to_adapt(spec):
    line = warning([ps.make("forests"), ps.make("forests", **CHEAP)], ["random", spec])
    assert line.startswith(f"{spec.partition(':')[0].lower()} was not made for these rules (slots ")
    assert "`adapt = true`" in line
    assert "\n" not in line


@pytest.mark.parametrize(
    "agent", ["random", "uct", "net:path=a.npz", "heuristic: PATH=a", None, max]
)
def test_other_agents_get_no_warning(agent):
    assert warning([ps.make("forests", **CHEAP)], [agent]) is None


@pytest.mark.parametrize(
    ("game", "setup", "changed"),
    [
        ("forests", {"players": 4, "blessings": True, "achievements": True, "map": 7}, None),
        ("forests", {"players": 1, "heal_across_lakes": False}, None),
        ("forests", {"players": 3, "ritual_count": 15}, None),
        ("forests", {"players": 2, "ritual_count": 15}, "ritual_count"),
        ("gods", {"players": 3}, None),
        ("gods", {"extra_resources.2": 4, "challenge": False}, "extra_resources and challenge"),
        ("sprout", {"players": 5, "difficulty": "harsh"}, None),
        ("sprout", {"wins_needed": 24}, "wins_needed"),
    ],
)
def test_player_counts_and_printed_options_are_no_change(game, setup, changed):
    line = warning([ps.make(game, **setup)], [ps.agent("heuristic"), "mcts"])
    assert (
        f"mcts were not made for these rules ({changed} changed)" in line if changed else not line
    )

"""The ids and modules by which users find the environments."""

import itertools
import pickle
import subprocess
import sys

import pettingzoo
import pytest

from pangaia_sim import envs
from pangaia_sim.games import GAMES
from tests.envs.common import every_game

HAS_REGISTRY = hasattr(pettingzoo, "register")


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["pangaia_sim", "gymnasium", "pettingzoo"])), ids="-".join
)
def test_the_ids_are_registered_in_any_order_of_imports(order):
    ids = run(f"""
import warnings
warnings.filterwarnings("error", ".*verriding")
import {", ".join(order)}
for registry in (gymnasium.registry, getattr(pettingzoo, "aec_registry", {{}})):
    print(*(name for name in registry if name.startswith("pangaia/")))
assert type(gymnasium.__loader__) is type(pangaia_sim.__loader__)
""")
    assert ids == [f"pangaia/{name}-v{n}" for n in (0, 1) for name in GAMES] * (1 + HAS_REGISTRY)


def test_importing_the_package_or_an_environments_module_loads_nothing_heavy():
    loaded = run("import sys, pangaia_sim.envs.gods_v0; print(*sys.modules)")
    assert not {"gymnasium", "pettingzoo", "numpy", "numba", "pandas"} & set(loaded)


@pytest.mark.ci
def test_an_environment_loads_only_its_own_game_and_no_torch():
    loaded = run("""
import sys, gymnasium
gymnasium.make("pangaia_sim:pangaia/gods-v0", opponents="heuristic").reset()
print(*sys.modules)
""")
    assert {name for name, module in GAMES.items() if module in loaded} == {"gods"}
    assert not {"torch", "pandas", "matplotlib"} & set(loaded)


@every_game
@pytest.mark.skipif(not HAS_REGISTRY, reason="PettingZoo has a registry from 1.27 on")
def test_pettingzoo_makes_each_game_by_its_id(name):
    env = pettingzoo.make("aec", f"pangaia/{name}-v0", players=3)
    assert (str(env), env.max_num_agents) == (f"{name}_v0", 3)


def test_a_factory_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(envs.gods_v0.raw_env)) is envs.gods_v0.env


def test_a_game_in_the_registry_gets_its_module(monkeypatch):
    assert not hasattr(envs, "pig_v0")
    monkeypatch.setitem(GAMES, "pig", "tests.toy")
    env = envs.pig_v0.env(goal=10)
    env.reset(seed=1)
    assert env.last()[0]["action_mask"].tolist() == [1, 1]
    del sys.modules["pangaia_sim.envs.pig_v0"]

"""Compiling side by side."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import pangaia_sim as ps
from pangaia_sim.core import warming
from pangaia_sim.core.compiled import jit

warming.usable_cores = lambda: 2
print(ps.simulate("sprout", "heuristic", 4)["score"].sum(), *jit.compiled)
"""


@pytest.mark.ci
def test_a_second_process_compiles_the_agent_while_the_first_compiles_the_rules(tmp_path):
    env = os.environ | {"PANGAIA_CACHE_DIR": str(tmp_path)}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", SCRIPT], env=env, text=True).split()
        for _ in range(2)
    )
    assert "advance" in cold and "rate" not in cold
    assert warm == cold[:1]

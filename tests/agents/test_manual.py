"""The examples and the defaults of docs/agents.md."""

import re
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_agents.yardsticks.mcts import KNOBS

PAGE = (Path(__file__).parents[2] / "docs/agents.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python")), {})
    (tmp_path / "typed.toml").write_text(*blocks("toml"))
    for file, players, race in [("patient", 2, 0.55), ("typed", 2, 0.7), ("typed", 4, 0.9)]:
        options = ps.agent(f"mcts:path={file}.toml").options(ps.make("gods", players=players))
        assert (options["sims"], options["patience"], options["race"]) == (50, 0.5, race)


@pytest.mark.parametrize("option", KNOBS)
def test_the_tables_give_the_defaults_of_mcts(option):
    row = re.search(rf"^\| `{option}` \|.*?\| (.*) \|$", PAGE, re.MULTILINE)[1]
    setups = [("forests", 3), ("forests", 1), ("gods", 3), ("sprout", 3)]
    defaults = [ps.agent("mcts").options(ps.make(name, players=n))[option] for name, n in setups]
    cells = row.replace("2 \N{MULTIPLICATION SIGN} players", "6").replace("players", "3")
    assert list(map(float, cells.split("|"))) == [*defaults, KNOBS[option].default]

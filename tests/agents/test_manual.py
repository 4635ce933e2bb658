"""The examples of docs/agents.md."""

import re
from pathlib import Path

import pangaia_sim as ps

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

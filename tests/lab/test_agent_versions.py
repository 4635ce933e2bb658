"""No stored game of one version of an agent is passed off as another's."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.stats.fitness import faults
from tests.lab.test_studies import games_in

DESIGN = {"game": "pig", "games": 6, "setup": {"goal": 10}}
# No game reaches round 900, so only a fingerprint can tell the versions of these agents apart.
PICK = "state.legal_actions()[{} if state.round > 900 else -1]"
FUNCTION = f"def agent(state, rng): return {PICK}\n".format
CLASS = f"class Mine:\n def act(self, state, rng): return {PICK}\n".format
# With 0 or 1 for EDIT, each is a cell of a notebook that makes `agent`.
CELLS = {
    "a function": FUNCTION("EDIT"),
    "a method": CLASS("EDIT") + "agent = Mine()",
    "a base class": CLASS("EDIT") + "class agent(Mine): pass",
    "a helper": FUNCTION("index()")
    + "import functools\n@functools.cache\ndef index(): return EDIT",
    "a global": FUNCTION("settings['index']") + "settings = dict(index=EDIT)",
    "a default": FUNCTION("index").replace("rng", "rng, index=EDIT"),
    "a closure": f"agent = (lambda index: lambda state, rng: {PICK.format('index')})(EDIT)",
    "a partial": FUNCTION("index").replace("rng", "rng, index")
    + "import functools\nagent = functools.partial(agent, index=EDIT)",
    "an attribute": CLASS("self.w[2500]")
    + "import numpy\nagent = Mine()\nagent.w = numpy.zeros(5000, int)\nagent.w[2500] = EDIT",
    "one of our agents": FUNCTION("inner.act(state, rng)")
    + "import pangaia_sim\ninner = pangaia_sim.agent('uct:sims=1EDIT')",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in ("edited_agent", "edited_helper"):
        sys.modules.pop(name, None)


def run_cell(cell, edit=0, **others):
    names = {"__name__": "__main__", **others}
    exec(cell.replace("EDIT", str(edit)), names)
    return names["agent"]


@pytest.fixture
def new_games(played):
    """Run the study with an agent, and count the games that were not in its folder."""

    def count(agent, **keys):
        ps.study(DESIGN | {"agents": [agent]} | keys, "out", workers=1)
        return games_in(played)

    return count


@pytest.mark.parametrize("edited", CELLS)
def test_a_notebooks_agent_goes_on_until_it_is_edited(edited, new_games):
    new_games(run_cell(CELLS[edited]))
    assert new_games(run_cell("\n\n" + CELLS[edited], state=1, design=2)) == 0
    assert new_games(run_cell(CELLS[edited], 1)) == 6


@pytest.mark.parametrize("importing", ["import edited_helper\n{}", "{}\n import edited_helper"])
def test_an_edit_to_a_module_that_the_agent_calls_is_noticed(importing, new_games):
    source = importing.format("def act(state, rng):")
    Path("edited_agent.py").write_text(f"{source}\n return {PICK.format('edited_helper.index()')}")
    Path("edited_helper.py").write_text("def index(): return 0")
    assert [new_games("edited_agent.act") for _ in range(2)] == [6, 0]
    Path("edited_helper.py").write_text("def index(): return -1")
    assert new_games("edited_agent.act") == 6


def test_games_of_a_module_that_was_edited_but_not_reloaded_are_not_the_new_agents(new_games):
    source = f"def act(state, rng): return {PICK}"
    Path("edited_agent.py").write_text(source.format(0))
    ps.agent("edited_agent.act")
    Path("edited_agent.py").write_text(source.format(-1))
    new_games("edited_agent.act")
    del sys.modules["edited_agent"]
    assert new_games("edited_agent.act") == 6


@pytest.mark.parametrize("spec", ["edited_agent.act:path=mine.txt", "edited_agent.act"])
def test_a_file_that_an_option_or_the_code_names_counts(spec, new_games):
    read = PICK.format("int(open(path).read())")
    Path("edited_agent.py").write_text(f"def act(state, rng, path='usual.txt'): return {read}")
    file = Path("mine.txt" if "path" in spec else "usual.txt")
    file.write_text("0")
    assert [new_games(spec) for _ in range(2)] == [6, 0]
    file.write_text("1")
    assert new_games(spec) == 6


def test_a_version_stands_for_what_cannot_be_read_from_an_agent(monkeypatch, new_games):
    cell = "import os\n" + CLASS("0") + " version = property(lambda _: os.getenv('MODEL'))\n"
    agent = run_cell(cell + "agent = Mine()")
    for model, games in (("a", 6), ("a", 0), ("b", 6)):
        monkeypatch.setenv("MODEL", model)
        assert new_games(agent) == games


def test_an_agent_with_a_cache_a_log_a_lock_and_chance_of_its_own_goes_on(new_games):
    cell = """if True:
        import random, threading
        MOVES = 0
        class Mine:
            def __init__(self):
                self.seen, self.lock, self.chance = [], threading.Lock(), random.Random()
            def act(self, state, rng):
                global MOVES
                MOVES += 1
                self.seen.append(state.round)
                with open("moves.log", "a") as log:
                    log.write("a move")
                return self.chance.choice(state.legal_actions())
        agent = Mine()
    """
    sweep = {"players": [2, 3]}
    assert [new_games(run_cell(cell), games=n, sweep=sweep) for n in (16, 20)] == [32, 8]


@pytest.mark.ci
def test_a_scripts_network_goes_on_in_another_process_until_it_is_trained():
    Path("script.py").write_text("""if True:
        import sys, torch
        import pangaia_sim as ps
        class Net(torch.nn.Module):
            kinds = {"a", "b", "c", "d"}
            def __init__(self, game):
                super().__init__()
                torch.manual_seed(0)
                self.game = game
                self.layer = torch.nn.Linear(game.observation_size, game.num_actions)
            def act_batch(self, observations, masks):
                values = self.layer(torch.tensor(observations))
                return values.masked_fill(torch.tensor(masks) == 0, -1e9).argmax(1).numpy()
        net = Net(ps.make("gods"))
        net.layer.bias.data[0] += float(sys.argv[2])
        ps.study({"game": "gods", "games": int(sys.argv[1]), "agents": [net]}, "out")
    """)
    for seed, (games, step, versions) in enumerate([(2, 0, 1), (4, 0, 1), (4, 1e-4, 2)]):
        command = [sys.executable, "script.py", str(games), str(step)]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": str(seed)})
        assert (
            len({path.name.partition("-")[0] for path in Path("out/shards").iterdir()}) == versions
        )


def test_an_edit_that_no_key_can_hold_shows_in_the_stored_games(monkeypatch, new_games):
    agent = run_cell("import os\nagent = lambda s, rng: s.legal_actions()[int(os.environ['PICK'])]")
    for pick, games in (("-1", 6), ("-1", 0), ("0", 6), ("0", 0), ("-1", 0)):
        monkeypatch.setenv("PICK", pick)
        assert new_games(agent) == games


def test_the_results_of_an_agent_that_was_edited_since_are_kept(new_games):
    new_games(run_cell(CELLS["a function"]))
    with pytest.warns(UserWarning, match="results-1"):
        new_games(run_cell(CELLS["a function"], 1), games=2)
    assert ps.load_results("out/results-1.parquet")["game_id"].nunique() == 6


def test_own_agents_with_other_options_are_not_taken_for_equals():
    Path("edited_agent.py").write_text("def act(s, rng, pick=0): return s.legal_actions()[pick]")
    agents = ["edited_agent.act:pick=0", "edited_agent.act:pick=-1"]
    assert "unequal agents" in str(faults(ps.study(DESIGN | {"agents": agents}, workers=1)))

"""No stored game of one version of an agent is passed off as another's."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.studies.tuning import search
from tests.lab.test_studies import assert_same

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


def study(agent, **keys):
    return ps.study(DESIGN | {"agents": [agent]} | keys, "out", workers=1)


def refused(cause=""):
    return pytest.raises(ps.InputError, match=f"another version of an agent.*{cause}")


@pytest.mark.parametrize("edited", CELLS)
def test_a_notebooks_agent_goes_on_until_it_is_edited(edited):
    first = study(run_cell(CELLS[edited]))
    assert_same(study(run_cell("\n\n" + CELLS[edited], state=1, design=2)), first)
    with refused("its code or its data"):
        study(run_cell(CELLS[edited], 1))


@pytest.mark.parametrize("importing", ["import edited_helper\n{}", "{}\n import edited_helper"])
def test_an_edit_to_a_module_that_the_agent_calls_is_noticed(importing):
    source = importing.format("def act(state, rng):")
    Path("edited_agent.py").write_text(f"{source}\n return {PICK.format('edited_helper.index()')}")
    Path("edited_helper.py").write_text("def index(): return 0")
    assert_same(study("edited_agent.act"), study("edited_agent.act"))
    Path("edited_helper.py").write_text("def index(): return -1")
    with refused("the module edited_helper"):
        study("edited_agent.act")


def test_games_of_a_module_that_was_edited_but_not_reloaded_are_not_the_new_agents():
    source = f"def act(state, rng): return {PICK}"
    Path("edited_agent.py").write_text(source.format(0))
    ps.agent("edited_agent.act")
    Path("edited_agent.py").write_text(source.format(-1))
    study("edited_agent.act")
    del sys.modules["edited_agent"]
    with refused(r"edited_agent\.act"):
        study("edited_agent.act")


@pytest.mark.parametrize("spec", ["edited_agent.act:path=mine.txt", "edited_agent.act"])
def test_a_file_that_an_option_or_the_code_names_counts(spec):
    read = PICK.format("int(open(path).read())")
    Path("edited_agent.py").write_text(f"def act(state, rng, path='usual.txt'): return {read}")
    file = Path("mine.txt" if "path" in spec else "usual.txt")
    file.write_text("0")
    assert_same(study(spec), study(spec))
    file.write_text("1")
    with refused(f"the file {file}"):
        study(spec)


def test_a_change_that_no_fingerprint_sees_shows_in_the_stored_games(monkeypatch):
    agent = run_cell("import os\nagent = lambda s, rng: s.legal_actions()[int(os.environ['PICK'])]")
    tuning = DESIGN | {
        "agents": [agent], "second_agents": "random", "second_games": 2, "trials": 1,
        "choices": {"goal": [10]}, "target": {"rounds": 1},
    }  # fmt: skip
    monkeypatch.setattr(search.Report, "save", lambda *_: None)
    for run in (lambda: study(agent), lambda: ps.tune(tuning, "tuning")):
        monkeypatch.setenv("PICK", "-1")
        run()
        run()
        monkeypatch.setenv("PICK", "0")
        with refused("stored games go otherwise"):
            run()


def test_an_agent_with_a_cache_a_log_a_lock_and_chance_of_its_own_goes_on():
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
    agent = run_cell(cell)
    few = study(agent, games=16)
    for games, same in ((18, agent), (20, run_cell(cell))):
        assert_same(study(same, games=games).head(len(few)), few)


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
    for seed, (games, step, fault) in enumerate([(2, 0, False), (4, 0, False), (4, 1e-4, True)]):
        ran = subprocess.run(
            [sys.executable, "script.py", str(games), str(step)],
            capture_output=True, text=True, env=os.environ | {"PYTHONHASHSEED": str(seed)},
        )  # fmt: skip
        assert (ran.returncode != 0) == fault == ("another version" in ran.stderr), ran.stderr

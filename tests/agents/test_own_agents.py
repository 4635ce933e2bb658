"""Users' agents: by object, by import path and by entry point, and when they go wrong."""

import re
import shlex
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core import agents
from pangaia_sim.core.agents import AgentError

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "agents/examples"
MINE = """
def pick(state, rng, place=0):
    return state.legal_actions()[place]

class Pick:
    def __init__(self, place=0):
        self.place = place

    def act(self, state, rng):
        return state.game.action_names[pick(state, rng, self.place)]

class PickAll:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1).tolist()

ready = Pick()
number = 3
"""


@pytest.fixture(autouse=True)
def forget_imports(monkeypatch):
    def forget():
        for name in [it for it in sys.modules if it.split(".")[0] in ("agents", "first_legal")]:
            del sys.modules[name]
        agents._registered.cache_clear()

    monkeypatch.setattr(sys, "path", list(sys.path))
    forget()
    yield
    forget()


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A working folder with an `agents.py` of its own."""
    (tmp_path / "agents.py").write_text(MINE)
    (tmp_path / "broken.py").write_text("import no_such_library")
    monkeypatch.chdir(tmp_path)
    exec(MINE, names := {})
    return names


def moves(agent):
    return ps.simulate("gods", [agent, "random"], games=4, record=True)["moves"].tolist()


def test_every_kind_of_agent_and_way_to_name_it_plays_the_same_games(mine):
    objects = [mine["pick"], mine["Pick"], mine["Pick"](), mine["PickAll"]()]
    paths = ["agents.pick", "agents:pick", "agents.Pick", "agents.PickAll", "agents.ready"]
    first = moves(lambda state, rng: min(state.legal_actions()))
    assert all(moves(agent) == first for agent in [*objects, *paths])
    last = moves(lambda state, rng: max(state.legal_actions()))
    assert first != last == moves("agents.pick:place=-1") == moves("agents:Pick:place=-1")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("agents.Pik", "did you mean 'Pick'"),
        ("agents.Pick:plaice=1", "did you mean 'place'"),
        ("agents.ready:place=1", "takes no options"),
        ("agents.number", "is no agent"),
        ("agents.py:Pick", "no import path"),
        ("nowhere.Pick", "cannot be imported"),
        ("broken.Pick", "no_such_library"),
        (None, "is no agent"),
    ],
)
def test_a_path_that_leads_to_no_agent_is_refused(mine, spec, message):
    with pytest.raises(ValueError, match=message):
        ps.agent(spec)


def run_its_command(path, capsys):
    """Run the command that an example's opening lines give, and return the agent's line."""
    command = shlex.split(re.search(r"pangaia (simulate .*)", path.read_text())[1])
    assert main([*command, "--games", "4"]) == 0
    lines = capsys.readouterr().out.splitlines()
    return next(line for line in lines if line.startswith(command[3].partition(":")[0]))


@pytest.mark.parametrize("example", ["greedy", "flat", "network"])
def test_an_example_plays_by_its_own_command(example, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert "%" in run_its_command(EXAMPLES / f"{example}.py", capsys)


def test_an_entry_point_gives_an_agent_a_short_name(tmp_path, monkeypatch, capsys):
    recipe = EXAMPLES / "plugin/pyproject.toml"
    ((group, points),) = tomllib.loads(recipe.read_text())["project"]["entry-points"].items()
    installed = tmp_path / "first_legal-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: first-legal\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\nfirst = {points['first']}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(recipe.parent)
    agents._registered.cache_clear()
    assert "%" in run_its_command(recipe, capsys)
    assert moves("first") == moves(lambda state, rng: min(state.legal_actions()))


def test_a_network_gets_all_its_pending_decisions_at_once():
    sizes = []

    class Network:
        def act_batch(self, observations, masks):
            assert observations.shape == (len(masks), ps.make("gods").observation_size)
            sizes.append(len(masks))
            return masks.argmax(axis=1)

    ps.simulate("gods", [Network(), "random"], games=50, setup={"turns": 2})
    assert sizes[0] == 50


def test_an_agent_may_play_on_its_state_without_harm():
    def vandal(state, rng):
        action = state.legal_actions()[0]
        while not state.over:
            state.apply(state.legal_actions()[-1])
        return action

    assert moves(vandal) == moves(lambda state, rng: state.legal_actions()[0])


class Answers:
    name = "clumsy"

    def __init__(self, answer):
        self.answer = answer

    def act(self, state, rng):
        return self.answer() if state.round == 3 else state.legal_actions()[0]


class AnswersAll:
    name = "clumsy"

    def __init__(self, answer):
        self.answer = answer

    def act_batch(self, observations, masks):
        return [self.answer()] * len(masks)


@pytest.mark.parametrize("kind", [Answers, AnswersAll])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: 40, "'claim e5'.* is illegal"),
        (lambda: -1, "not -1"),
        (lambda: 10**6, "not 1000000"),
        (lambda: 1.0, "not 1.0"),
        (lambda: None, "not None"),
        (lambda: "pcik up", "did you mean 'pick up'"),
    ],
)
def test_a_faulty_agent_stops_the_run_with_its_name_the_deal_and_the_position(kind, answer, cause):
    game = ps.make("gods")
    deals = ps.simulate(game, "random", games=2, seed=9)["deal"]
    with pytest.raises(AgentError, match=cause) as caught:
        ps.simulate(game, [kind(answer), "random"], games=4, seed=9)
    message, state = str(caught.value), game.from_dict(caught.value.position)
    assert "'clumsy'" in message and any(f"deal {deal}" in message for deal in deals)
    assert state.text(state.player) in message
    assert state.round == (3 if kind is Answers else 1)


def test_a_network_must_answer_every_row():
    class Short:
        def act_batch(self, observations, masks):
            return np.zeros(1, int)

    with pytest.raises(AgentError, match=r"got 4 rows and returned shape \(1,\)"):
        ps.simulate("gods", Short(), games=4)

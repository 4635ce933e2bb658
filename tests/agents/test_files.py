"""Agent files: saving an agent, naming it by its file, and the games' own weights."""

import codecs
import dataclasses
import pickle

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.agent_files import WeightSet, read_agent_file, write_agent_file
from pangaia_agents.heuristics import heuristic_of
from pangaia_sim.games import GAMES
from pangaia_sim.lab.replay.from_results import record_from_results

TYPED = """format = 1
game = "gods"

[options]
epsilon = 0.25

[[weights]]
origin = "Typed in a café."
values = { patience = 0.5, race = 2 }

[[weights]]
players = [3]
values = { race = 3 }
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.toml").write_text(TYPED, encoding="utf-8")
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    "spec", ["heuristic:epsilon=0.1,patience=0.123456789,top=-3", "mcts:sims=7,floor=0,race=1e-05"]
)
def test_a_saved_agent_plays_the_same_games_and_results_need_no_file(spec, path):
    ps.agent(spec).save(path)
    named = f"{spec.partition(':')[0]}:path={path}"
    typed, saved = (ps.simulate("gods", [f"{s},name=it", "random"], 4) for s in (spec, named))
    pd.testing.assert_frame_equal(typed, saved)
    recorded = [one.attrs["pangaia"]["setups"][0]["agents"] for one in (typed, saved)]
    assert recorded[0] == recorded[1]
    agent = ps.agent(named)
    path.unlink()
    assert record_from_results(saved, 1).state.over
    assert pickle.loads(pickle.dumps(agent)).options(ps.make("gods")) == recorded[0]["it"]


def test_options_replace_the_files_and_a_later_set_an_earlier_one(path):
    def values(options, players):
        found = ps.agent(f"heuristic:path={path}{options}").options(
            ps.make("gods", players=players)
        )
        return found["epsilon"], found["patience"], found["race"]

    assert values("", 2) == (0.25, 0.5, 2) and values("", 3) == (0.25, 0.5, 3)
    assert values(",epsilon=0,race=1", 3) == (0, 0.5, 1)
    ps.agent(f"heuristic:path={path},race=1").save(path)
    assert values("", 2) == values("", 3) == (0.25, 0.5, 1)
    assert [one.values for one in read_agent_file(path).weights] == [{"patience": 0.5}, {"race": 1}]


def test_both_agents_read_a_file_of_weights_alone(path):
    ps.agent("mcts:patience=0.5").save(path)
    for kind in ("heuristic", "mcts"):
        assert ps.agent(f"{kind}:path={path}").options(ps.make("gods"))["patience"] == 0.5


def test_a_quoted_path_may_hold_a_comma(path):
    moved = path.rename(path.with_name("a, b.toml"))
    agent = ps.agent(f"heuristic:path='{moved}',top=1")
    assert ps.agent(agent.spec).options(ps.make("gods"))["patience"] == 0.5


def test_a_file_from_a_windows_editor_reads_like_a_clean_one(path):
    clean = read_agent_file(path)
    path.write_bytes(codecs.BOM_UTF16_LE + TYPED.replace("\n", "\r\n").encode("utf-16-le"))
    assert read_agent_file(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "upgrade pangaia-sim"),
        ("format = 1", "", "format is missing"),
        ('"gods"', '"chess"', "unknown game 'chess'"),
        ("epsilon", "sims", "unknown option in .*mine.toml 'sims'"),
        ("0.25", "2", "epsilon must be"),
        ("race = 3", "rase = 3", "mine.toml.*did you mean 'race'"),
        ("race = 3", "site_key = 3", "mine.toml: unknown option 'site_key'"),
        ("race = 3", "race = nan", "weights.2.values.race must be a number"),
        ("[3]", "[0]", "players"),
        ("origin", "orgin", "did you mean 'origin'"),
        ("[options]", "[options", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_at_once(path, old, new, message):
    path.write_text(TYPED.replace(old, new), encoding="utf-8")
    with pytest.raises(ps.InputError, match=message):
        ps.agent(f"heuristic:path={path}")


def test_a_file_needs_its_game_and_its_agents_name(path, monkeypatch):
    with pytest.raises(ps.InputError, match="is for gods, not for sprout"):
        ps.simulate("sprout", f"heuristic:path={path}")
    monkeypatch.chdir(path.parent)
    with pytest.raises(ps.InputError, match="AGENT:path=FILE"):
        ps.agent(path.name)
    with pytest.raises(ps.InputError, match=r"cannot read .*lost\.toml"):
        ps.agent("mcts:path=lost.toml")


@pytest.mark.parametrize("name", GAMES)
def test_a_games_weights_are_an_agent_file_that_says_how_it_was_made(name, tmp_path):
    values, game = heuristic_of(ps.make(name).rules).values, ps.make(name, players=3)
    assert ps.agent(f"mcts:path='{values}'").options(game) == ps.agent("mcts").options(game)
    contents = read_agent_file(values)
    assert all(one.origin for one in contents.weights)
    write_agent_file(contents, tmp_path / "again.toml")
    assert (tmp_path / "again.toml").read_text() == values.read_text()


def test_a_games_file_must_give_each_declared_weight_and_no_other(path):
    gods, setup = heuristic_of(ps.make("gods").rules), ps.make("gods").setup
    with pytest.raises(ps.InputError, match="'climb' of the gods heuristic has no value"):
        dataclasses.replace(gods, values=path).defaults(setup)
    write_agent_file(read_agent_file(gods.values).with_weights(WeightSet(values={"x": 1})), path)
    with pytest.raises(ps.InputError, match="'x' of the gods heuristic is not declared"):
        dataclasses.replace(gods, values=path).defaults(setup)

"""The stored files meet the rules corrected since, so reading them by the new ones shows."""

import json
import tomllib

import pytest

import pangaia_sim as ps
from pangaia_sim.games import make_stored
from tests.release import readings
from tests.release.kept import READINGS, STORED, assert_kept, losses
from tests.release.yardsticks import FORMER_RULES


def corrected(setup, key):
    return make_stored("forests", setup | {key: not FORMER_RULES[key]})


def stored_json(path):
    return json.loads((STORED / path).read_text("utf-8"))


@pytest.mark.parametrize(
    ("key", "position", "action"),
    [
        ("heal_across_lakes", "forests-solo-114", "heal b"),
        ("blessings_before_binding", "forests-solo-35", "play plant_seeds"),
    ],
)
def test_a_corrected_rule_allows_an_action_that_a_stored_position_does_not(key, position, action):
    data = stored_json(f"positions/{position}.json")
    with pytest.raises(ps.InputError, match="illegal"):
        ps.make("forests", players=1).from_dict(data).apply(action)
    game = corrected(data["setup"], key)
    game.from_dict(data | {"setup": game.setup_dict, "rules": game.rules.version}).apply(action)


def test_a_fresh_seed_grows_in_a_stored_position_and_not_by_the_corrected_rule():
    data = stored_json("positions/forests-blessings-192.json")
    moves = stored_json("records/forests-blessings.json")["moves"][192:196]
    game = corrected(data["setup"], "fresh_seeds_grow")
    former = ps.make("forests", **data["setup"]).from_dict(data)
    state = game.from_dict(data | {"setup": game.setup_dict, "rules": game.rules.version})
    for move in moves:
        former.apply(move)
    for move in moves[:-1]:
        state.apply(move)
    with pytest.raises(ps.InputError, match=r"grow h1.* illegal"):
        state.apply(moves[-1])


@pytest.mark.parametrize(
    ("key", "record"),
    [("heal_across_lakes", "forests-solo-healing"), ("fresh_seeds_grow", "forests-blessings")],
)
def test_stored_moves_are_no_game_by_a_corrected_rule(key, record):
    data = stored_json(f"records/{record}.json")
    with pytest.raises(ps.InputError, match="illegal"):
        ps.GameRecord(corrected(data["setup"], key), data["deal"], data["moves"])


@pytest.mark.parametrize(
    ("key", "path"),
    [
        ("heal_across_lakes", "results/forests-solo.parquet"),
        ("blessings_before_binding", "results/forests-solo.parquet"),
        ("fresh_seeds_grow", "results/forests-blessings.csv"),
    ],
)
def test_stored_results_come_out_otherwise_by_a_corrected_rule(key, path):
    origin = ps.load_results(STORED / path).attrs["pangaia"]
    (ran,) = origin["setups"]

    def changes(game):
        results = ps.simulate(game, list(ran["specs"].values()), 3, origin["seed"], workers=1)
        return list(losses(READINGS[path]["columns"], readings.of_columns(results)))

    assert not changes(make_stored("forests", ran["setup"]))
    assert changes(corrected(ran["setup"], key))


@pytest.mark.parametrize("key", ["heal_across_lakes", "blessings_before_binding"])
def test_the_games_that_a_stopped_study_lacks_come_out_otherwise_by_a_corrected_rule(key):
    design = tomllib.loads((STORED / "studies/forests-solo.toml").read_text("utf-8"))
    former, now = (
        ps.study(design | {"setup": design["setup"] | FORMER_RULES | keys}, workers=1)
        for keys in ({}, {key: not FORMER_RULES[key]})
    )
    assert_kept(READINGS["studies/forests-solo.toml"]["columns"], readings.of_columns(former))
    assert not former[4:].equals(now[4:])

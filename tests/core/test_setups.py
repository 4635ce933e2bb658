import tomllib

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.cli.options import setup_keys
from pangaia_sim.core.compiled import jit
from pangaia_sim.core.values import parse_value
from pangaia_sim.games import GAMES


def printed(capsys, *arguments):
    assert main(["setup", *map(str, arguments)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("name", GAMES)
def test_a_printed_setup_reads_back_whole_even_with_other_players(name, capsys, tmp_path):
    text, file = printed(capsys, name), tmp_path / "setup.toml"
    assert all(f"{key} =" in text for key in ps.make(name).setup_dict)
    for players in (2, 4):
        file.write_text(text.replace("players = 2", f"players = {players}"))
        assert ps.make(name, **setup_keys(file, None)) == ps.make(name, players=players)


def test_a_drawn_map_and_changed_parts_survive_printing(capsys, tmp_path):
    game = ps.make("forests", map=ps.make("forests").new(4).to_dict()["map"], **{"slots.2.cost": 4})
    file = tmp_path / "setup.toml"
    file.write_text(
        printed(capsys, "forests", f"--set=map={game.setup.map}", "--set=slots.2.cost=4")
    )
    assert tomllib.loads(file.read_text())["slots"][1]["cost"] == 4
    assert ps.make("forests", **setup_keys(file, None)) == game


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_setup_file_works_as_people_save_and_type_it(encoding, tmp_path):
    file = tmp_path / "setup.toml"
    text = "# d\u00e9j\u00e0\r\nPlayers = 3\r\nMax-Rounds = 9\r\n"
    text += "achievements = [\u201cMost Trees\u201d]\r\n"
    file.write_bytes(text.encode(encoding))
    expected = ps.make("forests", players=3, max_rounds=9, achievements=["most_trees"])
    assert ps.make("forests", **setup_keys(file, None)) == expected


def test_set_overrides_the_file(tmp_path):
    file = tmp_path / "setup.toml"
    file.write_text("PLAYERS = 3\nslots.1.cost = 3")
    game = ps.make("forests", **setup_keys(file, ["players=4", "slots.2.cost=0"]))
    assert (game.players, game.setup.slots[0].cost, game.setup.slots[1].cost) == (4, 3, 0)


@pytest.mark.parametrize("key", ['"Points.territory"', "points.territory"])
def test_set_of_a_whole_value_overrides_the_files_parts_of_it(key, tmp_path):
    (file := tmp_path / "setup.toml").write_text(f"{key} = 9")
    assert ps.make("gods", **setup_keys(file, ["points={territory=1}"])).setup.points.territory == 1


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ('"blessing_deck.gain_life" = 5', 3),
        ("blessing_deck.gain_life = 5", 3),
        ("blessing_deck = { gain_life = 5 }", 0),
        ("[blessing_deck]\ngain_life = 5", 0),
    ],
)
def test_a_dotted_key_changes_one_part_and_a_table_gives_the_whole(text, others, tmp_path):
    (file := tmp_path / "setup.toml").write_text(text)
    deck = ps.make("forests", **setup_keys(file, None)).setup.blessing_deck
    assert (deck["gain_life"], deck["grow_seed"]) == (5, others)


@pytest.mark.parametrize(
    ("text", "value"),
    [(" TRUE ", True), ("007", 7), (".5", 0.5), ("1e3", 1000.0), ("[1, 2]", [1, 2]),
     ('"3"', "3"), ("harsh", "harsh"), ("2024-01-02", "2024-01-02")],
)  # fmt: skip
def test_typed_values(text, value):
    assert parse_value(text) == value
    assert type(parse_value(text)) is type(value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"player": 3}, "did you mean 'players'"),
        ({"players": 5}, "players must be a whole number from 1 to 4, not 5"),
        ({"players": 2.0}, "whole number"),
        ({"players": 2, "Players": 2}, "twice"),
        ({"blessings": "yes"}, "blessings must be a valid boolean"),
        ({"slots.0.cost": 1}, "counted from 1"),
        ({"slots.1.cots": 1}, "did you mean 'cost'"),
        ({"slots.3.cost": 99}, "slots.3.cost must be a whole number from 0 to 8"),
        ({"players": "3", "slots.1.cost": 1}, "^forests setup: players must be"),
        ({"players.1": 1}, "has no part"),
    ],
)
def test_a_bad_setup_names_its_cause(keys, message):
    with pytest.raises(ValueError, match=message):
        ps.make("forests", **keys)


def test_numpy_values_are_taken():
    assert ps.make("forests", players=np.int64(3), blessings=np.True_).setup.blessings is True


def test_changing_a_setup_compiles_nothing():
    ps.simulate("forests", "random", games=1, setup={"map": 1})
    before = list(jit.compiled)
    changed = {"players": 3, "map": 2, "blessings": True, "slots.1.cost": 3, "ritual_count": 9}
    assert len(ps.simulate("forests", "random", games=1, setup=changed)) == 3
    assert jit.compiled == before


def test_a_key_of_another_game_gets_the_valid_keys_and_no_wild_guess():
    with pytest.raises(ValueError, match="unknown key 'map'; choose from players"):
        ps.make("gods", map="random")


@pytest.mark.parametrize(
    ("name", "key", "message"),
    [
        ("gods", "events.30.population", "past the end of its list, which has 12 items"),
        ("gods", "events.14.population", "past the end of its list, which has 12 items"),
        ("gods", "spinner.12", "'spinner.12' lies past the end of its list, which has 8 items"),
        ("gods", "spinner.123456", "which has 8 items"),
        ("gods", "claim_cost.6", "claim_cost must list 5 numbers"),
        ("forests", "slots.7.cost", "slots must list at most 6 items, not 7$"),
        ("forests", "slots.8.cost", "which has 6 items"),
    ],
)
def test_a_dotted_key_past_the_end_of_a_list_gets_its_length(name, key, message):
    with pytest.raises(ps.InputError, match=message):
        ps.make(name, **{key: 1})


def test_dotted_keys_add_items_in_any_order_and_may_skip_a_seat():
    events = ps.make("gods", **{"events.14.population": 5, "events.13.resources": 4}).setup.events
    assert [(card.population, card.resources) for card in events[12:]] == [(0, 4), (5, 0)]
    party = ps.make("sprout", **{"party.2.plant": "Fern"}).setup.party
    assert [character.plant for character in party] == [None, "Fern"]


def test_a_short_list_gets_the_length_that_it_needs():
    with pytest.raises(ps.InputError, match=r"slots .*\b6\b.*\b1$"):
        ps.make("forests", slots=[{"cost": 1}])


def test_a_huge_setup_or_position_is_refused_by_its_size():
    with pytest.raises(ps.InputError, match="limit of 5,000 values"):
        ps.make("gods", spinner=["x"] * 50_000)
    with pytest.raises(ps.InputError, match="limit of 5,000 values"):
        ps.make("forests").from_dict({"seats": [{"rituals": ["x"] * 6000}]})


@pytest.mark.parametrize(
    "value", ["1" * 5000, "0x" + "f" * 5000, "{a" + ".a" * 40_000 + "=1}"], ids=len
)
def test_an_outsize_value_on_the_command_line_gets_one_short_line(value, capsys):
    assert main(["setup", "forests", "--set", f"map={value}"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("error: forests setup: map") and len(line) < 250


def test_a_numpy_array_is_as_good_as_a_list():
    given = ps.make("gods", claim_cost=np.arange(2, 7), spinner=np.array([1, 2]))
    assert given == ps.make("gods", claim_cost=[2, 3, 4, 5, 6], spinner=[1, 2])

"""Each rule of the cookbook, read from its page, against a written position."""

import pickle

import pytest

import pangaia_sim as ps
from pangaia_sim.core import positions
from tests.forests import scene as forests
from tests.gods import written as gods
from tests.house_rules.files import RECIPES, house, legal, recipe
from tests.sprout import written as sprout
from tests.words import names

pytestmark = pytest.mark.rules


def scene(rule, text, **setup):
    return forests.scene(text, house_rules=[recipe(rule)], **setup)


def mountain(rule, board, *seats, setup=None, **keys):
    return gods.position(
        board, *seats, setup={"house_rules": [recipe(rule)]} | (setup or {}), **keys
    )


def challenge(rule, cards, *party, **fields):
    return sprout.position(cards, *party, setup={"house_rules": [recipe(rule)]}, **fields)


def test_the_page_has_fifteen_short_recipes():
    lengths = [len(list(filter(None, text.splitlines()))) for text in RECIPES]
    assert len(lengths) == 15 and max(lengths) <= 10


@pytest.mark.parametrize(("life", "gained"), [(0, {"wind": 1}), (3, {}), (4, {})])
def test_only_a_seat_that_trails_gains_a_resource(life, gained):
    state = scene("catch_up", f"you: life 3\nrival: life {life}\ntable: phase spirit")
    forests.end_turn(state)
    assert state.player == 1 and forests.rival(state).resources == gained


def test_nobody_prays_in_two_turns_running():
    state = scene("remember", "you: trees a1 b1\ntable: open peak sun, peak wind; phase spirit")
    state.apply("ritual 1")
    allowed = []
    for _ in range(2):
        forests.end_turn(forests.end_turn(state))
        allowed.append("ritual 2" in legal(state))
        if not allowed[-1]:
            assert names(state.why_not("ritual 2"), "no_two_prayers")
    assert allowed == [False, True]


def test_the_first_player_rotates():
    state, order = scene("rotate", "third: life 1\ntable: phase spirit"), []
    while state.round <= 4:
        order.append(state.player)
        forests.end_turn(state)
    assert order == [0, 1, 2, 1, 2, 0, 2, 0, 1, 0, 1, 2]


def test_the_higher_bid_of_life_goes_first():
    state = scene("auction", "you: life 2\nrival: life 9\ntable: phase spirit; player 1")
    state.apply("rest")
    while state.round == 1:
        state.apply("done")
    assert state.player == 0 and legal(state) == {"choose 0", "choose 1", "choose 2"}
    state.apply("choose 1")
    state = pickle.loads(pickle.dumps(state))
    assert state.player == 1 and len(legal(state)) == 4
    state.apply("choose 3")
    assert state.player == 1 and house(state)["order"] == [1, 0]
    assert (forests.you(state).life, forests.rival(state).life) == (1, 6)


def test_a_seat_keeps_one_of_two_secret_rituals_and_no_rival_learns_either():
    game = ps.make("forests", house_rules=[recipe("draft")])
    _, data = forests.scene_data("you: secret star sun\nrival: secret peak rain")
    data["seats"][0]["second_secret"] = "peak snow"
    state = game.from_dict(data | {"house": house(game.new(1)), "phase": "start_lake", "round": 0})
    assert legal(state) == {"choose star sun", "choose peak snow"}
    assert len({frozenset(legal(state.resample(1, seed))) for seed in range(20)}) > 10
    assert "snow" not in game.rules.announce(state, state.checked("choose peak snow")).lower()
    deck = state.to_dict()["deck"]
    state.apply("choose peak snow")
    assert forests.you(state).secret == "peak snow" and state.to_dict()["deck"] == deck


def test_a_new_blessing_moves_a_tree_or_steals():
    state = scene(
        "wanderer", "you: trees b2^2 h3; hand wanderer\nrival: rain 2\ntable: phase spirit"
    )
    thief = forests.play(state.copy(), "play wanderer, choose steal")
    assert (forests.you(thief).resources, forests.rival(thief).resources) == ({"rain": 1},) * 2
    forests.play(state, "play wanderer, choose move, choose b2, choose b3")
    assert forests.you(state).trees == {"b3": 2, "h3": 1} and not forests.you(state).blessings


def test_a_ring_scores_three_trees_around_a_lake():
    table = "table: open ring; phase spirit"
    assert "ritual 1" not in legal(scene("ring", f"you: trees f1 f2\nrival: trees b2\n{table}"))
    state = scene("ring", f"you: trees f1 f2 b2^2 h3\n{table}")
    state.apply("ritual 1")
    assert forests.legal(state, "tree") == {"f1", "f2", "b2"}
    state.apply("tree f1")
    you = forests.you(state)
    assert (you.life, you.rituals, you.trees) == (3, ["ring"], {"b2": 1, "h3": 1})


@pytest.mark.parametrize(("built", "may"), [(2, True), (3, False)])
def test_a_seat_builds_three_walls_at_most(built, may):
    assert bool(gods.legal(mountain("few_walls", None, {"walls_built": built}), "wall")) == may


@pytest.mark.parametrize(("held", "over"), [(1, False), (2, True)])
def test_three_rounds_on_the_top_win_at_once(held, over):
    keys = {"player": 1, "round": 9, "turn": {"moves": 0}}
    keys["house"] = {"counters": {"held": [held, 0]}}
    state = mountain("king_of_the_hill", gods.TOP_OF_0, {}, {"resources": 500}, **keys)
    state.step("end turn")
    assert state.over == over and state.wins().tolist() == [over, 0]


def test_teams_add_their_scores_and_share_the_win():
    seats = ({"population": n} for n in (50, 30, 0, 30))
    keys = {"player": 3, "round": 20, "turn": {"moves": 0}}
    state = mountain("partners", None, *seats, setup={"players": 4}, **keys)
    state.step("end turn")
    assert state.scores().argmax() == 0 and state.wins().tolist() == [0, 0.5, 0, 0.5]


def test_committed_population_adds_to_the_spins():
    state = mountain("muster", gods.TOP_OF_1, {"pawn": "e4", "population": 9}, {"population": 2})
    gods.play(state, "challenge", "choose 5")
    assert state.player == 1 and len(legal(state)) == 3
    log = gods.play(state, "choose 1")
    assert {(event.seat, event.b) for event in log if event.kind == "spin"} == {(0, 5), (1, 1)}
    assert [gods.stocks(state, seat)[0] for seat in (0, 1)] == [4, 1]


def test_a_new_power_card_takes_a_space_from_a_rival():
    holder = {"hand": ["landslide"], "resources": 4}
    assert not gods.legal(mountain("landslide", None, holder), "play")
    state = mountain("landslide", gods.TOP_OF_1, holder)
    gods.play(state, "play landslide")
    assert len(legal(state)) == 7 and "choose e5" not in legal(state)
    gods.play(state, "choose g7")
    assert gods.mark(state, "g7") == "." and gods.stocks(state)[1] == 1
    assert state.game.from_dict(state.to_dict()) == state


@pytest.mark.parametrize(("generation", "falls"), [(1, True), (3, False)])
def test_a_later_generation_needs_more(generation, falls):
    plant = sprout.plant("sage", piles="5C", generation=generation)
    state = challenge("harsher_wastes", "6C:1", plant, sprout.plant(), round=3, bout=2)
    sprout.play(state, "draw first")
    assert sprout.totals(state) == "6C:6" + "!" * falls


def test_a_challenge_has_a_fourth_round_and_any_of_five_cards_can_be_returned():
    plant = sprout.plant("rascal", piles="4C", played="AC 2C 3C AD", magic_used=True)
    state = challenge("long_challenges", "KC:5", plant | {"piles": ["4C", "5C"]}, bout=3)
    assert names(state.text(), "round 3 of 4")
    state = challenge("long_challenges", "KC:3", plant, bout=4)
    sprout.play(state, "draw first")
    assert legal(state) == {f"return {k} of seat+0" for k in range(1, 6)}
    sprout.play(state, "return 5 of seat+0")
    assert sprout.seat(state)["memory"]["magic"] == -1
    earlier = challenge("long_challenges", "KC", sprout.plant("rascal", piles="2C 3C"), bout=3)
    sprout.play(earlier, "draw first")
    assert earlier.to_dict()["challenge"]["round"] == 4


def test_a_healer_returns_a_partners_discard_once_in_a_challenge():
    game = ps.make("sprout", house_rules=[recipe("healer")])
    assert "class healer" in legal(game.new(0))
    party = sprout.plant("healer"), sprout.plant(discards="2S 3S")
    state = positions.read(game, sprout.data_of("KC", *party), settle=False)
    state.apply("use healer")
    state.apply("choose 3S")
    assert "3S" in sprout.seat(state, 1)["piles"] and sprout.seat(state, 1)["discards"] == ["2S"]
    while state.round == 1:
        assert "use healer" not in legal(state)
        state.apply(state.legal_actions()[0])

"""Both searches find a win that takes several decisions, from every seat."""

import pytest

import pangaia_sim as ps
from tests.forests.scene import SIDES, scene
from tests.gods.written import CALM, rows

pytestmark = pytest.mark.rules


def forests(players, seat):
    """In the last round only the longest Trail, from a1 to b3, passes the rivals' Life."""
    sides = ["life 3"] * players
    sides[seat] = "trees a1 a3 b2 b3 g3 h3"
    lines = [f"{side}: {facts}" for side, facts in zip(SIDES, sides, strict=False)]
    lines.append(f"table: open trail sun wind; round 3; player {seat}")
    return scene("\n".join(lines), max_rounds=3)


def gods(players, seat):
    """Only the top scores. It is two steps away in the last round, and the seat holds a March."""
    corners = ["i1", "i9", "a9"][: players - 1]
    corners.insert(seat, "a1")
    game = ps.make(
        "gods", players=players, corners=corners, resource_gain=[0, 0, 0, 0, 50], **CALM,
        points={"territory": 0, "resources": 1, "power_cards": 0, "population": 0},
    )  # fmt: skip
    owners = dict.fromkeys(["b1", "b2", "c2", "c3", "d3", "d4"], seat)
    owners |= {corner: number for number, corner in enumerate(corners)}
    seats = [{"resources": 20}] * players
    seats[seat] = {"pawn": "d4", "population": 20, "resources": 3, "hand": ["March"]}
    board = rows("." * 81, **owners)
    return game.from_dict({"board": board, "seats": seats, "round": 20, "player": seat})


def sprout(players, seat):
    """In the campaign's last turn a Sage must choose both the Ten and the King."""
    sage = {"character_class": "sage", "main_stat": "magic", "stats": [5, 5, 5, 10]}
    last = seat + 2
    game = ps.make(
        "sprout", players=players, party=[sage] * players, challenges=last, wins_needed=1,
        challenge_scale=2,
    )  # fmt: skip
    challenge = {"kind": "normal", "round": 3, "cards": [{"card": "QD"}]}
    turn = {"phase": "turn", "round": last, "player": seat, "challenge": challenge}
    return game.from_dict(turn | {"party": [{}] * players})


CASES = [(plant, players) for plant in (forests, gods, sprout) for players in (2, 3, 4)]
CASES += [(sprout, 1), (sprout, 6)]


# With so high a temperature the priors say nothing, and the search itself has to find the way.
@pytest.mark.parametrize("spec", ["uct:sims=4000", "mcts", "mcts:sims=4000,temperature=1e6"])
@pytest.mark.parametrize(("plant", "players"), CASES)
def test_a_search_finds_the_planted_win(plant, players, spec):
    agent = ps.agent(spec)
    for seat in range(players):
        state, decisions = plant(players, seat), 0
        assert state.game.rollouts(state, 1000, seed=1).wins[:, seat].mean() < 0.2
        while not state.over:
            decisions += state.player == seat
            state.apply(agent.act(state, decisions))
        assert state.wins()[seat] == 1 and decisions >= 2

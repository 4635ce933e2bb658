import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import Values
from pangaia_agents.heuristics.sprout import HEURISTIC
from tests.sprout.written import by_stat, plant, play, position

pytestmark = pytest.mark.rules
ALL = "strength speed mind magic"


def choice(state):
    return state.game.action_names[ps.agent("heuristic").act(state, 1)]


def forecast(state):
    values, weights = Values(), HEURISTIC.weights(**HEURISTIC.defaults(state.game.setup))
    HEURISTIC.entries[1](state.position, state.table, weights, values)
    return values.of[0]


def test_it_draws_toward_the_card_that_still_stands():
    state = position("2C:3! 6H", plant("rascal", played="3C"), bout=2)
    assert choice(state) == "draw second"


def test_it_adds_the_magic_that_wins_and_wastes_none():
    state = position("9C", plant("sage", piles="4C AD 2D 5D KD"), bout=3)
    play(state, "draw first")
    assert choice(state) == "magic 5D"
    state = position("2C", plant("sage", piles="4C 5D"), plant())
    play(state, "draw first")
    assert choice(state) == "stand"


def test_a_warrior_recalls_the_ace_against_a_goal_out_of_reach():
    state = position("KS", plant(piles="2S"), setup={"challenge_scale": 3})
    play(state, "draw first")
    assert choice(state) == "recall AS"


def test_a_rascal_gambles_only_when_drawing_is_worse():
    assert choice(position("KH", plant("rascal", piles="2H 3C"), bout=3)) == "gamble"
    assert choice(position("2H", plant("rascal", piles="3H 3C", resources="8C 9S"))) == "draw first"


def test_it_gives_a_hopeless_challenge_up():
    state = position("KH:2", plant(piles="3H 2S", played="2H"), bout=2)
    assert choice(state) == "give up"


def test_it_returns_no_card_that_would_end_a_species():
    frail = plant(stats=(1, 5, 3, 5), played="AS 5C")
    assert choice(position("KS:1 KC:5", frail, phase="return", bout=2)) == "return 2 of seat+0"


def test_it_evolves_when_worn_out_but_not_to_its_death():
    assert choice(position("", plant(piles="2S 2C", achieved=ALL), round=6, won=6)) == "evolve"
    assert choice(position("", plant())) == "live on"
    doomed = plant(
        stats=(1, 5, 3, 5), memory=by_stat(-1, 0, 0, 0), piles="2C 3C 2H 4D", achieved=ALL
    )
    assert choice(position("", doomed, round=6, won=5)) == "live on"


def test_it_picks_no_book_that_may_never_answer():
    assert choice(ps.make("sprout", players=1).new(1)) == "class book"
    assert choice(ps.make("sprout", players=1, book_uses=0).new(1)) == "class sage"


def mean_score(agent, **setup):
    return ps.simulate("sprout", [agent], games=400, seed=1, workers=1, setup=setup).score.mean()


@pytest.mark.parametrize(
    ("role", "about"), [("warrior", 19), ("rascal", 18), ("book", 22), ("sage", 21)]
)
def test_alone_it_wins_most_of_the_24_challenges(role, about):
    assert mean_score("heuristic", players=1, party=[{"character_class": role}]) > about - 0.5


def test_by_the_rulebook_a_party_wins_nearly_every_challenge_and_random_play_does_not():
    assert mean_score("heuristic") > 23.5
    assert mean_score("random") < 6


def test_the_forecast_counts_the_wins_that_are_needed():
    chances = [
        forecast(position("", plant(achieved=ALL), round=22, won=n)) for n in (16, 17, 18, 19)
    ]
    assert chances[0] == 0 < chances[1] < chances[2] < chances[3] <= 1


@pytest.mark.parametrize("setup", [{"players": 1}, {"difficulty": "harsh"}])
def test_the_forecast_matches_how_campaigns_end(setup):
    """With the weaker classes, whose campaigns are in doubt."""
    party = [{"character_class": role} for role in ("rascal", "warrior")]
    game = ps.make("sprout", party=party[: setup.get("players", 2)], **setup)
    agent, rows = ps.agent("heuristic"), []
    for seed in range(400):
        state, chance = game.new(seed), None
        while not state.over:
            if chance is None and state.round == seed % 24:
                chance = forecast(state)
            state.apply(agent.act(state, seed))
        if chance is not None:
            rows.append((chance, state.wins()[0]))
    chances, wins = np.array(rows).T
    for half in (chances < 0.6, chances >= 0.6):
        assert abs(chances[half].mean() - wins[half].mean()) < 0.1
    assert np.mean((chances - wins) ** 2) < 0.8 * wins.var()


@pytest.mark.parametrize(
    "setup",
    [
        {"players": 1, "challenges": 1, "challenge_scale": 2, "base_stat": 2},
        {"players": 3, "challenges": 2, "evolve_below": 35},
        {"challenges": 2, "wins_needed": 1, "challenge_scale": 8, "base_stat": 6},
    ],
    ids=["one challenge", "short lives", "goals out of reach"],
)
def test_it_does_not_lose_to_random_play_when_lives_are_short_or_goals_high(setup):
    careful, random = (
        ps.simulate("sprout", agent, games=300, setup=setup).win.mean()
        for agent in ("heuristic", "random")
    )
    assert careful > max(random - 0.02, 0.3)

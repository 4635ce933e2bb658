"""The moves of `heuristic`, `uct` and `mcts` in seeded games of each mode, as hashes."""

import hashlib

import pangaia_sim as ps

# The keys that give Forests as the release played it.
FORMER_RULES = {
    "heal_across_lakes": False,
    "blessings_before_binding": False,
    "fresh_seeds_grow": True,
}
MODES = {
    **{f"forests for {players}": ("forests", {"players": players}) for players in (2, 3, 4)},
    "forests with Achievements": ("forests", {"achievements": True}),
    "forests with Blessings": ("forests", {"blessings": True} | FORMER_RULES),
    "forests for 4 with both": (
        "forests",
        {"players": 4, "achievements": True, "blessings": True} | FORMER_RULES,
    ),
    "forests solo": ("forests", {"players": 1} | FORMER_RULES),
    **{f"gods for {players}": ("gods", {"players": players}) for players in (2, 3, 4)},
    **{f"sprout for {players}": ("sprout", {"players": players}) for players in (1, 2, 4, 6)},
    "sprout, harsh": ("sprout", {"difficulty": "harsh"}),
}
GAMES = {"heuristic": 40, "uct:sims=12": 1, "mcts:sims=24": 2}
SEED = 2026
SINGLE_MOVES = 30


def signature(game, spec):
    """Whole games in the arena, where a search keeps its tree, and then single calls of `act`."""
    results = ps.simulate(game, spec, GAMES[spec], seed=SEED, workers=1, record=True)
    moves = results.loc[results["seat"] == 0, "moves"].tolist()
    state, agent = game.new(SEED), ps.agent(spec)
    for seed in range(SINGLE_MOVES):
        if not state.over:
            moves.append(agent.act(state, seed))
            state.apply(moves[-1])
    return hashlib.sha256(" | ".join(map(str, moves)).encode()).hexdigest()[:16]

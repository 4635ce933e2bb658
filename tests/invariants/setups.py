"""Setups that cover each game's player counts and options, and a player that needs no skill."""

from tests.reference.compare import kind_of
from tests.reference.forests.scenarios import eager

CHEAP_SLOTS = {f"slots.{slot}.cost": slot // 4 for slot in range(1, 7)}
PLANTINGS = {"plant_seeds": 12, "decay_tree": 6}
ALL_CLASSES = [{"character_class": name} for name in ("warrior", "rascal", "book", "sage")]

SETUPS = {
    "forests": {
        "2": {"players": 2},
        "3": {"players": 3},
        "4": {"players": 4},
        "2-blessings": {"players": 2, "blessings": True},
        "3-achievements": {"players": 3, "achievements": True, "map": 7},
        "4-advanced": {"players": 4, "blessings": True, "achievements": True},
        "2-house-rules": {"players": 2, "plant_under_trees": False, "secret_ritual": False},
        "2-truncated": {"players": 2, "max_rounds": 6},
        "solo": {"players": 1},
        # On these maps the playthrough meets the rules that version 2 corrected.
        "2-replanting": {"players": 2, "map": 7, "blessings": True, "blessing_deck": PLANTINGS},
        "solo-corrected": {"players": 1, "map": 127} | CHEAP_SLOTS,
        "solo-restless": {"players": 1, "own_lake_empty": False},
        "solo-cheap": {"players": 1, "drain_stacks": False, "secret_ritual": True} | CHEAP_SLOTS,
    },
    "gods": {
        "2": {"players": 2},
        "3": {"players": 3},
        "4": {"players": 4},
        "2-house-rules": {"pickup_uses_move": True, "walls_per_turn": 0, "retreat": 4},
    },
    "sprout": {
        **{str(players): {"players": players, "challenges": 12} for players in range(1, 7)},
        "4-harsh": {"players": 4, "challenges": 12, "difficulty": "harsh", "party": ALL_CLASSES},
        "2-house-rules": {"challenge_scale": 5, "everyone_returns": True, "evolve_below": 2},
        "1-tall": {"players": 1, "challenges": 12, "party": [{"stats": [12, 12, 12, 12]}]},
    },
}
CASES = [(name, label) for name, setups in SETUPS.items() for label in setups]


def any_kind(state, rng):
    """Pick a kind of action, then one of that kind, so that rare kinds are played too."""
    names = state.game.action_names
    legal = state.legal_actions()
    kind = rng.choice(sorted({kind_of(names[action]) for action in legal}))
    return rng.choice([action for action in legal if kind_of(names[action]) == kind])


PLAYERS = {"forests": eager, "gods": any_kind, "sprout": any_kind}

"""The named options of the Sprout heuristic, tuned with experiments/tune_heuristic.py."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # Picking a class.
    warrior: float = weight(0.0)
    rascal: float = weight(0.0)
    book: float = weight(-1.0)
    book_use: float = weight(4.0)  # For a Book, with each answer that the setup allows it.
    sage: float = weight(4.0)
    variety: float = weight(1.5)  # Against a class, for each player who has it already.

    # Spreading points: how many points a stat should lead the others by.
    warrior_strength: float = weight(0.0)
    warrior_magic: float = weight(17.0)
    rascal_speed: float = weight(0.7)
    rascal_magic: float = weight(16.0)
    book_mind: float = weight(29.0)
    book_magic: float = weight(14.0)
    sage_magic: float = weight(15.0)
    king: float = weight(30.0)  # The main stat is the one that leads most, with this for Magic.
    cover: float = weight(3.5)  # Against a stat, for each point that the others average in it.

    # In a challenge. Costs are in percent of a won challenge.
    new_suit: float = weight(0.56)  # What a win gains for each suit that it newly achieves.
    last_life: float = weight(0.75)  # The share of the costs that counts if a win ends the life.
    round_cost: float = weight(4.4)
    give_up: float = weight(6.8)
    pip_cost: float = weight(0.31)  # For each point of a played card's value.
    sage_pip_cost: float = weight(0.11)  # On top of that for a Sage's diamond.
    scarce_cost: float = weight(14.0)  # For a card, divided by the size of its pile.
    ace_cost: float = weight(16.0)  # For an ace, likewise.
    magic_cost: float = weight(-5.6)
    early_magic: float = weight(-0.69)  # For Magic, with each turn in which it could still be used.
    answer_cost: float = weight(0.55)
    gamble_cost: float = weight(1.8)
    doubt: float = weight(0.64)  # Added to the variance of what is yet to be drawn.
    magic_trust: float = weight(0.72)  # The share of later Magic that is counted on.
    split_risk: float = weight(0.52)  # While two cards stand, lack of turns costs so much more,
    split_doubt: float = weight(0.77)  # and the chance falls by this, divided by the turns left.

    # Returning a card.
    return_peril: float = weight(17.5)  # Against a stat that is near 0.
    return_rank: float = weight(1.0)  # Against a high card, which makes a hard challenge.

    # Evolving.
    evolve: float = weight(-3.0)
    readiness: float = weight(27.0)  # For the gain in the chance to win the next challenge.
    worn: float = weight(5.6)  # For the share of the piles that is gone.
    penalty: float = weight(0.36)  # Against each penalty card,
    hope: float = weight(2.6)  # and more so if the party could still win that suit.
    peril: float = weight(24.0)  # Against the added chance to perish.
    comfort: float = weight(0.74)  # It grows by so much when the wins are secure.
    caution: float = weight(1.15)  # How much harder than the average the next challenge is taken.


# The defaults are tuned for harsh parties. Alone, a player has fewer turns and larger piles.
SOLO = {
    "king": 1.0,
    "sage_magic": 4.7,
    "new_suit": 0.09,
    "round_cost": 3.0,
    "pip_cost": -0.16,
    "sage_pip_cost": 0.77,
    "magic_cost": -1.9,
    "early_magic": -1.7,
    "doubt": 0.2,
    "magic_trust": 1.28,
    "split_risk": 0.96,
    "return_rank": 0.0,
    "evolve": -2.3,
    "penalty": 0.23,
    "hope": 1.5,
    "caution": 0.97,
}

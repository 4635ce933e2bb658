"""The names and meanings of the Sprout heuristic's weights. `weights.toml` has their values."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # Picking a class.
    warrior: float = weight()
    rascal: float = weight()
    book: float = weight()
    book_use: float = weight()  # For a Book, with each answer that the setup allows it.
    sage: float = weight()
    variety: float = weight()  # Against a class, for each player who has it already.

    # Spreading points: how many points a stat should lead the others by.
    warrior_strength: float = weight()
    warrior_magic: float = weight()
    rascal_speed: float = weight()
    rascal_magic: float = weight()
    book_mind: float = weight()
    book_magic: float = weight()
    sage_magic: float = weight()
    king: float = weight()  # The main stat is the one that leads most, with this for Magic.
    cover: float = weight()  # Against a stat, for each point that the others average in it.

    # In a challenge. Costs are in percent of a won challenge.
    new_suit: float = weight()  # What a win gains for each suit that it newly achieves.
    last_life: float = weight()  # The share of the costs that counts if a win ends the life.
    round_cost: float = weight()
    give_up: float = weight()
    pip_cost: float = weight()  # For each point of a played card's value.
    sage_pip_cost: float = weight()  # On top of that for a Sage's diamond.
    scarce_cost: float = weight()  # For a card, divided by the size of its pile.
    ace_cost: float = weight()  # For an ace, likewise.
    magic_cost: float = weight()
    early_magic: float = weight()  # For Magic, with each turn in which it could still be used.
    answer_cost: float = weight()
    gamble_cost: float = weight()
    doubt: float = weight()  # Added to the variance of what is yet to be drawn.
    magic_trust: float = weight()  # The share of later Magic that is counted on.
    split_risk: float = weight()  # While two cards stand, lack of turns costs so much more,
    split_doubt: float = weight()  # and the chance falls by this, divided by the turns left.

    # Returning a card.
    return_peril: float = weight()  # Against a stat that is near 0.
    return_rank: float = weight()  # Against a high card, which makes a hard challenge.

    # Evolving.
    evolve: float = weight()
    readiness: float = weight()  # For the gain in the chance to win the next challenge.
    worn: float = weight()  # For the share of the piles that is gone.
    penalty: float = weight()  # Against each penalty card,
    hope: float = weight()  # and more so if the party could still win that suit.
    peril: float = weight()  # Against the added chance to perish.
    comfort: float = weight()  # It grows by so much when the wins are secure.
    caution: float = weight()  # How much harder than the average the next challenge is taken.

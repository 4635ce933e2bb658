"""The named options of the Sprout heuristic."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # Picking a class.
    warrior: float = weight(0.0)
    rascal: float = weight(0.0)
    book: float = weight(1.0)  # In full only if the setup lets it answer in every round.
    sage: float = weight(2.0)
    variety: float = weight(0.5)  # Against a class, for each player who has it already.

    # Spreading points: how many points a stat should lead the others by. The main stat leads most.
    warrior_strength: float = weight(0.5)
    warrior_magic: float = weight(2.0)
    rascal_speed: float = weight(0.5)
    rascal_magic: float = weight(2.0)
    book_mind: float = weight(4.0)
    book_magic: float = weight(2.0)
    sage_magic: float = weight(4.0)
    king: float = weight(1.0)  # For Magic as the main stat, beside that lead.
    cover: float = weight(0.1)  # Against a stat, for each point that the others average in it.

    # In a challenge. Costs are in percent of a won challenge.
    new_suit: float = weight(0.3)  # What a win gains for each suit that it newly achieves.
    last_life: float = weight(0.3)  # The share of the costs that counts if a win ends the life.
    round_cost: float = weight(6.0)
    give_up: float = weight(5.0)
    pip_cost: float = weight(0.5)  # For each point of a played card's value.
    scarce_cost: float = weight(3.0)  # For a card, divided by the size of its pile.
    ace_cost: float = weight(10.0)  # For an ace, likewise.
    magic_cost: float = weight(4.0)
    early_magic: float = weight(-1.0)  # For Magic, with each turn in which it could still be used.
    answer_cost: float = weight(2.0)
    gamble_cost: float = weight(2.0)
    doubt: float = weight(1.0)  # Added to the variance of what is yet to be drawn.
    magic_trust: float = weight(0.9)  # The share of later Magic that is counted on.
    least_turns: float = weight(0.7)  # While two cards stand, each takes at least so many turns,
    split_loss: float = weight(0.3)  # so many are wasted on excess,
    split_risk: float = weight(0.2)  # lack of turns and lack of cards add up so much,
    split_doubt: float = weight(0.1)  # and the chance falls by this, divided by the turns left.

    # Returning a card.
    return_need: float = weight(0.3)  # Against a stat that is short of its lead.
    return_peril: float = weight(6.0)  # Against a stat that is near 0.
    return_rank: float = weight(0.2)  # Against a high card, which makes a hard challenge.

    # Evolving.
    evolve: float = weight(-1.0)
    complete: float = weight(3.0)  # With every suit achieved.
    readiness: float = weight(12.0)  # For the gain in the chance to win the next challenge.
    worn: float = weight(2.0)  # For the share of the piles that is gone.
    heritage: float = weight(0.1)  # For each point of memory.
    closing: float = weight(-0.5)  # For the campaign's end being near.
    penalty: float = weight(0.3)  # Against each penalty card, with many challenges to come,
    hope: float = weight(0.7)  # and more so if the party could still win that suit.
    horizon: float = weight(6.0)  # With so many challenges to come, a penalty counts half.
    peril: float = weight(30.0)  # Against the added chance to perish.
    caution: float = weight(1.0)  # How much harder than the average the next challenge is taken.

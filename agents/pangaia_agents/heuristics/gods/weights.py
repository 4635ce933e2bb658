"""The names and meanings of the Gods heuristic's weights. `weights.toml` has their values."""

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    """Amounts are in claims: 1 is what a claim scores, averaged over the setup's layers."""

    patience: float = weight()  # What a later move counts for, against the one before it.
    race: float = weight()  # A step towards the top while it is free.
    climb: float = weight()  # The same while a rival holds it, at even odds.
    fade: float = weight()  # With fewer moves to spare than this, those steps count for less.
    top: float = weight()  # Holding the top, for each move that is left.
    gate: float = weight()  # Owning a gate, a space next to the top, for each move left.
    near_gate: float = weight()  # Failing that, a share of it for each open one by the pawn.
    far_gate: float = weight()  # The same for one further off.
    reserve: float = weight()  # The same for a wall that keeps the holder from claiming one.
    detour: float = weight()  # The move that a wall on a route costs.
    quake: float = weight()  # What such a wall costs a seat that holds an Earthquake.
    opening: float = weight()  # A free space that the holder's claim brings within reach.
    denial: float = weight()  # How much a rival's loss from a claim counts.
    blocking: float = weight()  # How much a rival's loss from a wall counts.
    hemming: float = weight()  # How much the builder's own loss from a wall counts.
    crowding: float = weight()  # A wall on a space that a rival's pawn could claim next.
    early_wall: float = weight()  # Building a wall before the move.
    challenge: float = weight()  # Challenging at all.
    attack: float = weight()  # Starting a battle as the holder at all.
    setback: float = weight()  # How much a rival's loss or gain from a battle counts.
    march: float = weight()  # One more move that can claim.
    haste: float = weight()  # How much it counts that the top comes a move sooner.
    hunger: float = weight()  # Being sure to lack the population for the next claim.
    war_cry: float = weight()  # How much better odds count, just before a challenge.
    guard: float = weight()  # The same for the holder, whoever starts the battle.
    sharpness: float = weight()  # Ratings for one claim. It shapes search's prior only.

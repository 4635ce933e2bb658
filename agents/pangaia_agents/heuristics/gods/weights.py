"""The options of the Planet of the Gods heuristic."""

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    """Amounts are in claims: 1 is what a claim scores, averaged over the setup's layers."""

    patience: float = weight(0.761)  # What a later move counts for, against the one before it.
    race: float = weight(0.55)  # A step towards the top while it is free.
    climb: float = weight(3.3)  # The same while a rival holds it, at even odds.
    fade: float = weight(7.92)  # With fewer moves to spare than this, those steps count for less.
    top: float = weight(0.5)  # Holding the top, for each move that is left.
    gate: float = weight(0.3)  # Owning a gate, a space next to the top, for each move left.
    near_gate: float = weight(0.35)  # Failing that, a share of it for each open one by the pawn.
    far_gate: float = weight(0.15)  # The same for one further off.
    reserve: float = weight(0.6)  # The same for a wall that keeps the holder from claiming one.
    detour: float = weight(0.245)  # The move that a wall on a route costs.
    quake: float = weight(0.485)  # What such a wall costs a seat that holds an Earthquake.
    opening: float = weight(0.0715)  # A free space that the holder's claim brings within reach.
    denial: float = weight(0.756)  # How much a rival's loss from a claim counts.
    blocking: float = weight(0.272)  # How much a rival's loss from a wall counts.
    hemming: float = weight(0.8)  # How much the builder's own loss from a wall counts.
    crowding: float = weight(0.154)  # A wall on a space that a rival's pawn could claim next.
    early_wall: float = weight(-0.803)  # Building a wall before the move.
    challenge: float = weight(0.0761)  # Challenging at all.
    attack: float = weight(-0.403)  # Starting a battle as the holder at all.
    setback: float = weight(0.446)  # How much a rival's loss or gain from a battle counts.
    march: float = weight(1.21)  # One more move that can claim.
    haste: float = weight(0.38)  # How much it counts that the top comes a move sooner.
    hunger: float = weight(1.26)  # Being sure to lack the population for the next claim.
    war_cry: float = weight(0.812)  # How much better odds count, just before a challenge.
    guard: float = weight(0.372)  # The same for the holder, whoever starts the battle.
    sharpness: float = weight(6.0)  # Ratings for one claim. It shapes search's prior only.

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

    # For `evaluate`, fitted to the results of self-play. Those that overlap may be negative.
    value_move: float = weight(0.941)  # A move that is left.
    value_route: float = weight(0.105)  # How much of the best route's points will come true.
    value_climb: float = weight(0.167)  # How much of its pull towards the top will.
    value_room: float = weight(-0.0552)  # A free space next to the seat's land.
    value_top_room: float = weight(-0.0342)  # The same for the holder.
    value_height: float = weight(0.0119)  # The pawn's layer, for each move left.
    value_top: float = weight(-0.047)  # Holding the top, for each move left.
    value_gate: float = weight(-0.0487)  # Access to a gate, for each move left.
    value_shut: float = weight(2.57)  # Having none at all, for each move left.
    value_distance: float = weight(0.295)  # A step less to the top while a rival holds it.
    value_race: float = weight(1.05)  # The same while it is free.
    value_odds: float = weight(0.428)  # Better odds against the holder, for each move left.
    value_hunger: float = weight(4.92)  # Being sure to lack the population for the next claim.
    value_march: float = weight(1.37)  # A move on a card in hand.
    value_tools: float = weight(0.614)  # An Earthquake or a War Cry in hand.
    value_pickup: float = weight(0.744)  # A card that is yet to be picked up this turn.
    value_luck: float = weight(0.511)  # The lead that gives odds of e to 1 with one move left.
    value_growth: float = weight(0.649)  # The power of the moves left with which that grows.


# The same fit with four players, among whom no one rival decides the game. It serves three too.
CROWDED = {
    "value_move": 0.481,
    "value_route": 0.501,
    "value_climb": 0.106,
    "value_room": 0.0269,
    "value_top_room": -0.0377,
    "value_height": -0.0039,
    "value_top": -0.0286,
    "value_gate": 0.0706,
    "value_shut": 0.232,
    "value_distance": 0.252,
    "value_race": 0.538,
    "value_odds": 0.257,
    "value_hunger": 4.07,
    "value_march": 1.64,
    "value_tools": 0.678,
    "value_pickup": 0.523,
    "value_luck": 0.36,
    "value_growth": 0.704,
}

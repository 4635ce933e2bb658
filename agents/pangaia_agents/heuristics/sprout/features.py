"""A position as the few numbers from which `evaluate` forecasts the campaign."""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.heuristics.sprout.lineage import (
    Party,
    heir_piles,
    heir_stat,
    hope,
    missing_suits,
    readiness,
    risk_for_heir,
    risk_of_evolving,
    spare_losses,
)
from pangaia_agents.heuristics.sprout.odds import (
    Force,
    add_player,
    best,
    chance_to_win,
    lacking,
    muster_others,
    worth,
)
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.bits import bit, count, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    MAX_STAT,
    SUITS,
    Suit,
    card_of,
    of_suit,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import challenge_suits
from pangaia_sim.games.sprout.rules.characters import first_piles
from pangaia_sim.games.sprout.state import FIGHTING, ROUNDS, Kind, Phase, Position, Role, Table

FRAIL_STATS = 5  # Stats of 0 to 4 are counted one by one.
LONG_CAMPAIGN = 30  # Beyond it, the network is asked as if so many challenges were to come.
SOON = 2  # Challenges.


# The places in a run of features that sums up the party's piles.
READY, WEAKEST, MAGIC, SAGE_MAGIC, MAGIC_CARDS, ANSWERS, OTHERS, OTHER_CARDS, ACES = range(9)


class Features(Record):
    """All are float32, so that the network reads them as one vector."""

    # The setup.
    players: float = field(np.float32)
    ease: float = field(np.float32)
    mix: Array = field(np.float32, len(Kind))
    book_uses: float = field(np.float32)
    everyone_returns: float = field(np.float32)

    # The campaign.
    to_come: float = field(np.float32)
    end_near: float = field(np.float32)
    comfort: float = field(np.float32)
    yet_to_evolve: float = field(np.float32)

    # The challenge.
    fighting: float = field(np.float32)
    chance: float = field(np.float32)
    confidence: float = field(np.float32)  # The same chance, with its ends stretched.
    rounds_left: float = field(np.float32)
    two_standing: float = field(np.float32)
    lacking: float = field(np.float32)
    magic_open: float = field(np.float32)
    new_suits: float = field(np.float32)
    returning: float = field(np.float32)

    # The party, as averages over its players.
    classes: Array = field(np.float32, len(Role))
    piles: Array = field(np.float32, ACES + 1)
    heir_piles: Array = field(np.float32, ACES + 1)
    missing: float = field(np.float32)
    hope: float = field(np.float32)
    worn: float = field(np.float32)
    worn_missing: float = field(np.float32)
    resources: float = field(np.float32)

    # The danger of perishing, as sums over the players.
    frail: Array = field(np.float32, FRAIL_STATS)
    frail_missing: float = field(np.float32)
    risk_now: float = field(np.float32)
    risk_soon: float = field(np.float32)
    risk_for_heirs: float = field(np.float32)


FEATURES = Features.dtype.itemsize // 4


@inline_kernel
def is_fighting(s: Position) -> bool:
    """Whether a challenge is being played, and is not yet lost."""
    return has(FIGHTING, s.phase)


@inline_kernel
def note_campaign(s: Position, t: Table, out: Features) -> None:
    out.players, out.ease = 1 / s.players, math.sqrt(s.players / t.challenge_scale)
    easy, normal, complex_ = t.challenge_mix
    for kind in range(len(out.mix)):
        out.mix[kind] = t.challenge_mix[kind] / (easy + normal + complex_)
    out.book_uses, out.everyone_returns = t.book_uses / ROUNDS, t.everyone_returns
    to_come = t.challenges - s.round
    out.to_come, out.end_near = min(to_come / LONG_CAMPAIGN, 1.0), 1 / (1 + to_come)
    out.comfort = min(max(spare_losses(s, t) / (1 + to_come), 0.0), 1.0)
    out.yet_to_evolve = 1 - s.player / s.players if s.phase == Phase.EVOLVE else 0.0
    out.returning = s.phase == Phase.RETURN


@inline_kernel
def note_challenge(s: Position, t: Table, w: Weights, out: Features) -> None:
    """A turn that has begun counts as over, with a held card played; `magic_open` is the rest."""
    force, seat = local(Force), s.player
    muster_others(force, s, t)
    turns, has_magic = ROUNDS - s.bout + (s.phase == Phase.TURN), not has(s.magic_used, seat)
    add_player(force, s, t, seat, s.piles[seat], turns, has_magic)
    first, second = lacking(s, t, 0), lacking(s, t, 1)
    if s.phase != Phase.TURN:
        coming = value_of(max(s.held[0], s.held[1]))
        if has_magic:
            coming += best(of_suit(s.piles[seat], Suit.MAGIC)) * (turns == 0)
            out.magic_open = 1
        first, second = max(first - coming * (1 - s.target), 0), max(second - coming * s.target, 0)
    out.fighting, out.chance = 1, chance_to_win(force, w, first, second)
    chance = min(max(out.chance, 0.0), 1.0)
    out.confidence = math.sqrt(math.sqrt(chance)) - math.sqrt(math.sqrt(1 - chance))
    out.rounds_left, out.two_standing = turns / ROUNDS, (first > 0) & (second > 0)
    out.lacking = (first + second) / t.challenge_scale / 10 / out.ease**2
    for other in range(s.players):
        out.new_suits += count(challenge_suits(s) & ~s.achieved[other]) / s.players


@kernel
def note_piles(party: Party, s: Position, t: Table, w: Weights, out: Array) -> None:
    out[READY] = readiness(party, s, t, w)
    out[WEAKEST] = min(party.chances[0], party.chances[1], party.chances[2], party.chances[3])
    part = 1 / s.players
    for seat in range(s.players):
        piles, role = party.piles[seat], s.role[seat]
        magic = of_suit(piles, Suit.MAGIC)
        out[MAGIC] += part * worth(magic) / 50
        out[SAGE_MAGIC] += part * worth(magic) / 50 * (role == Role.SAGE)
        out[MAGIC_CARDS] += part * math.sqrt(count(magic) / MAX_STAT)
        out[ANSWERS] += part * worth(of_suit(piles, Suit.MIND)) / 50 * (role == Role.BOOK)
        out[ACES] += part * (magic == bit(card_of(Suit.MAGIC, ACE)))
        for suit in range(Suit.MAGIC):
            out[OTHERS] += part * math.sqrt(worth(of_suit(piles, suit)) / 200)
            out[OTHER_CARDS] += part * min(count(of_suit(piles, suit)), ROUNDS) / 9


@inline_kernel
def note_player(party: Party, s: Position, t: Table, seat: int, out: Features) -> None:
    part, missing = 1 / s.players, missing_suits(s, seat) / SUITS
    worn = 1 - worth(s.piles[seat]) / worth(first_piles(s, seat))
    out.classes[s.role[seat]] += part
    out.missing += part * missing
    out.hope += part * hope(party, s, seat) / SUITS
    out.worn += part * worn
    out.worn_missing += part * worn * missing
    out.resources += part * min(count(s.resources[seat]) - t.evolve_below, 16) / 16
    for suit in range(SUITS):
        stat = max(heir_stat(s, seat, suit), 0)
        if stat < FRAIL_STATS:
            out.frail[stat] += 1 / (1 + stat)
            out.frail_missing += missing / (1 << stat)
    to_come = t.challenges - s.round
    out.risk_now += risk_of_evolving(s, seat, 0)
    out.risk_soon += risk_of_evolving(s, seat, min(to_come, SOON))
    out.risk_for_heirs += risk_for_heir(s, seat, to_come // 2)


@kernel
def note_features(s: Position, t: Table, w: Weights, out: Features) -> None:
    """For a live position whose characters are made."""
    clear(out)
    note_campaign(s, t, out)
    if is_fighting(s):
        note_challenge(s, t, w, out)
    party = local(Party)
    for seat in range(s.players):
        party.piles[seat] = s.piles[seat]
    note_piles(party, s, t, w, out.piles)
    for seat in range(s.players):
        note_player(party, s, t, seat, out)
        party.piles[seat] = heir_piles(s, seat)
    note_piles(party, s, t, w, out.heir_piles)

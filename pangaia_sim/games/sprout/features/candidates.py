"""The inputs of each kind of legal action."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MASK_WORDS
from pangaia_sim.core.features import Inputs, begin_candidate, clip, note, note_amount
from pangaia_sim.games.sprout.features.forces import (
    Forces,
    frailty,
    heir_stat,
    new_worth,
    pile_case,
    ratio_case,
    risk_of_evolving,
)
from pangaia_sim.games.sprout.features.inputs import Candidate
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    KING,
    MAX_STAT,
    NO_CARD,
    SUITS,
    Suit,
    card_of,
    of_suit,
    rank_of,
    suit_of,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import returned_by
from pangaia_sim.games.sprout.state import GROUP, Action, Phase, Position, Table

KIND = np.unique(GROUP, return_inverse=True)[1].astype(np.int8)  # By action, from 0.


@kernel
def _note_play(
    s: Position, view: Forces, target: int, cards: int, left: int, held: int, out: Inputs
) -> None:
    """Describe adding one of `cards`, at random, and a held card, to a target.

    `left` is the pile that the card comes from, with it. With no cards, only the held one is added.
    """
    lacking, lacks, falls, spent = view.lacking[target] - value_of(held), 0.0, 0.0, 0.0
    if rank_of(held) == ACE and of_suit(s.piles[s.player], suit_of(held)) == 0:
        lacking = 0.0
    for card in each(cards if cards != 0 else bit(NO_CARD)):
        after = 0.0 if rank_of(card) == ACE and left == bit(card) else lacking - value_of(card)
        lacks, falls, spent = lacks + max(after, 0.0), falls + (after <= 0), spent + value_of(card)
    draws = max(count(cards), 1)
    lacks, falls, spent = lacks / draws, falls / draws, spent / draws
    note(out, Candidate.FALLS, 6 * has(s.standing, target) + int(4 * falls + 0.5) + (falls == 1))
    note(out, Candidate.OUTLOOK, ratio_case(lacks + view.lacking[1 - target], view.either))
    note(
        out,
        Candidate.OUTLOOK,
        12 + ratio_case(lacks + view.lacking[1 - target], view.either + view.magic),
    )
    note(out, Candidate.TARGET_LEFT, ratio_case(lacks, view.toward[target]))
    if cards != 0:
        note_amount(out, Candidate.SPENT, 0, spent / 5)
        note(out, Candidate.EXCESS, clip(int(spent - max(lacking, 0.0)), 0, 5))
    if count(cards) == 1:
        note(out, Candidate.CARD, int(spent))
        if count(left) == 2 and (left & ~cards) & 0x0002_0002_0002_0002 != 0:
            note(out, Candidate.LEAVES_ACE, 0)


@inline_kernel
def _note_draw(
    s: Position, view: Forces, target: int, suit: int, rank: int, held: int, out: Inputs
) -> None:
    """A rank of 0 is any card of the pile."""
    pile = of_suit(s.piles[s.player], suit)
    note(out, Candidate.PILE, pile_case(pile, suit))
    _note_play(s, view, target, bit(card_of(suit, rank)) if rank > 0 else pile, pile, held, out)


@inline_kernel
def _note_in_challenge(s: Position, view: Forces, group: int, which: int, out: Inputs) -> None:
    held = s.held[0] if s.phase == Phase.CONTROL else NO_CARD
    if group == Action.DRAW:
        _note_draw(s, view, which, suit_of(s.cards[which]), 0, NO_CARD, out)
    elif group == Action.ANSWER:
        _note_draw(s, view, which, Suit.MIND, 0, NO_CARD, out)
    elif group == Action.CHOOSE:
        _note_draw(s, view, which // KING, Suit.MAGIC, ACE + which % KING, NO_CARD, out)
    elif group == Action.MAGIC:
        _note_draw(s, view, s.target, Suit.MAGIC, 0, held, out)
    elif group == Action.CHOOSE_MAGIC:
        _note_draw(s, view, s.target, Suit.MAGIC, ACE + which, NO_CARD, out)
    elif group == Action.REDRAW:
        _note_draw(s, view, s.target, Suit.STRENGTH, 0, NO_CARD, out)
    elif group == Action.RECALL:
        card = bit(card_of(Suit.STRENGTH, ACE + which))
        _note_play(s, view, s.target, card, card, NO_CARD, out)
    elif group == Action.KEEP:
        _note_play(s, view, s.target, bit(s.held[which]), -1, NO_CARD, out)
        note(
            out,
            Candidate.KEPT,
            11 * (s.held[which] > s.held[1 - which]) + value_of(s.held[1 - which]),
        )
    else:  # It adds nothing: to stand, skip, gamble or give up.
        _note_play(s, view, s.target, 0, 0, held, out)
        if group == Action.GAMBLE:
            deck = s.resources[s.host]
            note(out, Candidate.PILE, pile_case(s.piles[s.player], Suit.SPEED))
            note_amount(
                out, Candidate.CLUBS, 0, 4 * count(of_suit(deck, Suit.SPEED)) / max(count(deck), 1)
            )


@inline_kernel
def _note_action(s: Position, view: Forces, action: int, out: Inputs) -> None:
    seat, group, which = s.player, GROUP[action], action - GROUP[action]
    begin_candidate(out, action)
    note(out, Candidate.KIND, KIND[action])
    if group == Action.CLASS:
        alike = 0
        for other in range(s.players):
            alike += s.role[other] == which
        note(out, Candidate.CLASS, 3 * which + min(alike, 2))
    elif group == Action.MAIN:
        note(out, Candidate.MAIN, SUITS * s.role[seat] + which)
    elif group == Action.RAISE:
        note(out, Candidate.RAISE, (MAX_STAT + 1) * which + s.stats[seat, which])
        note(out, Candidate.RAISE_FOR, 2 * (SUITS * s.role[seat] + which) + (s.main[seat] == which))
    elif group == Action.EVOLVE:
        note(out, Candidate.EVOLVE, frailty(s, seat))
        note_amount(out, Candidate.RISK, 0, 4 * risk_of_evolving(s, seat))
        for suit in range(SUITS):
            gain = new_worth(s, seat, suit) - view.worth[seat, suit]
            note_amount(out, Candidate.RENEWAL, suit, gain / 20)
    elif group == Action.RETURN:
        owner, card = returned_by(s, action)
        note(
            out,
            Candidate.RETURN,
            2 * heir_stat(s, owner, suit_of(card)) + (s.main[owner] == suit_of(card)),
        )
        note(out, Candidate.RETURN_SUIT, SUITS * s.role[owner] + suit_of(card))
        note_amount(out, Candidate.RETURN_VALUE, 0, value_of(card) / 5)
    elif group != Action.LIVE_ON:
        _note_in_challenge(s, view, group, which, out)


@kernel
def note_candidates(s: Position, t: Table, view: Forces, out: Inputs) -> None:
    for word in range(MASK_WORDS):
        for member in each(s.legal[word]):
            _note_action(s, view, 64 * word + member, out)

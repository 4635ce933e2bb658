"""A player's decisions in one turn of a challenge: what each offers, and what follows it.

The kernels that play an action return whether the turn goes on.
"""

from __future__ import annotations

from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.games.sprout.rules.cards import ACE, KING, NO_CARD, Suit, ranks_in, suit_of
from pangaia_sim.games.sprout.rules.classes import (
    can_answer,
    can_control,
    can_gamble,
    choose,
    count_answer,
    gamble,
    is_a,
    keep,
    recall,
    recallable,
    redraw,
)
from pangaia_sim.games.sprout.rules.rounds import (
    draw,
    has_magic,
    pile,
    play,
    play_round_card,
    use_magic,
)
from pangaia_sim.games.sprout.state import GROUP, Action, Happening, Phase, Position, Role, Table


@inline_kernel
def allow_ranks(s: Position, first: int, ranks: int) -> None:
    """`allow_all` for a run that may pass from the mask's first word into its second."""
    allow_all(s, first, ranks)
    if first < 64:
        allow_all(s, 64, ranks >> (64 - first))


@inline_kernel
def offer_round_card(s: Position, t: Table) -> None:
    """Conditions are joined by `&` and `|`: they follow the cards, so a branch would mispredict."""
    has_answer, must_play = can_answer(s, t), False
    for target in range(2):
        suit, exists = suit_of(s.cards[target]), s.cards[target] != NO_CARD
        has_suit = exists & (pile(s, suit) != 0)
        chooses = is_a(s, Role.SAGE) & (suit == Suit.MAGIC)
        choices = ranks_in(s.piles[s.player], Suit.MAGIC) * chooses
        allow_ranks(s, Action.CHOOSE + KING * target, choices)
        allow_all(s, Action.DRAW + target, has_suit & (not chooses))
        allow_all(s, Action.ANSWER + target, has_answer & exists & (suit != Suit.MIND))
        must_play |= has_suit
    allow_all(s, Action.GAMBLE, can_gamble(s))
    allow_all(s, Action.SKIP, not must_play)
    allow_all(s, Action.GIVE_UP, (s.player == s.host) & (s.bout > 1))


@inline_kernel
def offer_magic(s: Position) -> None:
    sage = is_a(s, Role.SAGE)
    allow(s, Action.STAND)
    allow_all(s, Action.MAGIC, not sage)
    allow_ranks(s, Action.CHOOSE_MAGIC, ranks_in(s.piles[s.player], Suit.MAGIC) * sage)


@inline_kernel
def offer_control(s: Position) -> None:
    allow(s, Action.STAND)
    allow_all(s, Action.MAGIC, has_magic(s))
    allow_all(s, Action.REDRAW, pile(s, Suit.STRENGTH) != 0)
    allow_ranks(s, Action.RECALL, recallable(s))


@inline_kernel
def begin_turn(s: Position, t: Table, action: int) -> bool:
    """Get the round card and play it. A Warrior may hold it first; a gamble or a skip has none."""
    group = GROUP[action]
    if group == Action.DRAW or group == Action.ANSWER:
        s.target = action - group
        suit = suit_of(s.cards[s.target])
        if group == Action.ANSWER:
            count_answer(s, t)
            suit = Suit.MIND
        card = draw(s, suit, Happening.DREW)
        if can_control(s, suit):
            s.phase, s.held[0] = Phase.CONTROL, card
            return True
    elif group == Action.CHOOSE:
        s.target, place = divmod(action - group, KING)
        card = choose(s, ACE + place)
    else:
        if group == Action.GAMBLE:
            gamble(s, t)
        return False
    return play_round_card(s, t, card)


@inline_kernel
def end_with_magic(s: Position, t: Table, action: int) -> bool:
    """Play `stand`, or else the Magic card."""
    if action != Action.STAND:
        use_magic(s)
        if action == Action.MAGIC:
            card = draw(s, Suit.MAGIC, Happening.CONJURED)
        else:
            card = choose(s, ACE + action - Action.CHOOSE_MAGIC)
        play(s, t, card)
    return False


@kernel
def control_strength(s: Position, t: Table, action: int) -> bool:
    """Play the action of a Warrior who holds one card or two."""
    group, card = GROUP[action], int(s.held[0])
    if group == Action.REDRAW:
        redraw(s)
        return True
    if group == Action.KEEP:
        card = keep(s, action - group)
    elif group == Action.RECALL:
        card = recall(s, ACE + action - group)
    s.held[0] = s.held[1] = NO_CARD
    goes_on = play_round_card(s, t, card)
    if group == Action.STAND or group == Action.MAGIC:
        return end_with_magic(s, t, action)
    return goes_on

"""Bluff: each of two seats has a secret card. The first may raise, and the second must answer."""

from pangaia_sim.games import kit

FOLD, RAISE, CALL = range(3)
CARDS = 9


class Bluff(kit.Position):
    score = kit.public(kit.SEATS, high=30)
    card = kit.private(kit.SEATS, high=CARDS)
    raised = kit.public(high=1)


@kit.kernel
def deal(s, t):
    for seat in range(2):
        s.card[seat] = kit.roll(s, CARDS)


@kit.kernel
def resample(s, t, seat):
    s.card[1 - seat] = kit.roll(s, CARDS)


@kit.kernel
def offer(s, t):
    kit.allow(s, FOLD)
    kit.allow(s, CALL if s.raised else RAISE)


@kit.kernel
def step(s, t, action):
    me, rival = s.player, 1 - s.player
    if action == RAISE:
        s.raised, s.player = 1, rival
        return
    if action == FOLD:
        s.score[rival] += 1
    elif s.card[me] != s.card[rival]:
        s.score[me if s.card[me] > s.card[rival] else rival] += 3
    s.raised = 0
    if s.round == 10:
        s.over = 1
    else:
        s.player = s.round % 2
        s.round += 1
        deal(s, t)


def announce(state, action):
    return state.game.action_names[action]


RULES = kit.define(
    "bluff", position=Bluff, actions=["fold", "raise", "call"],
    deal=deal, offer=offer, step=step, resample=resample, announce=announce,
)  # fmt: skip

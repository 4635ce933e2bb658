"""Pig: roll a die as often as you dare and bank the sum, but a 1 loses the turn's points."""

from pangaia_sim.games import kit

ROLL, HOLD = range(2)


class Keys(kit.Setup):
    players: int = kit.key(2, low=2, high=4, about="How many play.")
    goal: int = kit.key(50, low=1, high=100, about="The points that win.")


class Pig(kit.Position):
    score = kit.public(kit.SEATS, high=105)
    stake = kit.public(high=105)  # This turn's points so far.


@kit.kernel
def offer(s, t):
    if s.score[s.player] + s.stake < t.goal:
        kit.allow(s, ROLL)
    if s.stake > 0:
        kit.allow(s, HOLD)


@kit.kernel
def step(s, t, action):
    if action == ROLL:
        die = kit.roll(s, 6)
        if die > 1:
            s.stake += die
            return
    else:
        s.score[s.player] += s.stake
    s.stake = 0
    if s.score[s.player] >= t.goal:
        s.over = 1
    else:
        kit.next_turn(s)


RULES = kit.define(
    "pig", setup=Keys, position=Pig, actions=["roll", "hold"], offer=offer, step=step
)

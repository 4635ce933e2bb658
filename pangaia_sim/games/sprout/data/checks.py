"""What must hold in a position that the rules can produce. The kernels rely on all of it."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.games.sprout.data.cards import NAMES
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    ALL_CARDS,
    KING,
    SPADES,
    STATS,
    VALUES,
    Suit,
    new_piles,
    suit_members,
)
from pangaia_sim.games.sprout.state import (
    MAKING,
    MOST_PLAYED,
    ROUNDS,
    UNPICKED,
    Kind,
    Phase,
    Position,
    Role,
    Table,
)


def check(s: Position, t: Table) -> None:
    """House rules can bring about much that the rulebook cannot, so less is asked under them."""
    _check_campaign(s, t)
    if t.house and s.phase not in MAKING:
        _check_housed(s, t)
        return
    require(s.bout <= ROUNDS, f"a challenge has {ROUNDS} rounds")
    for seat in range(s.players):
        _check_character(s, t, seat)
        if s.round == 0:
            _check_making(s, t, seat)
        elif s.perished >> seat & 1:
            require(0 in s.stats[seat], f"{the_seat(seat)} has perished, but has no stat of 0")
            require(
                s.discards[seat] == ALL_CARDS, f"{the_seat(seat)} has perished, but has live cards"
            )
        else:
            _check_life(s, t, seat)
        _check_turns(s, t, seat)
    if s.cards[0]:
        _check_totals(s, t)
        _check_phase(s, t)


def _check_housed(s: Position, t: Table) -> None:
    for seat in range(s.players):
        require(
            s.perished >> seat & 1 or 0 not in s.stats[seat], f"{the_seat(seat)} has a stat of 0"
        )
        has_decided = s.phase == Phase.EVOLVE and (seat < s.player or not s.round)
        can_host = s.resources[seat].bit_count() >= 2
        require(can_host or not has_decided, f"{the_seat(seat)} had to evolve, but has not")
    if s.cards[0] and s.phase != Phase.TURN:
        _check_phase(s, t)


def _check_campaign(s: Position, t: Table) -> None:
    require(not s.truncated, "a campaign is never truncated")
    require(s.over == (s.phase == Phase.OVER), "over must be true just in the phase 'over'")
    require(s.round <= t.challenges, f"it is challenge {s.round} of {t.challenges}")
    finished = s.round - bool(s.cards[0])
    require(s.won <= finished, f"{s.won} challenges are won, of {finished} that are finished")
    require(s.perished.bit_count() <= s.over, "the game ends as soon as one species perishes")
    if s.over:
        is_due = t.house or s.perished or s.round == t.challenges
        require(is_due, "the game is over before its last challenge")
        require(s.player == 0, "player is 0 once the game is over")
    last = s.round == t.challenges and not t.house
    require(s.phase != Phase.EVOLVE or not last, "there is no choice to evolve after the last")
    require(sum(s.faced) <= s.round, "the tally has more challenges than were played")
    fits = all(won <= faced for won, faced in zip(s.beaten, s.faced, strict=True))
    require(fits and sum(s.beaten) <= s.won, "the tally has more wins than there were")


def _check_character(s: Position, t: Table, seat: int) -> None:
    for name, fixed, given in (("class", t.role, s.role), ("main stat", t.main, s.main)):
        kept = fixed[seat] in (UNPICKED, given[seat])
        require(kept, f"the {name} of {the_seat(seat)} is not the one that the setup fixes")
    had_chance = s.over or (s.phase == Phase.EVOLVE and seat < s.player)
    most = max(s.round + had_chance, 1)
    require(s.generation[seat] <= most, f"{the_seat(seat)} can be in generation {most} at most")
    uses = max(s.ability_uses[seat], s.magic_uses[seat])
    require(
        uses <= MOST_PLAYED * s.round, f"the tally has more uses than {the_seat(seat)} had cards"
    )
    require(s.won or not s.achieved[seat], f"{the_seat(seat)} has achieved a suit without any win")
    if s.generation[seat] > 1 or s.perished >> seat & 1:
        return
    for suit, (stat, start) in enumerate(zip(s.stats[seat], t.stats[seat], strict=True)):
        fits = stat >= start if t.unfixed[seat] >> suit & 1 else stat == start
        require(
            fits, f"the setup gives the first ancestor of {the_seat(seat)} {STATS[suit]} {start}"
        )
    total, allowed = sum(s.stats[seat]), t.stat_sum[seat]
    require(
        total == allowed if s.round else total <= allowed,
        f"the stats of the first ancestor of {the_seat(seat)} add up to {total}, not {allowed}",
    )


def _check_making(s: Position, t: Table, seat: int) -> None:
    require(not any(s.memory[seat]), f"{the_seat(seat)} has memory before the first challenge")
    done = {
        Phase.CLASS: s.role[seat] != UNPICKED,
        Phase.MAIN: s.main[seat] != UNPICKED,
        Phase.POINTS: sum(s.stats[seat]) == t.stat_sum[seat],
    }
    untouched = {
        Phase.CLASS: s.role[seat] == t.role[seat],
        Phase.MAIN: s.main[seat] == t.main[seat],
        Phase.POINTS: s.stats[seat][:] == t.stats[seat][:],
    }
    for phase, is_done in done.items():
        step, now = (seat, phase), (s.player, s.phase)
        fits = is_done if step < now else not is_done if step == now else untouched[phase]
        require(
            fits, f"{the_seat(seat)} has made its character out of order, at {phase.name.lower()!r}"
        )


def _check_life(s: Position, t: Table, seat: int) -> None:
    require(0 not in s.stats[seat], f"{the_seat(seat)} has a stat of 0, but has not perished")
    first = new_piles(s.stats[seat], s.main[seat])
    for suit, memory in enumerate(s.memory[seat]):
        # A card passes between deck and pile only with a change in memory, which this bounds.
        start = len(suit_members(first, suit))
        in_use = len(suit_members(s.piles[seat] | s.played[seat], suit))
        in_use += sum(card >> 4 == suit for card in s.held if card and seat == s.player)
        in_deck = len(suit_members(s.resources[seat], suit))
        fault = (
            f"{the_seat(seat)}, with {STATS[suit]} {s.stats[seat][suit]}, memory {memory:+}, has"
        )
        require(in_use <= start + memory, f"{fault} too many such cards in its pile and in play")
        require(in_deck <= KING - start - memory, f"{fault} too many such cards in its resources")
    if s.phase == Phase.EVOLVE and seat < s.player:
        is_new = s.piles[seat] == first and s.discards[seat] == 0
        may_live = s.piles[seat] and s.resources[seat].bit_count() >= t.evolve_below
        require(is_new or may_live, f"{the_seat(seat)} had to evolve, but has not")


def _check_turns(s: Position, t: Table, seat: int) -> None:
    """Bound what a seat has played in this challenge by the turns that it has had."""
    places, now = (seat - s.host) % s.players, (s.player - s.host) % s.players
    yet_to_play = places > now or (places == now and s.phase != Phase.MAGIC)
    turns = s.bout - (s.phase != Phase.RETURN and yet_to_play) if s.cards[0] else 0
    magic, played = s.magic_used >> seat & 1, s.played[seat].bit_count()
    require(played <= turns + magic, f"{the_seat(seat)} has played {played} cards in {turns} turns")
    if magic:
        shows = suit_members(s.played[seat], Suit.MAGIC) and played > 1
        require(turns and (shows or _has_returned(s, t, seat)), f"{the_seat(seat)} played no Magic")
    answers = min(turns, t.book_uses) if s.role[seat] == Role.BOOK else 0
    require(
        s.answers[seat] <= answers, f"{the_seat(seat)} can have answered {answers} times at most"
    )


def _has_returned(s: Position, t: Table, seat: int) -> bool:
    passed = (seat - s.host) % s.players < (s.player - s.host) % s.players
    return s.phase == Phase.RETURN and bool(t.everyone_returns) and passed


def _check_totals(s: Position, t: Table) -> None:
    seats = range(s.players)
    played = [(s.role[seat], card) for seat in seats for card in members(s.played[seat])]
    unseen = any(_has_returned(s, t, seat) for seat in seats)
    worth = sum(VALUES[card] for _, card in played)
    require(unseen or sum(s.totals) <= worth, f"the totals exceed the {worth} that was played")
    lucky = unseen or any(
        card & 15 == ACE
        or (role == Role.RASCAL and card >> 4 == Suit.SPEED and s.kind != Kind.COMPLEX)
        for role, card in played
    )
    for target, card in enumerate(filter(None, s.cards)):
        reached = s.totals[target] >= VALUES[card] * t.challenge_scale
        if s.standing >> target & 1:
            require(not reached, f"{NAMES[card]} has reached its goal, but has not fallen")
        else:
            require(reached or lucky, f"{NAMES[card]} has fallen, but nothing felled it")


def _check_phase(s: Position, t: Table) -> None:
    seat = s.player
    if s.phase == Phase.TURN:
        require(s.standing or seat != s.host, "a round begins, but the challenge is already won")
    elif s.phase == Phase.MAGIC:
        require(s.played[seat], f"{the_seat(seat)} has no round card to add Magic to")
        has_magic = suit_members(s.piles[seat], Suit.MAGIC) and not s.magic_used >> seat & 1
        require(has_magic, f"{the_seat(seat)} has no Magic to add")
    elif s.phase == Phase.RETURN:
        require(s.standing, "a card is returned, but the challenge is won")
        require(
            t.everyone_returns or seat == s.host, f"the host, {the_seat(s.host)}, returns the card"
        )
        own = s.played[seat] if t.everyone_returns else any(s.played)
        require(own, f"{the_seat(seat)} has no played card to return")
    else:
        require(s.role[seat] == Role.WARRIOR, f"{the_seat(seat)} holds a card, but is no Warrior")
        spades = all(card >> 4 == Suit.STRENGTH for card in (s.cards[s.target], *s.held))
        require(spades, "a Warrior only holds spades, toward a spade")
        has_other = s.phase == Phase.KEEP or (s.piles[seat] | s.discards[seat]) & SPADES
        require(has_other, f"{the_seat(seat)} holds a card, but can neither redraw nor recall")

"""The inputs of a position."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.features import Inputs, clip, note, note_amount
from pangaia_sim.games.sprout.features.forces import (
    Forces,
    drawn,
    frailty,
    heir_stat,
    is_fighting,
    new_worth,
    pile_case,
    ratio_case,
    risk_of_evolving,
)
from pangaia_sim.games.sprout.features.inputs import ROLES, Seen
from pangaia_sim.games.sprout.rules.cards import MAX_STAT, SUITS, suit_of, value_of
from pangaia_sim.games.sprout.rules.challenges import challenge_suits
from pangaia_sim.games.sprout.rules.characters import points_left
from pangaia_sim.games.sprout.state import (
    ROUNDS,
    UNPICKED,
    Phase,
    Position,
    Role,
    Table,
    places_after,
)


@inline_kernel
def _note_campaign(s: Position, t: Table, view: Forces, out: Inputs) -> None:
    to_come = t.challenges - s.round
    spare = s.won + to_come + is_fighting(s) - t.wins_needed
    note(out, Seen.PHASE, s.phase)
    note(out, Seen.PLAYERS, s.players - 1)
    note(out, Seen.TO_COME, min(to_come, 8 + (to_come - 8) // 3))
    note(out, Seen.SPARE, 6 * clip(spare, -1, 6) + min((to_come + 3) // 4, 5))
    easy, normal, complex_ = t.challenge_mix
    amounts = (
        2 * view.part - 1,
        3 * easy / (easy + normal + complex_) - 1,
        3 * complex_ / (easy + normal + complex_) - 1,
        t.book_uses / ROUNDS,
        1.0 * t.everyone_returns,
        t.evolve_below / 8 - 1,
        min(to_come, 48) / 12,
        min(4 * spare / (to_come + 1), 2.0),
    )
    for index in range(len(amounts)):
        note_amount(out, Seen.SETUP, index, amounts[index])
    if s.phase == Phase.EVOLVE:
        note(out, Seen.TO_EVOLVE, s.players - 1 - s.player)
    elif s.round == 0:
        note(out, Seen.POINTS, (points_left(s, t, s.player) + 1) // 2)


@inline_kernel
def _note_challenge(s: Position, t: Table, view: Forces, out: Inputs) -> None:
    later, new = s.players - 1 - places_after(s, s.host, s.player), 0
    note(out, Seen.TURNS, MAX_SEATS * (s.bout - 1) + later)
    note(out, Seen.CHALLENGE, 3 * s.kind + count(s.standing))
    force = 0.0
    for target in each(s.standing):
        suit = suit_of(s.cards[target])
        note(out, Seen.TARGET, 12 * suit + min(int(view.lacking[target] / t.challenge_scale), 11))
        force = max(force, drawn(s, t, view, s.player, suit, int(s.phase == Phase.TURN)))
    held = value_of(max(s.held[0], s.held[1]))
    lacking, force = view.lacking[0] + view.lacking[1] - held, force + view.either
    note(out, Seen.OUTLOOK, ratio_case(lacking, force))
    note(out, Seen.OUTLOOK, 12 + ratio_case(lacking, force + view.magic))
    if held > 0:
        note(out, Seen.HELD, held)
    for seat in range(s.players):
        new += count(challenge_suits(s) & ~s.achieved[seat])
    note_amount(out, Seen.NEW_SUITS, 0, new / s.players)


@kernel
def _note_player(s: Position, t: Table, view: Forces, seat: int, out: Inputs) -> None:
    """The others share their inputs, and together count as much as one."""
    who = seat != s.player
    share = 1 / (s.players - 1) if who else 1.0
    if s.role[seat] == UNPICKED:
        return
    role, to_come = ROLES * who + s.role[seat], t.challenges - s.round
    note_amount(out, Seen.CLASS, 2 * role + has(s.magic_used, seat), share)
    if s.answers[seat] > 0:
        note_amount(out, Seen.ANSWERS, who, share * s.answers[seat] / t.book_uses)
    if s.main[seat] != UNPICKED:
        note_amount(out, Seen.MAIN, SUITS * role + s.main[seat], share)
    for suit in range(SUITS):
        note_amount(
            out, Seen.HEIR, (MAX_STAT + 1) * (SUITS * who + suit) + heir_stat(s, seat, suit), share
        )
        if s.round > 0:
            note_amount(out, Seen.PILE, 14 * SUITS * who + pile_case(s.piles[seat], suit), share)
            note_amount(
                out, Seen.PILE_WORTH, SUITS * role + suit, share * view.worth[seat, suit] / 25
            )
    if s.round > 0:
        case = 11 * (2 * who + (s.role[seat] == Role.SAGE)) + view.best_magic[seat]
        note_amount(out, Seen.BEST_MAGIC, case, share)
        note(out, Seen.FRAILTY, 30 * who + frailty(s, seat))
        risk = 3 * risk_of_evolving(s, seat)
        note_amount(out, Seen.RISK, 3 * who + (to_come > 1) + (to_come > 5), risk)
        spare = clip((count(s.resources[seat]) - t.evolve_below + 1) // 2, 0, 7)
        note_amount(out, Seen.RESOURCES, 8 * who + spare, share)


@kernel
def note_position(s: Position, t: Table, view: Forces, out: Inputs) -> None:
    _note_campaign(s, t, view, out)
    if is_fighting(s):
        _note_challenge(s, t, view, out)
    for seat in range(s.players):
        _note_player(s, t, view, seat, out)
    for suit in range(SUITS):
        now = heirs = 0.0
        for seat in range(s.players):
            now += drawn(s, t, view, seat, suit, ROUNDS) if s.round > 0 else 0.0
            heirs += new_worth(s, seat, suit) / 2
        for when, total in enumerate((now, heirs)):
            strength = total / t.challenge_scale
            case = min(int(13 * strength / (strength + 10)), 9)
            note(out, Seen.STRENGTH, 10 * (SUITS * when + suit) + case)
            note_amount(out, Seen.STRENGTH_AMOUNT, SUITS * when + suit, min(strength / 12, 3.0))

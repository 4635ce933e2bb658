"""Reading a position's cards, and dealing those that its writer could not see."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.games.forests.data import schema
from pangaia_sim.games.forests.data.schema import UNKNOWN
from pangaia_sim.games.forests.data.writing import PLACES
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    CHOOSING_TREES,
    NONE,
    OPEN_CARDS,
    SEATS,
    Source,
)
from pangaia_sim.games.forests.rules.blessings import ON_OFFER
from pangaia_sim.games.forests.state import Position, Table


def _counts(cards: list[str], names: tuple[str, ...]) -> list[int]:
    return [cards.count(name) for name in names]


def rest_of(box: Any, used: list[str], names: tuple[str, ...]) -> list[int]:
    """The copies of each card that are left in a box."""
    for name, copies in Counter(used).items():
        most = box[names.index(name)]
        require(copies <= most, f"it has {copies} of the card {name!r}, and the setup has {most}")
    return [most - copies for most, copies in zip(box, _counts(used, names), strict=True)]


def _deal(s: Position, source: Source, copies: list[int], wanted: int, what: str) -> list[int]:
    """Deal from the copies of each kind, as the position's `chance` decides."""
    cards = [kind for kind, n in enumerate(copies) for _ in range(n)]
    require(wanted <= len(cards), f"it has {wanted} unknown {what}, and {len(cards)} are unseen")
    return random.Random(s.chance[source]).sample(cards, wanted) if wanted else []


def read_rituals(s: Position, t: Table, given: schema.Written, names: tuple[str, ...]) -> None:
    s.secret[:] = [NONE] * SEATS
    used = []
    unknown = [seat for seat, board in enumerate(given.seats) if board.secret == UNKNOWN]
    for seat, board in enumerate(given.seats):
        require(t.secret_ritual or not board.secret, "the setup has no secret Rituals")
        secret = None if seat in unknown else board.secret
        require(secret or not board.secret_known, f"{the_seat(seat)} names no secret to be known")
        s.secret[seat] = names.index(secret) if secret else NONE
        s.known[seat], s.prayers[seat] = board.secret_known, len(board.rituals)
        s.rituals[seat][:] = _counts(board.rituals, names)
        used += [*board.rituals, *filter(None, [secret])]
    seconds = {seat: it.second_secret for seat, it in enumerate(given.seats) if it.second_secret}
    require(t.house or not (seconds or given.discarded_rituals), "the setup has no house rules")
    for seat, second in seconds.items():
        require(len(seconds) == 1 and given.seats[seat].secret, "a second Ritual is out of place")
        s.second[seat] = 1 + names.index(second)
    used += [*seconds.values(), *given.discarded_rituals]
    choosing = s.phase in CHOOSING_TREES
    used += [given.pending.ritual] if choosing and given.pending.ritual else []

    row = given.open_rituals
    if row is None:
        left = zip(names, rest_of(t.rituals, used, names), strict=True)
        row = [card for card, copies in left for _ in range(copies)]
        row = row[: max(0, min(OPEN_CARDS, t.ritual_count - len(used) - len(unknown)))]
    row = [*row, *[None] * (OPEN_CARDS - len(row))]
    s.open[:] = [names.index(card) if card else NONE for card in row]
    used += filter(None, row)
    dealt = _deal(s, Source.RITUALS, rest_of(t.rituals, used, names), len(unknown), "Rituals")
    for seat, card in zip(unknown, dealt, strict=True):
        s.secret[seat] = card
        used.append(names[card])
    s.unseen[:] = rest_of(t.rituals, used, names)

    taken = given.pending.origin if choosing else None
    gaps = any(card is None and place != taken for card, place in zip(row, PLACES, strict=False))
    rest = 0 if gaps else max(t.ritual_count - len(used), 0)
    s.deck = rest if given.deck is None else given.deck
    require(not (gaps and s.deck), "the open row has a gap, though the deck has cards")
    total = len(used) - len(seconds) + s.deck
    require(
        total <= t.ritual_count, f"it has {total} Rituals, and ritual_count is {t.ritual_count}"
    )


def read_blessings(s: Position, t: Table, given: schema.Written, names: tuple[str, ...]) -> None:
    used = [card for seat in given.seats for card in seat.blessings + seat.blessings_played]
    used += given.pending.offered
    require(t.blessings or not used, "the setup has no Blessings")
    require(t.house or len(given.pending.offered) <= ON_OFFER, "too many Blessings are offered")
    named = [card for card in used if card != UNKNOWN]
    deck = rest_of(t.blessing_deck, named, names)
    # No hand can hold a card that a seat knows to be in the deck.
    seen = zip(*(_counts(seat.blessings_seen, names) for seat in given.seats), strict=True)
    unseen = [left - max(copies) for left, copies in zip(deck, seen, strict=True)]
    dealt = _deal(s, Source.BLESSINGS, unseen, len(used) - len(named), "Blessings")
    s.blessing_deck[:] = deck = [left - dealt.count(kind) for kind, left in enumerate(deck)]
    s.blessings_left, s.offered[:] = sum(deck), _counts(given.pending.offered, names)
    for seat, board in enumerate(given.seats):
        hand = [names[dealt.pop()] if card == UNKNOWN else card for card in board.blessings]
        s.hand[seat][:] = _counts(hand, names)
        s.played[seat][:] = _counts(board.blessings_played, names)
        s.seen[seat][:] = _counts(board.blessings_seen, names)
        s.hand_size[seat] = len(board.blessings)
        in_deck = all(seen <= left for seen, left in zip(s.seen[seat], deck, strict=True))
        require(in_deck, f"{the_seat(seat)} has seen a Blessing in the deck that is not there")


def read_achievements(s: Position, t: Table, names: list[str] | None) -> None:
    named = max(t.achievements, 0)
    s.achievements = named if names is None else bitset(map(ACHIEVEMENTS.index, names))
    if t.achievements == NONE:
        require(s.achievements.bit_count() == 2, "the setup draws two Achievements: name them")
    else:
        require(s.achievements == named, "its Achievements are not those of the setup")


def doubts(s: Position, t: Table, given: schema.Written, names: tuple[str, ...]) -> Iterator[str]:
    """Where the cards of a position that was read may not be what its writer meant."""
    if given.open_rituals is None and max(s.open) != NONE:
        row = ", ".join(names[card] for card in s.open if card != NONE)
        yield f"open_rituals is left out, so the row is taken to be {row}"
    for seat, board in enumerate(given.seats):
        in_play = seat == s.player and given.pending.origin == "secret"
        # A secret card stays unreplaced only once the row is empty.
        spent = max(s.open) == NONE and "secret" in board.model_fields_set
        if t.secret_ritual and board.secret is None and not (in_play or spent):
            yield (
                f"{the_seat(seat)} has no secret Ritual, though the setup deals one; "
                f'write "secret": "{UNKNOWN}" for a card that you cannot see'
            )
        if seat == s.player and not s.over and UNKNOWN in (board.secret, *board.blessings):
            yield f"{the_seat(seat)} is to move, and plays as if it held the unknown cards dealt"

"""A setup's rules for a player, and how a campaign came out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.contract import Result
from pangaia_sim.core.wording import counted, listed
from pangaia_sim.games.sprout.rules.cards import MAX_STAT, SUITS
from pangaia_sim.games.sprout.setup import SproutSetup
from pangaia_sim.games.sprout.state import ROUNDS
from pangaia_sim.games.sprout.words.text import stat_name, who

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


def guide(setup: SproutSetup) -> dict[str, list[str]]:
    mix, scale = setup.challenge_mix, setup.challenge_scale
    needs = "its value" if scale == 1 else f"{scale} times its value (a house rule)"
    returns = "each player returns a card that they played"
    return {
        "The aim": [
            f"The party wins or loses together. It must win {setup.wins_needed} of "
            f"{counted(setup.challenges, 'challenge')}, and loses at once if a species perishes. "
            "This campaign is assumed.",
            "The score is the number of challenges won.",
        ],
        "Your plant": [
            "You have 52 cards and four stats: Strength ♠, Speed ♣, Mind ♥ and Magic ♦.",
            f"Pick a class and a main stat. Each stat starts at {setup.base_stat}, and you add "
            f"{counted(setup.extra_points, 'point')}, up to {MAX_STAT} in one stat. The setup may "
            "fix any of this.",
            "A stat's pile has its suit's cards from the ace up to the stat, and the main stat's "
            "has the King too. All the rest is your resource deck. Nobody knows their order.",
        ],
        "A challenge": [
            "The players host in turn, and the host's resource deck deals it. An easy one is the "
            "lower of two cards, a normal one is one card, and a complex one is two. Their odds "
            f"are assumed: {mix.easy} to {mix.normal} to {mix.complex}.",
            f"In each of up to {ROUNDS} rounds, every player draws toward a challenge card, from "
            f"their pile of its suit. The card falls when the draws add up to {needs}. The party "
            "wins if all fall. After a round the host may give up.",
            "A Jack, Queen or King counts 10. An ace counts 1, but as the last card of its pile it "
            "fells the challenge card.",
            "Once a challenge, each player may add a card of their Magic pile to their draw.",
        ],
        "The classes": [f"{name.title()}: {rule}." for name, rule in abilities(setup).items()],
        "After a challenge": [
            "Won: the played cards are gone, and everyone has achieved the challenge's suits. Each "
            "player draws a resource card. One of those suits joins its pile, and gives the heir "
            "+1 in that stat; any other is gone.",
            f"Lost: {returns if setup.everyone_returns else 'the host returns one played card'} to "
            "its resource deck, which gives the owner's heir -1 in that stat. The rest are gone.",
        ],
        "Evolving": [
            "Between challenges you may evolve into your heir, who starts with all 52 cards. "
            "Everyone does so after the last one. You must (assumed) if your piles are empty, or "
            f"you have fewer than {setup.evolve_below} resource cards.",
            "For each suit that you have not achieved in this life, draw a resource card: the heir "
            "gets -1 in its stat. If a stat comes to 0, the species perishes.",
        ],
    }


def abilities(setup: SproutSetup) -> dict[str, str]:
    return {
        "warrior": "may draw a second Strength card and keep either, or swap the pile's last one "
        "for a spade that is gone",
        "rascal": "in an easy or normal challenge, may spend a Speed card to turn over a card of "
        "the host's resource deck; a club wins the challenge",
        "book": "may draw from the Mind pile toward any suit, in "
        f"{counted(setup.book_uses, 'round')} of a challenge",
        "sage": "picks the card from the Magic pile, and does not draw it blind",
    }


def result(state: State) -> Result:
    s, setup = state.position, state.game.setup
    remarks = [
        f"The party won {s.won} of {counted(s.round, 'challenge')}, and needed {setup.wins_needed}."
    ]
    for seat in members(s.perished):
        gone = [stat_name(suit) for suit in range(SUITS) if s.stats[seat][suit] <= 0]
        remarks.append(
            f"The species of {who(state, seat)} perished: it had no {listed(gone, 'or')}."
        )
    return Result(remarks=remarks)

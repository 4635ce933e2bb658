"""Play the games of a results table again, by the reference rules."""

from collections import Counter

import pangaia_sim as ps
from tests.reference.compare import Chance, kind_of, rulebook, take_forced_steps


def rows_with_endings(name, setup, agents, games):
    """Simulate, and yield each row of the results with the reference at the end of its game."""
    game, book = ps.make(name, **setup), rulebook(name)
    results = ps.simulate(game, agents, games=games, seed=1, workers=1, record=True)
    for (deal, moves), rows in results.groupby(["deal", "moves"]):
        chance, events = Chance(book.CHANCE_EVENTS), []
        state = game.new(int(deal), log=events)
        dealt, names = state.to_dict(), [game.action_names[int(move)] for move in moves.split()]
        for action in names:
            state.apply(action, log=events)
        chance.feed(events)
        reference = book.deal(game.setup_dict, dealt, chance, Counter())
        for action in names:
            take_forced_steps(reference, kind_of, Counter())
            reference.apply(action)
        take_forced_steps(reference, kind_of, Counter())
        assert reference.over
        for row in rows.to_dict("records"):
            yield row, reference

from pangaia_sim.house_rules.forests import turn_order


@turn_order
def trailer_first(game, seat):
    """In each round, the lowest score goes first."""
    return game.score(seat)

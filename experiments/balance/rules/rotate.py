from pangaia_sim.house_rules.forests import turn_order


@turn_order
def rotate(game, seat):
    """The first player moves one seat on in each round."""
    return (seat - game.round + 1) % game.players

from pangaia_sim.house_rules.gods import before


@before("battle")
def muster(game, seat, rival, most=5):
    """Commit population to the battle, and add it to your spins."""
    for side in (seat, rival):
        troops = game.choose(side, range(min(game.population(side), most) + 1))
        game.gain_war_cry(side, game.lose_population(side, troops))

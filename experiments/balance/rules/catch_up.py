from pangaia_sim.house_rules.forests import before


@before("turn")
def catch_up(game, seat):
    """Whoever trails gains a Resource at the start of their turn."""
    if seat in game.trailers:
        game.gain(seat, game.rest_element(seat))

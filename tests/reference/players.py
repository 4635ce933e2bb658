"""Skilled players, and random ones with a taste, which steer a comparison into rarer rules."""

SKILLED = ("heuristic", "heuristic:epsilon=0.1")


def preferring(tastes):
    """Return a player who weighs each action by the taste for its first word, or else by 1.

    A taste is a number, or a function of the action's name. One of 0 is a last resort.
    """

    def weight(name):
        taste = tastes.get(name.partition(" ")[0], 1)
        return (taste(name) if callable(taste) else taste) + 1e-9

    def choose(state, rng):
        names = [state.game.action_names[action] for action in state.legal_actions()]
        return rng.choices(names, [weight(name) for name in names])[0]

    return choose

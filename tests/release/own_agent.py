"""A user's own agent. A stored study knows it by this file's text, so the file must not change."""


class Hasty:
    def act(self, state, rng):
        return rng.choice(state.legal_actions()[:2])

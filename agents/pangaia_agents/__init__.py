"""The agents that come with pangaia-sim. They are found through entry points, like any other."""

import pangaia_sim  # noqa: F401  An old pickle of an agent needs its `legacy.pickles`.

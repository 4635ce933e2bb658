"""The agents that come with pangaia-sim. They are found through entry points, like any other."""

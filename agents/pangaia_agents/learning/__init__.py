"""Training the `net` agent by self-play."""

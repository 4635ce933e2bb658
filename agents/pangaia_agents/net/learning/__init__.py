"""The learner: self-play, and the optimiser that it feeds."""

from tests.play.games import brief_training  # noqa: F401  A fixture.

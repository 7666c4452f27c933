"""Defaults that the command line shares with the API. It imports nothing, so `--help` is quick."""

TIME_LIMIT = 300.0  # s of robot time
PATIENCE = 60.0  # s of wall time without a tick, after which an episode has hung

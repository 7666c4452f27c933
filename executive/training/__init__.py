"""Learning on the simulated robot."""

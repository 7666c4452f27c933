"""The control basis: a controller is a potential, a signal and an effector."""

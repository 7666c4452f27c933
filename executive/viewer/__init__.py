"""Watching a run: one stream of events, read by the terminal, the page and the recording."""

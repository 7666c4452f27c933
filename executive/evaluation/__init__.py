"""Many episodes of a tree: running them anywhere, and saying what they show."""

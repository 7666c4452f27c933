"""The nodes that trees are made of."""

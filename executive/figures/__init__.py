"""Pictures of what is learned and believed, and the paper's figures."""

"""What helps in writing a tree: the list of nodes, the checker, pictures and a first file."""

"""What is learned and inferred, and its files. Nothing here knows of behaviour trees."""

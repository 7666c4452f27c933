"""Bundled task trees, each with its scene beside it."""

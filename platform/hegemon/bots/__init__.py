"""Bots, their immutable versions, and the source of each."""

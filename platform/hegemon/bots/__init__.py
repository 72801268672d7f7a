"""Bots, their immutable versions, and the way from an upload to a checked version."""

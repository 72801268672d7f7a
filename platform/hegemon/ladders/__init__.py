"""Ladders, and who is on them."""

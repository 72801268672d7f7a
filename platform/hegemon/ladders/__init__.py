"""Ladders: who is on them, who plays whom next, and their ratings."""

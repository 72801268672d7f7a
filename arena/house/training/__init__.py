"""Teaches master's networks by self-play. Needs numpy, and is never run in a game."""

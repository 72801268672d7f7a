"""Runs the ladders: who plays whom next, the totals of their games, and the ratings."""

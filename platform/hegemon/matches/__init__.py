"""Matches to be played, and the games, replays and logs that they leave."""

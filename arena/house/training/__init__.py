"""Teaches master's networks by self-play. It is no part of the bot."""

"""Unrated games that an owner asks for: against any bot, or against an earlier version."""

"""Referees that start their bots themselves, by commands that are joined to sandboxed bots."""

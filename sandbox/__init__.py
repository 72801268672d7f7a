"""Runs an untrusted program under limits. Knows nothing of games."""

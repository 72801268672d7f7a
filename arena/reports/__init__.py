"""Tells an author why a bot failed, and how to fix it."""

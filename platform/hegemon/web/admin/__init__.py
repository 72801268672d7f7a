"""Django's admin pages."""

from . import accounts, bots, ladders, matches

__all__ = ["accounts", "bots", "ladders", "matches"]

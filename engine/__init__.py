"""Rules, views and replays.

Standard library only, no I/O, and relative imports only: bots get a copy inside their kit.
"""

"""Plays games between sandboxed bots: the protocol, the clock, the referee and replay files."""

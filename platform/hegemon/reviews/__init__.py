"""Reviews of finished games, which workers make on request."""

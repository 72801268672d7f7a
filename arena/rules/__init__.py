"""What the platform does around a game's own code: guarding it, and keeping its secrets."""

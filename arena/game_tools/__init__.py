"""For the author of a game: a first game to change, and a check that looks for its faults."""

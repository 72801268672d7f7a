"""What a run of games shows about a bot. It is here so that the kit and the arena share it."""

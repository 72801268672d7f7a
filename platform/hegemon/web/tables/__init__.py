"""Playing a bot in the browser."""

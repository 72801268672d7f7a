"""Games between a visitor and bots. They are unrated, and take no place in the queue."""

"""People, their teams and their API tokens."""

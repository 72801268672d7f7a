"""A table is one game between a person and bots, which can stop and go on in another process."""

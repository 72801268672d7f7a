"""The pages of a bot and its versions."""

"""The pages of contests and courses."""

"""Finds entries that may be copies of each other, by their code and by their play."""

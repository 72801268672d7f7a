"""Tournaments on the site. Their formats and their archive are in `arena.tournaments`."""

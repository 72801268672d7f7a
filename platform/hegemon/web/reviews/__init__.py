"""Asking for reviews, and a bot's costly habits."""

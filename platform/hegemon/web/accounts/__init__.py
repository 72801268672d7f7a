"""Signing up, logging in, profiles and API tokens."""

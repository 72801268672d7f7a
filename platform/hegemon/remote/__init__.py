"""Bots that run on their authors' machines, and fetch their messages from the site."""

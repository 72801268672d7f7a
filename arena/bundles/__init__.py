"""Turns an upload, however it was packed, into one clean folder with a known entry."""

"""Stored replays as workers have drawn them for the viewer. Any of it can be drawn again."""

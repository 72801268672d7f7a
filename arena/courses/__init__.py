"""The files that a course brings: its roster, and its folder of submissions."""

"""The table of routes, one module for each part of the site. See ../table.py."""

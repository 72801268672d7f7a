"""The games that a site hosts, and their stored versions."""

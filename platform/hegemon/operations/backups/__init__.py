"""A whole site in one file, which any later release can open, on either database."""

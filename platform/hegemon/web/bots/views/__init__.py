"""A bot's pages, a version's, the upload form, and the owner's controls."""

"""The site and the `hegemon` command."""

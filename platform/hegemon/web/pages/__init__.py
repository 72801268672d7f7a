"""The home page, the manual, the rules and the download of the `hegemon` command."""

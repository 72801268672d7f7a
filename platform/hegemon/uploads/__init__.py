"""The way from an upload, through its check, onto the ladders."""

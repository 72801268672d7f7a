"""The replay format, and a replay as words and as frames."""

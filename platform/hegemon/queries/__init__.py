"""What a visitor may read, the same for the pages and the API. Nothing here writes."""

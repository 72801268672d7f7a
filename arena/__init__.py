"""Competition without a database: referee, bundles, ratings, pairing and house bots."""

"""Competition without a database: referee, bundles, ratings, pairing and house bots."""

import hegemon_old_names

hegemon_old_names.install()

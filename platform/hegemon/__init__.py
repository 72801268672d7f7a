"""The site and the `hegemon` command."""

import hegemon_old_names

hegemon_old_names.install()

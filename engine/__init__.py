"""Rules, views and replays.

Bots get a copy inside their kit, so it needs no library and imports itself relatively.
"""

import hegemon_old_names

hegemon_old_names.install()

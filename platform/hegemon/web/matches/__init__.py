"""Lists of games, and the page that shows one."""

"""Where a game was won and lost: what each move cost."""

"""Where a game was won and lost: each seat's chances, and what each move cost."""

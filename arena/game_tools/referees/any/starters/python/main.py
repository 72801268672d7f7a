"""Reads the number of stones in each turn, and answers how many it takes."""

import random
import sys


def choose(stones: int) -> int:
    return random.randint(1, min(3, stones))


for line in sys.stdin:
    print(choose(int(line)), flush=True)
